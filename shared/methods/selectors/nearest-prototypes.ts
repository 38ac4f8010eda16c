import { NO_ROW, type RowIndex } from '../../numeric/neighbours/row-index.ts';
import type { LabelledPoints } from '../../numeric/points.ts';

/** Each row's nearest member of a growing set. On equal distances the earlier member stays the nearest. */
export class NearestPrototypes {
  readonly rows: Int32Array;
  readonly distances: Float64Array;
  readonly #y: Int32Array;

  constructor({ rows, y }: LabelledPoints) {
    this.rows = new Int32Array(rows).fill(NO_ROW);
    this.distances = new Float64Array(rows).fill(Infinity);
    this.#y = y;
  }

  /** `newcomers` holds at least the members that this row has not met, in their order of entry. */
  update(row: number, newcomers: RowIndex): void {
    if (newcomers.nearest(row, 1, NO_ROW, this.distances[row]) === 0) return;
    if (this.rows[row] !== NO_ROW && newcomers.distances[0] === this.distances[row]) return;
    this.rows[row] = newcomers.found[0];
    this.distances[row] = newcomers.distances[0];
  }

  isRight(row: number): boolean {
    return this.rows[row] !== NO_ROW && this.#y[this.rows[row]] === this.#y[row];
  }
}
