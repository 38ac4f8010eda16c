import type { LabelledPoints } from '../points.ts';
import { NO_ROW, type RowIndex } from './row-index.ts';

/** Each row's two nearest members other than itself: what 1-NN's leave-one-out accuracy is with and without one. */
export class NearestMembers {
  readonly first: Int32Array;
  readonly second: Int32Array;
  readonly firstDistance: Float64Array;
  readonly secondDistance: Float64Array;
  readonly #y: Int32Array;

  constructor({ rows, y }: LabelledPoints) {
    this.first = new Int32Array(rows);
    this.second = new Int32Array(rows);
    this.firstDistance = new Float64Array(rows);
    this.secondDistance = new Float64Array(rows);
    this.#y = y;
  }

  search(members: RowIndex, rows: Int32Array): void {
    members.nearestToEach(rows, 2, (query, count) => {
      const row = rows[query];
      this.first[row] = count > 0 ? members.found[0] : NO_ROW;
      this.second[row] = count > 1 ? members.found[1] : NO_ROW;
      this.firstDistance[row] = count > 0 ? members.distances[0] : Infinity;
      this.secondDistance[row] = count > 1 ? members.distances[1] : Infinity;
    });
  }

  /** 1 if `member` has the row's class, and otherwise 0. */
  hit(row: number, member = this.first[row]): number {
    return Number(member !== NO_ROW && this.#y[member] === this.#y[row]);
  }
}
