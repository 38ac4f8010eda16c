import { squaredDistance } from '../neighbours/distance.ts';
import type { Centres } from './centres.ts';

export const NO_CENTRE = -1;

/** Which centres compete for a row. */
export type Among = 'all' | 'own class' | 'other classes';

/**
 * Finds a row's nearest one or two centres exactly, the lower number winning a tie. Call `recall` and then `search`:
 * last pass's winners mostly win again, and their distance rules out nearly all others.
 */
export class Winners {
  first = NO_CENTRE;
  second = NO_CENTRE;
  /** Squared. */
  firstDistance = Infinity;
  secondDistance = Infinity;
  readonly #centres: Centres;
  readonly #among: Among;
  readonly #wantsSecond: boolean;
  readonly #lastFirst: Int32Array;
  readonly #lastSecond: Int32Array;

  constructor(centres: Centres, count: 1 | 2, among: Among) {
    this.#centres = centres;
    this.#among = among;
    this.#wantsSecond = count === 2;
    this.#lastFirst = new Int32Array(centres.data.rows).fill(NO_CENTRE);
    this.#lastSecond = this.#lastFirst.slice();
  }

  /** Takes the row's last winners, at their present distances. */
  recall(row: number): void {
    this.assume(NO_CENTRE, Infinity);
    this.#offer(row, this.#lastFirst[row]);
    if (this.#wantsSecond) this.#offer(row, this.#lastSecond[row]);
  }

  /** In place of `recall`, where the row's squared distance to some centre is known. */
  assume(centre: number, distance: number): void {
    this.first = centre;
    this.firstDistance = distance;
    this.second = NO_CENTRE;
    this.secondDistance = Infinity;
  }

  search(row: number): void {
    const { groups, firstGroup } = this.#centres.grouping;
    const label = this.#centres.data.y[row];
    if (this.#among === 'all') this.#searchGroups(row, 0, groups);
    else if (this.#among === 'own class') this.#searchGroups(row, firstGroup[label], firstGroup[label + 1]);
    else {
      this.#searchGroups(row, 0, firstGroup[label]);
      this.#searchGroups(row, firstGroup[label + 1], groups);
    }
    this.#lastFirst[row] = this.first;
    this.#lastSecond[row] = this.second;
  }

  #searchGroups(row: number, first: number, end: number): void {
    const { found, grouping } = this.#centres;
    if (this.first === NO_CENTRE && first < end) this.#offer(row, this.#centres.guess(row, first, end));
    for (let group = first; group < end; ) {
      group = this.#centres.shortlist(row, group, end, this.#wantsSecond ? this.secondDistance : this.firstDistance);
      for (let at = 1; at <= found[0]; at++) this.#offer(row, grouping.centreAt[found[at]]);
    }
  }

  #offer(row: number, centre: number): void {
    if (centre === this.first || centre === this.second) return;
    const distance = squaredDistance(this.#centres.data, row, this.#centres.points, centre);
    if (beats(centre, distance, this.first, this.firstDistance)) {
      this.second = this.first;
      this.secondDistance = this.firstDistance;
      this.first = centre;
      this.firstDistance = distance;
    } else if (beats(centre, distance, this.second, this.secondDistance)) {
      this.second = centre;
      this.secondDistance = distance;
    }
  }
}

function beats(centre: number, distance: number, holder: number, holderDistance: number): boolean {
  return distance < holderDistance || (distance === holderDistance && centre < holder) || holder === NO_CENTRE;
}
