const INSERTION_SORT_ROWS = 24;

/**
 * Sorts row numbers by value, the lowest row first on a tie.
 * Dealing them into equally wide buckets is several times faster than comparing.
 */
export class RowSorter {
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
    for (let index = 1; index < order.length; index++) {
      const row = order[index];
      let to = index;
      for (; to > 0 && values[order[to - 1]] > values[row]; to--) order[to] = order[to - 1];
      order[to] = row;
    }
  }

  /** Adds the start and end of each bucket that is too large for insertion sort to `crowded`. */
  #deal(start: number, end: number, crowded: number[]): void {
    const { values, order } = this;
    let low = Infinity;
    let high = -Infinity;
    for (let index = start; index < end; index++) {
      const value = values[order[index]];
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
    for (let index = start; index < end; index++) {
      const bucket = ((values[order[index]] - low) * scale) | 0;
      dealt[index] = order[index];
      bucketOf[index] = bucket;
      ends[bucket]++;
    }
    for (let bucket = 0, filled = start; bucket < count; bucket++) {
      const size = ends[bucket];
      if (size > INSERTION_SORT_ROWS) crowded.push(filled, filled + size);
      ends[bucket] = filled;
      filled += size;
    }
    for (let index = start; index < end; index++) order[ends[bucketOf[index]]++] = dealt[index];
  }
}
