import TinyQueue from 'tinyqueue';

/**
 * Hands out rows by their gain, the lowest row first on a tie. A gain may only fall as rows are taken, so an old one
 * is an upper bound, and only the leader needs a new one (Minoux, 1978).
 */
export class LazyGreedy {
  readonly #bounds: Float64Array;
  readonly #queue: TinyQueue<number>;

  constructor(rows: number, taken: number) {
    const bounds = new Float64Array(rows).fill(Infinity);
    const candidates = [...bounds.keys()].filter((row) => row !== taken);
    this.#bounds = bounds;
    this.#queue = new TinyQueue(candidates, (a, b) => bounds[b] - bounds[a] || a - b);
  }

  get left(): number {
    return this.#queue.length;
  }

  take(gainOf: (row: number) => number): number {
    for (let row = this.#queue.pop(); row !== undefined; row = this.#queue.pop()) {
      const gain = gainOf(row);
      const rival = this.#queue.peek();
      if (rival === undefined || (this.#bounds[rival] - gain || row - rival) < 0) return row;
      this.#bounds[row] = gain;
      this.#queue.push(row);
    }
    throw new Error('Every row has been taken.');
  }
}
