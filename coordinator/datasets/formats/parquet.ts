import type { SchemaElement } from 'hyparquet';
import { getMaxDefinitionLevel, getMaxRepetitionLevel, isListLike } from 'hyparquet/src/schema.js';
import type { Numbers } from '../../../shared/data/table.ts';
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

function numbersOf(values: Page['values']): ArrayLike<number> {
  if (values instanceof BigInt64Array || values instanceof BigUint64Array)
    return wholeNumbers(values, values instanceof BigInt64Array);
  if (!Array.isArray(values)) return values as ArrayLike<number>;
  const numbers = new Float64Array(values.length);
  for (let index = 0; index < values.length; index++) numbers[index] = Number(values[index] ?? NaN);
  return numbers;
}

/** Reads the leaves of one file, each into whole columns. */
function leafReaders({ metadata, leaves, pagesOf }: ParquetFile, file: string) {
  const rows = Number(metadata.num_rows);
  let columnCount = 0;
  function* pages(leaf: number, convert: (value: unknown) => unknown): Generator<Page> {
    for (const group of metadata.row_groups.keys())
      yield* pagesOf(leaf, group, { onDictionary: (values) => values.map(convert) });
  }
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
      for (const { values } of pages(leaf, cellOf))
        for (let index = 0; index < values.length; index++) cells[row++] = cellOf(values[index]);
      checkRows(row);
      return cells;
    },

    numbers(leaf: number, element: SchemaElement): Numbers {
      const numbers = newNumbers(element);
      let row = 0;
      for (const { values } of pages(leaf, Number)) {
        numbers.set(numbersOf(values), row);
        row += values.length;
      }
      checkRows(row);
      return numbers;
    },

    /** A column for each position. Lists that are null or empty are missing. Gives none if their lengths differ. */
    lists(leaf: number, element: SchemaElement): Numbers[] {
      const valueLevel = getMaxDefinitionLevel(leaves[leaf]);
      const elementLevel = valueLevel - Number(element.repetition_type === 'OPTIONAL');
      const columns: Numbers[] = [];
      const lengths = new Int32Array(rows);
      let row = -1;
      for (const { values, definitionLevels = [], repetitionLevels = [] } of pages(leaf, Number)) {
        const numbers = numbersOf(values);
        for (let index = 0, next = 0; index < repetitionLevels.length; index++) {
          if (repetitionLevels[index] === 0) row++;
          const level = definitionLevels[index];
          if (level < elementLevel) continue;
          const position = lengths[row]++;
          if (position === columns.length) columns.push(newNumbers(element));
          columns[position][row] = level === valueLevel ? numbers[next++] : NaN;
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
