import { allRows, type Points } from '../points.ts';
import { type Workspace, workspaceOf } from './workspace.ts';

export const NO_ROW = -1;

/** The index that owns the kernel's tree. */
let live: RowIndex | undefined;

/**
 * Exact search among some rows of `points`, its members. Distances are squared. On equal distances the member that
 * was listed or added first wins. A thread has one tree, so making an index ends the life of the one before.
 */
export class RowIndex {
  /** The rows that the last search found, and for a nearest search their distances. */
  readonly found: Int32Array;
  readonly distances: Float64Array;
  readonly #workspace: Workspace;
  #size: number;

  constructor(points: Points, members: ArrayLike<number>) {
    this.#workspace = workspaceOf(points);
    this.found = this.#workspace.rows;
    this.distances = this.#workspace.distances;
    this.#size = members.length;
    live = this;
    this.found.set(members);
    this.#kernel.plant(this.found.byteOffset, members.length);
  }

  get #kernel(): Workspace['kernel'] {
    if (live !== this) throw new Error('This index was replaced by a later one.');
    return this.#workspace.kernel;
  }

  get size(): number {
    return this.#size;
  }

  /** A row can be added once only. */
  add(row: number): void {
    this.#kernel.add(row);
    this.#size++;
  }

  remove(member: number): void {
    this.#kernel.remove(member);
    this.#size--;
  }

  /** Finds the `k` nearest members but `skip`, no further than `limit`, nearest first. Returns how many there are. */
  nearest(row: number, k: number, skip = row, limit = Infinity): number {
    return this.#kernel.nearest(row, Math.min(k, this.found.length + 1), skip, limit);
  }

  /** The same for a row of other points. */
  nearestTo({ columns, x }: Points, row: number, k: number): number {
    const kernel = this.#kernel;
    const { guest } = this.#workspace;
    for (let column = 0; column < columns; column++) guest[column] = x[row * columns + column];
    kernel.encode(this.found.length);
    return this.nearest(this.found.length, k);
  }

  /** Finds the other members nearer than `radius`, in no order. Returns how many there are. */
  within(row: number, radius: number): number {
    return this.#kernel.within(row, radius);
  }

  /** The distances from a row to the listed rows, members or not. The next search overwrites them. */
  measure(row: number, rows: Int32Array): Float64Array {
    const kernel = this.#kernel;
    this.found.set(rows);
    kernel.measureFrom(row, rows.length);
    return this.distances;
  }

  /** The members of a new index with near ones together: searches in this order stay in the processor's cache. */
  membersByLocation(): Int32Array {
    return allRows(this.#size).map((slot) => this.#kernel.rowAt(slot));
  }
}
