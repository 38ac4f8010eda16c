import { LARGEST_NUMBER, type Numbers } from '../../../shared/data/table.ts';
import { LIMITS } from '../formats/limits.ts';
import type { MissingTest } from '../formats/missing.ts';
import { plainNumber } from '../formats/numbers.ts';
import type { Cell, Source } from '../formats/source.ts';

/** One spelling in a column. */
export interface Entry {
  cell: Cell;
  count: number;
  /** Where it first occurs. */
  line: number;
}

/** A column as its different cells, and for each row the index of its cell among them. */
export class Spellings {
  readonly entries: Entry[] = [];
  readonly codes: Int32Array;
  /** There were too many to keep: `entries` holds the first, and `codes` is of no use. */
  isCutShort = false;
  private readonly indices = new Map<Cell, number>();

  private readonly limit: number;

  constructor(maxRows: number, limit = LIMITS['symbols in a column']) {
    this.limit = limit;
    this.codes = new Int32Array(maxRows);
  }

  set(row: number, cell: Cell, line: number): void {
    if (this.isCutShort) return;
    let index = this.indices.get(cell);
    if (index === undefined) {
      this.isCutShort = this.entries.length === this.limit;
      index = this.entries.push({ cell, count: 0, line }) - 1;
      this.indices.set(cell, index);
    }
    this.entries[index].count++;
    this.codes[row] = index;
  }
}

export interface Request {
  index: number;
  /** Keep its cells as they are spelled, even if they are all numbers. */
  asText: boolean;
  /** How many different cells to keep. */
  limit?: number;
}

/** Plain numbers with NaN where missing, or spellings for a column that holds anything else. */
export type Collected = Numbers | Spellings;

export interface Collection {
  rows: number;
  columns: Collected[];
  /** For each row, its index among the source's rows, of which `isLeftOut` has turned some away. */
  sourceRows: Int32Array;
}

export function collect(
  source: Source,
  requests: Request[],
  missing: MissingTest,
  isLeftOut: (cells: Cell[], line: number) => boolean,
): Collection {
  const { maxRows, decimal } = source;
  const indices = requests.map(({ index }) => index);
  const numbers = requests.map(({ asText }) => (asText ? undefined : new Float64Array(maxRows)));
  const spellings = requests.map(({ asText, limit }) => (asText ? new Spellings(maxRows, limit) : undefined));
  const sourceRows = new Int32Array(maxRows);
  const unread: number[] = [];
  let [rows, sourceRow] = [0, 0];

  source.eachRow((cells, line) => {
    sourceRows[rows] = sourceRow++;
    if (isLeftOut(cells, line)) return;
    for (let column = 0; column < indices.length; column++) {
      const cell = cells[indices[column]];
      const values = numbers[column];
      if (values) {
        const value = typeof cell === 'string' ? plainNumber(cell, decimal) : (cell ?? NaN);
        if (Math.abs(value) <= LARGEST_NUMBER) values[rows] = value;
        else if (missing.asNumber(cell)) values[rows] = NaN;
        else {
          numbers[column] = undefined;
          if (rows === 0) spellings[column] = new Spellings(maxRows);
          else unread.push(column);
        }
      }
      spellings[column]?.set(rows, cell, line);
    }
    rows++;
  });

  // Some columns turn out, further down, to hold more than plain numbers. Where there is no number at all, words
  // such as "none" are categories. Both kinds are read once more.
  for (const [column, values] of numbers.entries())
    if (values?.subarray(0, rows).every(Number.isNaN)) unread.push(column);
  if (unread.length > 0) {
    const again = collect(
      source,
      unread.map((column) => ({ index: indices[column], asText: true })),
      missing,
      isLeftOut,
    );
    for (const [at, column] of unread.entries()) spellings[column] = again.columns[at] as Spellings;
  }
  return {
    rows,
    sourceRows: sourceRows.subarray(0, rows),
    columns: indices.map((_, column) => spellings[column] ?? (numbers[column] as Float64Array).subarray(0, rows)),
  };
}
