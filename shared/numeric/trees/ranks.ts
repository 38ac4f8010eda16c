import type { Points } from '../points.ts';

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

const INSERTION_SORT_ROWS = 24;

/** Sorts row numbers by value. Dealing them into equally wide buckets is several times faster than comparing. */
class RowSorter {
  readonly values: Float64Array;
  readonly order: Int32Array;
  readonly #dealt: Int32Array;
  readonly #bucketOf: Int32Array;
  readonly #bucketEnds: Int32Array;

  constructor(rows: number) {
    this.values = new Float64Array(rows);
    this.order = new Int32Array(rows);
    this.#dealt = new Int32Array(rows);
    this.#bucketOf = new Int32Array(rows);
    this.#bucketEnds = new Int32Array(rows + 1);
  }

  sort(): void {
    const { values, order } = this;
    for (let row = 0; row < order.length; row++) order[row] = row;
    const crowded = [0, order.length];
    while (crowded.length > 0) {
      const end = crowded.pop() as number;
      this.#deal(crowded.pop() as number, end, crowded);
    }
    for (let place = 1; place < order.length; place++) {
      const row = order[place];
      let to = place;
      for (; to > 0 && values[order[to - 1]] > values[row]; to--) order[to] = order[to - 1];
      order[to] = row;
    }
  }

  /** Adds the start and end of each bucket that is too large for insertion sort to `crowded`. */
  #deal(start: number, end: number, crowded: number[]): void {
    const { values, order } = this;
    let low = Infinity;
    let high = -Infinity;
    for (let place = start; place < end; place++) {
      const value = values[order[place]];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    if (!(low < high)) return;
    const count = end - start;
    const scale = (count - 1) / (high - low);
    if (scale === 0 || scale === Infinity) {
      order.subarray(start, end).sort((a, b) => values[a] - values[b]);
      return;
    }
    const dealt = this.#dealt;
    const bucketOf = this.#bucketOf;
    const ends = this.#bucketEnds.fill(0, 0, count);
    for (let place = start; place < end; place++) {
      const bucket = ((values[order[place]] - low) * scale) | 0;
      dealt[place] = order[place];
      bucketOf[place] = bucket;
      ends[bucket]++;
    }
    for (let bucket = 0, filled = start; bucket < count; bucket++) {
      const size = ends[bucket];
      if (size > INSERTION_SORT_ROWS) crowded.push(filled, filled + size);
      ends[bucket] = filled;
      filled += size;
    }
    for (let place = start; place < end; place++) order[ends[bucketOf[place]]++] = dealt[place];
  }
}

/** Ranks the listed rows of `points`, which are numbered by their place in the list from here on. */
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
    for (let place = 0; place < rows; place++) {
      const value = values[order[place]];
      rank += Number(value !== previous);
      previous = value;
      distinct[first + rank] = value;
      ranks[column * rows + order[place]] = rank;
    }
    firstValues[column + 1] = first + rank + 1;
  }
  return { rows, columns, ranks, values: distinct.subarray(0, firstValues[columns]), firstValues };
}
