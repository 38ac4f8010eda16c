import type { Points } from '../points.ts';
import { RowSorter } from '../row-sorter.ts';

/** Columns as whole numbers in the order of their values, one column after the other. */
export interface RankedColumns {
  readonly rows: number;
  readonly columns: number;
  /** By column and row: how many distinct values of the column are smaller. */
  readonly ranks: Int32Array;
  /** Each column's distinct values, ascending. */
  readonly values: Float64Array;
  /** Where each column begins in `values`, and where the last one ends. */
  readonly firstValues: Int32Array;
}

/** Ranks one column at a time. Only its distinct values are sorted, which in most columns are few. */
export class ColumnRanker {
  /** The column, which the caller fills. */
  readonly column: Float64Array;
  readonly #words: Int32Array;
  /** An open hash table of value numbers, plus 1. */
  readonly #table: Int32Array;
  readonly #values: Float64Array;

  constructor(rows: number) {
    this.column = new Float64Array(rows);
    this.#words = new Int32Array(this.column.buffer);
    this.#table = new Int32Array(1 << (33 - Math.clz32(rows)));
    this.#values = new Float64Array(rows);
  }

  /** Writes each row's rank among the column's distinct values to `ranks`. Returns those, ascending, until the next call. */
  rank(ranks: Int32Array): Float64Array {
    const sorter = new RowSorter(this.#numberValues(ranks));
    const { values, order } = sorter;
    values.set(this.#values.subarray(0, values.length));
    sorter.sort();
    return this.#renumber(ranks, values, order);
  }

  /** In the order in which they first occur. Returns their count. */
  #numberValues(numbers: Int32Array): number {
    const { column } = this;
    const words = this.#words;
    const values = this.#values;
    const table = this.#table.fill(0);
    const shift = Math.clz32(table.length) + 1;
    let count = 0;
    for (let row = 0; row < column.length; row++) {
      // The sign is shifted out, so that 0 and -0 meet.
      const mixed = Math.imul(words[2 * row], 0x85ebca6b) ^ (words[2 * row + 1] << 1);
      let slot = Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> shift;
      while (table[slot] > 0 && values[table[slot] - 1] !== column[row]) slot = (slot + 1) & (table.length - 1);
      if (table[slot] === 0) {
        values[count] = column[row];
        table[slot] = ++count;
      }
      numbers[row] = table[slot] - 1;
    }
    return count;
  }

  #renumber(numbers: Int32Array, values: Float64Array, order: Int32Array): Float64Array {
    const rankOf = this.#table;
    const ascending = this.#values.subarray(0, order.length);
    for (let rank = 0; rank < order.length; rank++) {
      rankOf[order[rank]] = rank;
      ascending[rank] = values[order[rank]];
    }
    for (let row = 0; row < numbers.length; row++) numbers[row] = rankOf[numbers[row]];
    return ascending;
  }
}

export function copyColumn({ x, columns }: Points, listed: Int32Array, column: number, out: Float64Array): void {
  for (let row = 0; row < listed.length; row++) out[row] = x[listed[row] * columns + column];
}

/** Ranks the listed rows of `points`, which are numbered by their index in the list from here on. */
export function rankColumns(points: Points, listed: Int32Array): RankedColumns {
  const { columns } = points;
  const rows = listed.length;
  const ranks = new Int32Array(rows * columns);
  const distinct = new Float64Array(rows * columns);
  const firstValues = new Int32Array(columns + 1);
  const ranker = new ColumnRanker(rows);
  for (let column = 0; column < columns; column++) {
    copyColumn(points, listed, column, ranker.column);
    const values = ranker.rank(ranks.subarray(column * rows, (column + 1) * rows));
    distinct.set(values, firstValues[column]);
    firstValues[column + 1] = firstValues[column] + values.length;
  }
  return { rows, columns, ranks, values: distinct.subarray(0, firstValues[columns]), firstValues };
}
