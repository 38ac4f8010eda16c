import { LARGEST_NUMBER } from '../../../shared/data/table.ts';
import type { Cell, Source } from '../formats/source.ts';
import { LIMITS } from '../limits.ts';
import type { MissingTest } from './missing.ts';
import { plainNumber } from './numbers.ts';

/** One spelling in a column. */
export interface Entry {
  cell: Cell;
  count: number;
  /** Where it first occurs. */
  line: number;
}

/** A column as its different cells, and for each row the place of its cell among them. */
export class Spellings {
  readonly entries: Entry[] = [];
  readonly codes: Int32Array;
  /** There were too many to keep: `entries` holds the first, and `codes` is of no use. */
  isCutShort = false;
  private readonly places = new Map<Cell, number>();

  private readonly limit: number;

  constructor(maxRows: number, limit = LIMITS['symbols in a column']) {
    this.limit = limit;
    this.codes = new Int32Array(maxRows);
  }

  set(row: number, cell: Cell, line: number): void {
    if (this.isCutShort) return;
    let place = this.places.get(cell);
    if (place === undefined) {
      this.isCutShort = this.entries.length === this.limit;
      place = this.entries.push({ cell, count: 0, line }) - 1;
      this.places.set(cell, place);
    }
    this.entries[place].count++;
    this.codes[row] = place;
  }
}

interface Request {
  place: number;
  /** Keep its cells as they are spelled, even if they are all numbers. */
  asText: boolean;
  /** How many different cells to keep. */
  limit?: number;
}

/** Plain numbers with NaN where missing, or spellings for a column that holds anything else. */
export type Collected = Float64Array | Spellings;

interface Collection {
  rows: number;
  columns: Collected[];
  /** The rows that `isLeftOut` turned away, by their place among all rows, with their lines. */
  leftOut: Map<number, number>;
}

export function collect(
  source: Source,
  requests: Request[],
  missing: MissingTest,
  isLeftOut: (cells: Cell[]) => boolean,
): Collection {
  const { maxRows, decimal } = source;
  const places = requests.map(({ place }) => place);
  const numbers = requests.map(({ asText }) => (asText ? undefined : new Float64Array(maxRows)));
  const spellings = requests.map(({ asText, limit }) => (asText ? new Spellings(maxRows, limit) : undefined));
  const leftOut = new Map<number, number>();
  const unread: number[] = [];
  let rows = 0;

  source.eachRow((cells, line) => {
    if (isLeftOut(cells)) {
      leftOut.set(rows + leftOut.size, line);
      return;
    }
    for (let column = 0; column < places.length; column++) {
      const cell = cells[places[column]];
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
      unread.map((column) => ({ place: places[column], asText: true })),
      missing,
      isLeftOut,
    );
    for (const [at, column] of unread.entries()) spellings[column] = again.columns[at] as Spellings;
  }
  return {
    rows,
    leftOut,
    columns: places.map((_, column) => spellings[column] ?? (numbers[column] as Float64Array).subarray(0, rows)),
  };
}
