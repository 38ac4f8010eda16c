import { InputError } from '../../errors.ts';
import type { ReadOptions } from '../read-options.ts';
import { isBlank, type MissingTest, missingTest } from '../reading/missing.ts';
import { looksNumeric, plainNumber } from '../reading/numbers.ts';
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
  place: number;
  isNumeric: boolean;
  /** How often each text occurs, in a column where texts repeat. */
  counts?: Map<string, number>;
}

type Verdict = 'names' | 'data' | 'unclear';

const MAX_ROWS_ABOVE = 100;
const CLASS_WORD = /^(class|classes|label|target|category|species|type|group|outcome|y)$/i;

const textOf = (cell: Cell): string => String(cell ?? '').trim();

export function filledCount(cells: Cell[]): number {
  return cells.reduce<number>((count, cell) => count + Number(!isBlank(cell)), 0);
}

export function tally<Value>(values: Iterable<Value>): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function profilesOf(rows: Cell[][], width: number, missing: MissingTest): Profile[] {
  return Array.from({ length: width }, (_, place) => place).flatMap((place): Profile[] => {
    const cells = rows.map((row) => row[place]).filter((cell) => !isBlank(cell));
    if (cells.length === 0) return [];
    const present = cells.filter((cell) => !missing.asNumber(cell));
    const numbers = present.filter(looksNumeric).length;
    if (numbers > 0 && numbers * 2 >= present.length) return [{ place, isNumeric: true }];
    const counts = tally(cells.map(textOf));
    return [{ place, isNumeric: false, counts: counts.size <= cells.length * 0.75 ? counts : undefined }];
  });
}

/** A row's cells set against what their columns hold. */
function evidenceOf(cells: Cell[], profiles: Profile[], missing: MissingTest) {
  const found = { numbers: [] as Cell[], words: [] as string[], familiar: 0, unfamiliar: [] as string[] };
  for (const { place, isNumeric, counts } of profiles) {
    const cell = cells[place] ?? null;
    if (isBlank(cell) || (isNumeric && missing.asNumber(cell))) continue;
    if (isNumeric && looksNumeric(cell)) found.numbers.push(cell);
    else if (isNumeric) found.words.push(textOf(cell));
    else if ((counts?.get(textOf(cell)) ?? 0) > 1) found.familiar++;
    else if (counts || CLASS_WORD.test(textOf(cell))) found.unfamiliar.push(textOf(cell));
  }
  return found;
}

/** pandas names columns 0, 1, 2, ... where it has nothing better. */
function countsUp(cells: Cell[]): boolean {
  const texts = cells.map(textOf).filter(Boolean);
  return texts.length >= 3 && texts.every((text, place) => text === String(place));
}

function verdictOf({ numbers, words, familiar, unfamiliar }: ReturnType<typeof evidenceOf>): Verdict {
  const odd = [...words, ...unfamiliar];
  if (familiar > 0) return familiar + numbers.length >= odd.length ? 'data' : 'names';
  if (words.length >= numbers.length || odd.some((text) => CLASS_WORD.test(text) && text.length > 1)) return 'names';

  // Columns may be named by numbers, such as wavelengths or years.
  const values = numbers.map((cell) => plainNumber(textOf(cell).replace(',', '.'), '.'));

  const isSeries =
    values.length >= 3 && new Set(values.slice(1).map((value, at) => Math.sign(value - values[at]))).size === 1;
  if (words.length > 0) return isSeries ? 'names' : 'unclear';
  return isSeries && unfamiliar.length > 0 ? 'unclear' : 'data';
}

/** `rows` are the first that are not blank, after any `skip`. */
export function findLayout(rows: GridRow[], file: string, options: ReadOptions): Layout {
  const missing = missingTest(options.missing);
  const lengths = tally(rows.map(({ cells }) => cells.length).filter((length) => length > 1));
  const [width] = [...lengths].reduce((best, next) => (next[1] > best[1] ? next : best), [1, 0]);
  const profiles = profilesOf(
    rows.map(({ cells }) => cells).filter(({ length }) => length === width),
    width,
    missing,
  );
  const extent = (profiles.at(-1)?.place ?? 0) + 1;
  const numericColumns = profiles.filter(({ isNumeric }) => isNumeric).map(({ place }) => place);

  // R writes no name over its row names, so its header is one cell short.
  const evidenceIn = ({ cells }: GridRow) =>
    evidenceOf(cells.length === extent - 1 ? [null, ...cells] : cells, profiles, missing);
  const verdictIn = (row: GridRow): Verdict =>
    row === rows[0] && countsUp(row.cells) ? 'names' : verdictOf(evidenceIn(row));
  const isWide = ({ cells }: GridRow): boolean => filledCount(cells) * 2 > profiles.length;
  const isUnits = (row: GridRow): boolean => {
    const { words, numbers, familiar } = evidenceIn(row);
    return numbers.length + familiar === 0 && (words.length > 1 || /^[[(]/.test(words[0] ?? ''));
  };

  const top = rows.slice(0, options.skip === undefined ? MAX_ROWS_ABOVE : 1);
  const firstData = top.findIndex((row) => isWide(row) && row.cells.length >= extent && verdictIn(row) !== 'names');
  if (options.header === undefined && firstData >= 0 && verdictIn(top[firstData]) === 'unclear') {
    const isFirst = !top.slice(0, firstData).some(isWide);
    const cause = 'this row could be the column names or data; set `header` to true or false';
    if (isFirst) throw new InputError(cause, { file, line: top[firstData].line });
  }

  // Titles, export details and group names have fewer different cells than the column names.
  const distinctNames = ({ cells }: GridRow): number =>
    Math.min(
      new Set(
        cells
          .slice(cells.length < extent ? 0 : 1)
          .map(textOf)
          .filter(Boolean),
      ).size,
      extent - 1,
    );
  const candidates = top
    .slice(0, firstData < 0 ? top.length : firstData)
    .filter(
      (row) => (top.length === 1 || isWide(row) || distinctNames(row) * 2 > extent - 1) && verdictIn(row) === 'names',
    );
  const firstWide = Math.max(top.findIndex(isWide), 0);
  const found = candidates.toSorted((a, b) => distinctNames(b) - distinctNames(a))[0];
  const header = options.header === false ? undefined : (found ?? (options.header ? top[firstWide] : undefined));
  if (!header) {
    const dataStart = top.findIndex(
      (row, at) => at === firstWide || (row.cells.length === width && verdictIn(row) === 'data'),
    );
    return { dataStart, width, extent, numericColumns };
  }
  let dataStart = rows.indexOf(header) + 1;
  while (dataStart < rows.length - 1 && isUnits(rows[dataStart])) dataStart++;
  return { header, dataStart, width, extent, numericColumns };
}
