import { allRows, type Points } from '../points.ts';
import { BATCH, loadPoints, neighbourPool } from './workspace.ts';

export const NO_ROW = -1;

/** Row i's nearest other rows start at `rows[i * depth]`, nearest first. `NO_ROW` pads a list that is too short. */
export interface NeighbourLists {
  depth: number;
  rows: Int32Array;
}

/** When a search of the tree scores more than this share of the members, scoring all of them in batches is faster. */
const BATCH_FROM_SHARE = 0.7;

/** Is called for each query in turn, while `found` and `distances` hold its `count` neighbours. It must not search. */
type TakeNeighbours = (query: number, count: number) => void;

/**
 * Exact search among some rows of `points`, its members. Distances are squared. On equal distances the member that
 * was listed or added first wins. Declare an index with `using`, so that the next one can have its memory.
 */
export class RowIndex implements Disposable {
  /** The rows that the last search found, and for a nearest search their distances. */
  readonly found: Int32Array;
  readonly distances: Float64Array;
  readonly #workspace = neighbourPool.borrow();
  readonly #guests: Float64Array;
  #size: number;

  constructor(points: Points, members: ArrayLike<number>) {
    const { rows, distances, guests } = loadPoints(this.#workspace, points);
    this.found = rows;
    this.distances = distances;
    this.#guests = guests;
    this.#size = members.length;
    this.found.set(members);
    this.#workspace.kernel.plant(this.found.byteOffset, members.length);
  }

  [Symbol.dispose](): void {
    this.#workspace[Symbol.dispose]();
  }

  get size(): number {
    return this.#size;
  }

  /** The share of the members that the tree did not rule out in the last lone search. */
  get scannedShare(): number {
    return this.#workspace.kernel.scannedShare();
  }

  /** A row can be added once only. */
  add(row: number): void {
    this.#workspace.kernel.add(row);
    this.#size++;
  }

  remove(member: number): void {
    this.#workspace.kernel.remove(member);
    this.#size--;
  }

  /** Finds the `k` nearest members but `skip`, no further than `limit`, nearest first. Returns how many there are. */
  nearest(row: number, k: number, skip = row, limit = Infinity): number {
    return this.#workspace.kernel.nearest(row, Math.min(k, this.found.length + 1), skip, limit);
  }

  /** The same for a row of other points. */
  nearestTo({ columns, x }: Points, row: number, k: number): number {
    const { kernel } = this.#workspace;
    const guests = this.#guests;
    for (let column = 0; column < columns; column++) guests[column] = x[row * columns + column];
    kernel.encode(this.found.length);
    return this.nearest(this.found.length, k);
  }

  /** Finds the `k` nearest other members of each listed row. */
  nearestToEach(rows: Int32Array, k: number, take: TakeNeighbours): void {
    for (let first = 0; first < rows.length; first += BATCH) {
      this.#searchBatch(rows.subarray(first, first + BATCH), first, k, take);
    }
  }

  /** The same for every row of other points. */
  nearestToPoints({ rows, columns, x }: Points, k: number, take: TakeNeighbours): void {
    const guestRows = allRows(BATCH).map((index) => this.found.length + index);
    for (let first = 0; first < rows; first += BATCH) {
      const { kernel } = this.#workspace;
      const count = Math.min(BATCH, rows - first);
      this.#guests.set(x.subarray(first * columns, (first + count) * columns));
      for (let index = 0; index < count; index++) kernel.encode(guestRows[index]);
      this.#searchBatch(guestRows.subarray(0, count), first, k, take);
    }
  }

  /** The first row tries the tree, and shows which way suits the others. Both ways find the same neighbours. */
  #searchBatch(rows: Int32Array, firstQuery: number, k: number, take: TakeNeighbours): void {
    const { kernel } = this.#workspace;
    const wanted = Math.min(k, this.found.length + 1);
    take(firstQuery, this.nearest(rows[0], k));
    if (this.scannedShare <= BATCH_FROM_SHARE) {
      for (let at = 1; at < rows.length; at++) take(firstQuery + at, this.nearest(rows[at], k));
      return;
    }
    for (let at = 1; at < rows.length; at += 2) kernel.listTerms(at >> 1, rows[at], rows[at + 1] ?? rows[at]);
    kernel.scoreBatch(rows.length >> 1);
    for (let at = 1; at < rows.length; at++) take(firstQuery + at, kernel.nearestInBatch(at - 1, rows[at], wanted));
  }

  /** Finds the other members nearer than `radius`, in no order. Returns how many there are. */
  within(row: number, radius: number): number {
    return this.#workspace.kernel.within(row, radius);
  }

  /** The distances from a row to the listed rows, members or not. The next search overwrites them. */
  measure(row: number, rows: Int32Array): Float64Array {
    const { kernel } = this.#workspace;
    this.found.set(rows);
    kernel.measureFrom(row, rows.length);
    return this.distances;
  }

  /** The members of a new index with near ones together: searches in this order stay in the processor's cache. */
  membersByLocation(): Int32Array {
    return allRows(this.#size).map((slot) => this.#workspace.kernel.rowAt(slot));
  }
}
