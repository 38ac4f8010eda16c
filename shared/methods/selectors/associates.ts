import { Ballot } from '../../numeric/neighbours/ballot.ts';
import { DEEP_LISTS, neighbourLists } from '../../numeric/neighbours/neighbour-lists.ts';
import { type Progress, reportRow } from '../../numeric/neighbours/progress.ts';
import { type NeighbourLists, NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { maskOf, rowsOf } from '../../numeric/neighbours/row-sets.ts';
import type { LabelledPoints } from '../../numeric/points.ts';

/** Lists long enough that most removals are made good without a search. */
export function reserveDepth(k: number): number {
  return Math.max(DEEP_LISTS, 2 * k);
}

/** A shrinking set of members, and for each the judges that have it among their k nearest: its associates. */
export class Associates {
  readonly #train: LabelledPoints;
  readonly #k: number;
  readonly #ballot: Ballot;
  readonly #isMember: Uint8Array;
  readonly #isJudge: Uint8Array;
  /** Each judge's k + 1 nearest members, so that the vote without any one of them needs no search. */
  readonly #nearest: NeighbourLists;
  /** For each member, the judges whose `#nearest` holds it. */
  readonly #listedBy: number[][];
  /** Longer lists, which may hold removed rows, and how far each has been used up. */
  readonly #reserves: NeighbourLists;
  readonly #used: Int32Array;

  /** The starting members are also the judges. */
  constructor(train: LabelledPoints, members: Int32Array, k: number, removedRowsJudge: boolean) {
    const reserves = neighbourLists(train, reserveDepth(k));
    const depth = Math.min(k + 1, reserves.depth);
    this.#train = train;
    this.#k = k;
    this.#ballot = new Ballot(train);
    this.#isMember = maskOf(members, train.rows);
    this.#isJudge = removedRowsJudge ? this.#isMember.slice() : this.#isMember;
    this.#nearest = { depth, rows: new Int32Array(train.rows * depth) };
    this.#listedBy = Array.from({ length: train.rows }, () => []);
    this.#reserves = { depth: reserves.depth, rows: reserves.rows.slice() };
    this.#used = new Int32Array(train.rows);
    using index = new RowIndex(train, members);
    for (const judge of members) for (let place = 0; place < depth; place++) this.#fill(judge, place, index);
  }

  get members(): Int32Array {
    return rowsOf(this.#isMember);
  }

  /** How many more of its associates are classified correctly without `member` than with it. */
  gain(member: number): number {
    const { y } = this.#train;
    const { depth, rows } = this.#nearest;
    let gain = 0;
    for (const judge of this.#listedBy[member]) {
      const substitute = depth > this.#k ? rows[judge * depth + this.#k] : NO_ROW;
      // A substitute of the member's own class leaves the vote as it is.
      if (!this.#isJudge[judge] || (substitute !== NO_ROW && y[substitute] === y[member])) continue;
      if (this.#ballot.isRight(this.#nearest, judge, this.#k, member)) gain++;
      if (this.#ballot.isRight(this.#nearest, judge, this.#k)) gain--;
    }
    return gain;
  }

  /** Removes in turn each member whose gain is not negative, but never the last. Returns whether any went. */
  sweep(order: Int32Array, progress: Progress): boolean {
    using index = new RowIndex(this.#train, this.members);
    for (let turn = 0; turn < order.length && index.size > 1; turn++) {
      reportRow(progress, turn, order.length);
      if (this.gain(order[turn]) >= 0) this.#remove(order[turn], index);
    }
    return index.size < order.length;
  }

  #remove(member: number, index: RowIndex): void {
    const { depth, rows } = this.#nearest;
    this.#isMember[member] = 0;
    index.remove(member);
    for (const judge of this.#listedBy[member]) {
      if (!this.#isJudge[judge]) continue;
      let to = judge * depth;
      for (let from = to; from < (judge + 1) * depth; from++) if (rows[from] !== member) rows[to++] = rows[from];
      this.#fill(judge, depth - 1, index);
    }
    this.#listedBy[member] = [];
  }

  /** Puts the judge's next nearest member in `place`; the places before it are up to date. */
  #fill(judge: number, place: number, index: RowIndex): void {
    const { depth, rows } = this.#reserves;
    const start = judge * depth;
    let used = this.#used[judge];
    while (used < depth && rows[start + used] !== NO_ROW && !this.#isMember[rows[start + used]]) used++;
    if (used === depth) {
      const count = index.nearest(judge, depth);
      for (let rank = place; rank < depth; rank++) rows[start + rank] = rank < count ? index.found[rank] : NO_ROW;
      used = place;
    }
    const next = rows[start + used];
    this.#used[judge] = next === NO_ROW ? used : used + 1;
    this.#nearest.rows[judge * this.#nearest.depth + place] = next;
    if (next !== NO_ROW) this.#listedBy[next].push(judge);
  }
}
