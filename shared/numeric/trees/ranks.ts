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

/** Ranks the listed rows of `points`, which are numbered by their index in the list from here on. */
export function rankColumns({ x, columns }: Points, listed: Int32Array): RankedColumns {
  const rows = listed.length;
  const ranks = new Int32Array(rows * columns);
  const distinct = new Float64Array(rows * columns);
  const firstValues = new Int32Array(columns + 1);
  const sorter = new RowSorter(rows);
  const { values, order } = sorter;
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) values[row] = x[listed[row] * columns + column];
    sorter.sort();
    const first = firstValues[column];
    let rank = -1;
    let previous = Number.NaN;
    for (let index = 0; index < rows; index++) {
      const value = values[order[index]];
      rank += Number(value !== previous);
      previous = value;
      distinct[first + rank] = value;
      ranks[column * rows + order[index]] = rank;
    }
    firstValues[column + 1] = first + rank + 1;
  }
  return { rows, columns, ranks, values: distinct.subarray(0, firstValues[columns]), firstValues };
}
