import { midpoint } from '../kernels/assembly/midpoint.ts';
import type { RankedColumns } from './ranks.ts';

/**
 * A tree's rows, sorted once by every column. A node is a range of indices, the same in all columns, and dividing it
 * keeps each part sorted. A row may be listed more than once.
 */
export class SortedRows {
  readonly ranked: RankedColumns;
  /** In no particular order within a node. */
  readonly rows: Int32Array;
  /** Column `c` has its rows from `c * rows.length` on. */
  readonly byColumn: Int32Array;
  readonly #branchOf: Int32Array;
  readonly #dealt: Int32Array;

  constructor(ranked: RankedColumns, listed: Int32Array) {
    const { ranks, firstValues } = ranked;
    const count = listed.length;
    const byColumn = new Int32Array(count * ranked.columns);
    const next = new Int32Array(ranked.rows);
    for (let column = 0; column < ranked.columns; column++) {
      const firstRank = column * ranked.rows;
      const distinct = firstValues[column + 1] - firstValues[column];
      for (let rank = 0; rank < distinct; rank++) next[rank] = 0;
      for (let index = 0; index < count; index++) next[ranks[firstRank + listed[index]]]++;
      for (let rank = 0, filled = column * count; rank < distinct; rank++) {
        const size = next[rank];
        next[rank] = filled;
        filled += size;
      }
      for (let index = 0; index < count; index++) byColumn[next[ranks[firstRank + listed[index]]]++] = listed[index];
    }
    this.ranked = ranked;
    this.rows = listed.slice();
    this.byColumn = byColumn;
    this.#branchOf = new Int32Array(ranked.rows);
    this.#dealt = new Int32Array(count);
  }

  rowAt(column: number, index: number): number {
    return this.byColumn[column * this.rows.length + index];
  }

  rankAt(column: number, index: number): number {
    return this.ranked.ranks[column * this.ranked.rows + this.rowAt(column, index)];
  }

  valueAt(column: number, index: number): number {
    return this.ranked.values[this.ranked.firstValues[column] + this.rankAt(column, index)];
  }

  /** The threshold that sends the indices before `cut` to the left. */
  thresholdAt(column: number, cut: number): number {
    return midpoint(this.valueAt(column, cut - 1), this.valueAt(column, cut));
  }

  /** Ask before reading a node's rows from a column: once constant, a column is no longer divided. */
  isConstant(column: number, start: number, end: number): boolean {
    return this.rankAt(column, start) === this.rankAt(column, end - 1);
  }

  /** Makes nodes of the ranges between `bounds`, with the rows that `column` has there. */
  divide(column: number, bounds: readonly number[]): void {
    const { byColumn, rows } = this;
    const branchOf = this.#branchOf;
    const dealt = this.#dealt;
    const start = bounds[0];
    const end = bounds[bounds.length - 1];
    for (let index = start, branch = 0; index < end; index++) {
      if (index === bounds[branch + 1]) branch++;
      rows[index] = this.rowAt(column, index);
      branchOf[rows[index]] = branch;
    }
    const next = new Int32Array(bounds.length);
    for (let other = 0; other < this.ranked.columns; other++) {
      if (other === column || this.isConstant(other, start, end)) continue;
      const first = other * rows.length;
      for (let branch = 0; branch < bounds.length; branch++) next[branch] = first + bounds[branch];
      for (let index = start; index < end; index++) dealt[index] = byColumn[first + index];
      for (let index = start; index < end; index++) byColumn[next[branchOf[dealt[index]]]++] = dealt[index];
    }
  }
}
