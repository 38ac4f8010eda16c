import { InputError } from '../../../shared/errors.ts';
import { commonest, tally } from './commonest.ts';
import { isBlank, type MissingTest, missingTest } from './missing.ts';
import { looksNumeric, plainNumber } from './numbers.ts';
import type { ReadOptions } from './read-options.ts';
import type { Cell } from './source.ts';

export interface GridRow {
  cells: Cell[];
  line: number;
}

/** Where the table lies among the first rows of a sheet or a delimited file. */
export interface Layout {
  header?: GridRow;
  /** How many rows, the header among them, stand before the data. */
  dataStart: number;
  /** The cells in a row, and how many of them reach to the last column that holds anything. */
  width: number;
  extent: number;
  /** The columns that hold mostly numbers. */
  numericColumns: number[];
}

interface Profile {
  index: number;
  isNumeric: boolean;
  /** How often each text occurs, in a column where texts repeat. */
  counts?: Map<string, number>;
}

type RowKind = 'names' | 'data' | 'unclear';

const MAX_ROWS_ABOVE = 100;
const UNIT = /^([[(].*[\])]|-+)$/;
const CLASS_WORD = /^(class|classes|label|target|category|species|type|group|outcome|y)$/i;

const textOf = (cell: Cell): string => String(cell ?? '').trim();

export function filledCount(cells: Cell[]): number {
  return cells.reduce<number>((count, cell) => count + Number(!isBlank(cell)), 0);
}

function profilesOf(rows: Cell[][], width: number, missing: MissingTest): Profile[] {
  return Array.from({ length: width }, (_, index) => index).flatMap((index): Profile[] => {
    const cells = rows.map((row) => row[index]).filter((cell) => !isBlank(cell));
    if (cells.length === 0) return [];
    const present = cells.filter((cell) => !missing.asNumber(cell));
    const numbers = present.filter(looksNumeric).length;
    if (numbers > 0 && numbers * 2 >= present.length) return [{ index, isNumeric: true }];
    const counts = tally(cells.map(textOf));
    return [{ index, isNumeric: false, counts: counts.size <= cells.length * 0.75 ? counts : undefined }];
  });
}

/** A row's cells set against what their columns hold. */
function evidenceOf(cells: Cell[], profiles: Profile[], missing: MissingTest) {
  const found = { numbers: [] as Cell[], words: [] as string[], familiar: 0, unfamiliar: [] as string[] };
  for (const { index, isNumeric, counts } of profiles) {
    const cell = cells[index] ?? null;
    if (isBlank(cell) || (isNumeric && missing.asNumber(cell))) continue;
    if (isNumeric && looksNumeric(cell)) found.numbers.push(cell);
    else if (isNumeric) found.words.push(textOf(cell));
    else if ((counts?.get(textOf(cell)) ?? 0) > 1) found.familiar++;
    else if (counts || CLASS_WORD.test(textOf(cell))) found.unfamiliar.push(textOf(cell));
  }
  return found;
}

const numberIn = (cell: Cell): number => plainNumber(textOf(cell).replace(',', '.'), '.');

/** `couldBeData`: the row ends in a number that its column reaches further down. */
function kindFrom(
  { numbers, words, familiar, unfamiliar }: ReturnType<typeof evidenceOf>,
  couldBeData: boolean,
): RowKind {
  const odd = [...words, ...unfamiliar];
  if (odd.some((text) => CLASS_WORD.test(text) && text.length > 1)) return 'names';
  if (familiar > 0) return familiar + numbers.length >= odd.length ? 'data' : 'names';
  if (words.length >= numbers.length) return 'names';

  // Columns may be named by numbers, such as wavelengths or years.
  const values = numbers.map(numberIn);
  const isSeries =
    values.length >= 3 && new Set(values.slice(1).map((value, at) => Math.sign(value - values[at]))).size === 1;
  if (words.length > 0) return isSeries && !couldBeData ? 'names' : 'unclear';
  return unfamiliar.some((text) => isSeries || CLASS_WORD.test(text)) ? 'unclear' : 'data';
}

/** Judges single rows against what the columns of a sample hold. */
function rowJudge(rows: GridRow[], width: number, missing: MissingTest) {
  const full = rows.map(({ cells }) => cells).filter(({ length }) => length === width);
  const profiles = profilesOf(full, width, missing);
  const extent = (profiles.at(-1)?.index ?? 0) + 1;
  // R writes no name over its row names, so its header is one cell short.
  const aligned = ({ cells }: GridRow): Cell[] => (cells.length === extent - 1 ? [null, ...cells] : cells);
  const evidenceIn = (row: GridRow) => evidenceOf(aligned(row), profiles, missing);
  return {
    extent,
    numericColumns: profiles.filter(({ isNumeric }) => isNumeric).map(({ index }) => index),
    kindOf(row: GridRow): RowKind {
      const others = full.filter((cells) => cells !== row.cells).map((cells) => numberIn(cells[extent - 1]));
      const last = numberIn(row.cells[extent - 1]);
      const couldBeData = others.some((value) => value <= last) && others.some((value) => value >= last);
      // pandas names columns 0, 1, 2, ... where it has nothing better.
      const texts = row.cells.map(textOf).filter(Boolean);
      if (row === rows[0] && texts.length >= 3 && texts.every((text, index) => text === String(index)))
        return couldBeData && !isBlank(row.cells[0]) ? 'unclear' : 'names';
      return kindFrom(evidenceIn(row), couldBeData);
    },
    isWide: ({ cells }: GridRow): boolean => filledCount(cells) * 2 > profiles.length,
    /** The first cell is left out, since row names have none above them. */
    distinctNames: (row: GridRow): number =>
      Math.min(new Set(aligned(row).slice(1).map(textOf).filter(Boolean)).size, extent - 1),
    isUnits(row: GridRow): boolean {
      const { words, numbers, familiar } = evidenceIn(row);
      return numbers.length + familiar === 0 && (words.length > 1 || row.cells.some((cell) => UNIT.test(textOf(cell))));
    },
  };
}

/** Of the rows above the data, the one with the column names. */
function namesRow(above: GridRow[], judge: ReturnType<typeof rowJudge>): GridRow | undefined {
  const { extent, kindOf, isWide, distinctNames } = judge;
  const candidates = above.filter(
    (row) => (isWide(row) || distinctNames(row) * 2 > extent - 1) && kindOf(row) === 'names',
  );
  // Titles and group names have fewer different cells. Of equals, the first below any gap is above the units.
  const most = Math.max(...candidates.map(distinctNames));
  const best = candidates.filter((row) => distinctNames(row) === most);
  const complete = best.filter(({ cells }) => cells.length >= extent);
  return complete.findLast((row, at) => complete[at - 1]?.line !== row.line - 1) ?? best.at(-1);
}

/** `rows` are the first that are not blank, after any `skip`. */
export function findLayout(rows: GridRow[], file: string, options: ReadOptions): Layout {
  const width = commonest(rows.map(({ cells }) => cells.length).filter((length) => length > 1))?.[0] ?? 1;
  const judge = rowJudge(rows, width, missingTest(options.missing));
  const { extent, numericColumns, kindOf, isWide, isUnits } = judge;

  const top = rows.slice(0, options.skip === undefined ? MAX_ROWS_ABOVE : 1);
  const firstWide = top.find(isWide) ?? top[0];
  const firstData = top.find((row) => isWide(row) && row.cells.length >= extent && kindOf(row) !== 'names');
  if (options.header === undefined && firstData === firstWide && kindOf(firstData) === 'unclear') {
    throw new InputError('this row could be the column names or data; set `header` to true or false', {
      file,
      line: firstData.line,
    });
  }

  const found = namesRow(firstData ? top.slice(0, top.indexOf(firstData)) : top, judge);
  const header = options.header === false ? undefined : (found ?? (options.header ? firstWide : undefined));
  if (!header) {
    const dataStart = top.findIndex(
      (row) => row === firstWide || (row.cells.length === width && kindOf(row) === 'data'),
    );
    return { dataStart, width, extent, numericColumns };
  }
  let dataStart = rows.indexOf(header) + 1;
  while (dataStart < rows.length - 1 && isUnits(rows[dataStart])) dataStart++;
  return { header, dataStart, width, extent, numericColumns };
}
