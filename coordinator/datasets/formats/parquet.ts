import type { DecodedArray, SchemaElement } from 'hyparquet';
import { getMaxDefinitionLevel, getMaxRepetitionLevel, isListLike } from 'hyparquet/src/schema.js';
import type { Numbers } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { orDamaged } from './bytes.ts';
import { areWithin, checkShape, columnarSource, type WholeColumn } from './columnar.ts';
import { exactCell, wholeNumbers } from './npy-types.ts';
import { type Page, type ParquetFile, withParquetFile } from './parquet-file.ts';
import type { Cell, Source } from './source.ts';

type Kind = 'numbers' | 'text' | 'times' | 'other';

function kindOf({ type, converted_type, logical_type }: SchemaElement): Kind {
  const meaning = logical_type?.type ?? converted_type ?? '';
  if (type === 'INT96' || /^(DATE|TIMESTAMP)/.test(meaning)) return 'times';
  if (type === 'BOOLEAN' || /^(STRING|UTF8|ENUM|UUID)$/.test(meaning) || (type === 'BYTE_ARRAY' && !meaning))
    return 'text';
  return /BYTE_ARRAY/.test(type ?? '') && !/^(DECIMAL|FLOAT16)$/.test(meaning) ? 'other' : 'numbers';
}

/** Spelled as in the CSV file that pandas would write. */
function cellOf(value: unknown): Cell {
  if (typeof value === 'string' || typeof value === 'number') return value;
  if (typeof value === 'bigint') return exactCell(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return value instanceof Date ? (value.toJSON()?.replace('T00:00:00.000Z', '') ?? null) : null;
}

function numbersOf(values: DecodedArray): ArrayLike<number> {
  if (values instanceof BigInt64Array || values instanceof BigUint64Array)
    return wholeNumbers(values, values instanceof BigInt64Array);
  return Array.isArray(values) ? new Float64Array(values.map(Number)) : values;
}

/** Converts each dictionary once, however many pages use it. */
function onceEach<Result>(convert: (dictionary: DecodedArray) => Result): (dictionary: DecodedArray) => Result {
  let last: { dictionary: DecodedArray; result: Result } | undefined;
  return (dictionary) => {
    if (last?.dictionary !== dictionary) last = { dictionary, result: convert(dictionary) };
    return last.result;
  };
}

function lookUp(dictionary: Float64Array, indices: ArrayLike<number>, target: Numbers): void {
  for (let index = 0; index < indices.length; index++) target[index] = dictionary[indices[index]];
}

/** Spreads the values at the start of `numbers` over the page's entries, with NaN in the gaps. */
function openGaps({ entries, values, definitionLevels }: Page, numbers: Numbers, valueLevel: number): void {
  for (let entry = entries - 1, next = values.length - 1; entry > next; entry--)
    numbers[entry] = definitionLevels[entry] === valueLevel ? numbers[next--] : NaN;
}

/** Reads the leaves of one file, each into whole columns. */
function leafReaders({ metadata, leaves, pagesOf }: ParquetFile, file: string) {
  const rows = Number(metadata.num_rows);
  let columnCount = 0;
  function* pages(leaf: number): Generator<Page> {
    for (const group of metadata.row_groups.keys()) yield* pagesOf(leaf, group);
  }
  const dictionaryNumbers = onceEach((dictionary) => new Float64Array(numbersOf(dictionary)));
  const dictionaryCells = onceEach((dictionary) => Array.from<unknown, Cell>(dictionary, cellOf));
  const decodeNumbers = (page: Page, leaf: number, target: Numbers): void => {
    if (page.dictionary) lookUp(dictionaryNumbers(page.dictionary), page.values as number[], target);
    else target.set(numbersOf(page.values));
    openGaps(page, target, getMaxDefinitionLevel(leaves[leaf]));
  };
  const newNumbers = ({ type, logical_type }: SchemaElement): Numbers => {
    checkShape(rows, ++columnCount, file);
    return type === 'FLOAT' || logical_type?.type === 'FLOAT16' ? new Float32Array(rows) : new Float64Array(rows);
  };
  const checkRows = (found: number): void => {
    if (found !== rows) throw new Error(`a column has ${found} of its ${rows} rows`);
  };
  return {
    cells(leaf: number): Cell[] {
      const cells = new Array<Cell>(rows);
      let row = 0;
      for (const { entries, values, dictionary, definitionLevels } of pages(leaf)) {
        const words = dictionary && dictionaryCells(dictionary);
        for (let entry = 0, next = 0; entry < entries; entry++) {
          if (entries > values.length && definitionLevels[entry] === 0) cells[row++] = null;
          else cells[row++] = words ? words[values[next++]] : cellOf(values[next++]);
        }
      }
      checkRows(row);
      return cells;
    },

    numbers(leaf: number, element: SchemaElement): Numbers {
      const numbers = newNumbers(element);
      let row = 0;
      for (const page of pages(leaf)) {
        decodeNumbers(page, leaf, numbers.subarray(row));
        row += page.entries;
      }
      checkRows(row);
      return numbers;
    },

    /** A column for each position. Lists that are null or empty are missing. Gives none if their lengths differ. */
    lists(leaf: number, element: SchemaElement): Numbers[] {
      const elementLevel = getMaxDefinitionLevel(leaves[leaf]) - Number(element.repetition_type === 'OPTIONAL');
      const columns: Numbers[] = [];
      const lengths = new Int32Array(rows);
      let numbers = new Float64Array();
      let row = -1;
      for (const page of pages(leaf)) {
        const { entries, definitionLevels, repetitionLevels } = page;
        if (numbers.length < entries) numbers = new Float64Array(entries);
        decodeNumbers(page, leaf, numbers);
        for (let entry = 0; entry < entries; entry++) {
          if (repetitionLevels[entry] === 0) row++;
          if (definitionLevels[entry] < elementLevel) continue;
          const position = lengths[row]++;
          if (position === columns.length) columns.push(newNumbers(element));
          columns[position][row] = numbers[entry];
        }
      }
      checkRows(row + 1);
      if (lengths.some((length) => length > 0 && length < columns.length)) return [];
      for (row = 0; row < rows; row++) if (lengths[row] === 0) for (const column of columns) column[row] = NaN;
      return columns;
    },
  };
}

function columnsOf(parquet: ParquetFile, file: string): WholeColumn[] {
  const { metadata, leaves, indexColumns, categoricals } = parquet;
  const rows = Number(metadata.num_rows);
  checkShape(rows, leaves.length, file);
  if (rows === 0) throw new InputError('it has no data rows', { file });
  const read = leafReaders(parquet, file);
  return leaves.flatMap((path, leaf): WholeColumn[] => {
    const [{ name }, { element }] = [path[1].element, path[path.length - 1]];
    const kind = kindOf(element);
    const unused = indexColumns.includes(name);
    const unreadable = (fault: string): WholeColumn[] => [
      { name, fault, unused, values: new Float32Array(rows).fill(NaN) },
    ];
    if (path[1] === leaves[leaf - 1]?.[1]) return [];
    if (
      path.length <= 4 &&
      isListLike(path[1]) &&
      getMaxRepetitionLevel(path) === 1 &&
      path[1].count === 3 &&
      kind === 'numbers'
    ) {
      const columns = read.lists(leaf, element);
      if (columns.length === 0) return unreadable('holds lists of different lengths, or only empty ones');
      return columns.map((values, index) => ({ name: `${name}[${index}]`, values, array: name }));
    }
    if (path.length > 2 || element.repetition_type === 'REPEATED' || kind === 'other')
      return unreadable('holds neither single values nor lists of numbers');
    const isCategorical = kind === 'text' || categoricals.includes(name);
    const numbers = kind === 'numbers' && !isCategorical ? read.numbers(leaf, element) : undefined;
    const isExact = numbers && (element.type !== 'INT64' || areWithin(Number.MAX_SAFE_INTEGER, numbers));
    return [{ name, values: isExact ? numbers : read.cells(leaf), isCategorical, unused }];
  });
}

export function parquetSource(file: string): Promise<Source> {
  return orDamaged(file, 'a Parquet file', () =>
    withParquetFile(file, (parquet) => columnarSource(file, columnsOf(parquet, file))),
  );
}
