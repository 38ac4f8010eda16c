import { DEEP_LISTS, neighbourLists } from '../../numeric/neighbours/neighbour-lists.ts';
import { type Progress, reportRow } from '../../numeric/neighbours/progress.ts';
import { type NeighbourLists, NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { maskOf, rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { NeighbourVote } from '../../numeric/neighbours/vote.ts';
import type { LabelledPoints } from '../../numeric/points.ts';

/** Lists long enough that most removals are made good without a search. */
export function reserveDepth(k: number): number {
  return Math.max(DEEP_LISTS, 2 * k);
}

/** A shrinking set of members, and for each its associates: the rows that have it among their k nearest. */
export class Associates {
  readonly #train: LabelledPoints;
  readonly #k: number;
  readonly #vote: NeighbourVote;
  readonly #isMember: Uint8Array;
  readonly #isCounted: Uint8Array;
  /** Each row's k + 1 nearest members, so that the vote without any one of them needs no search. */
  readonly #nearest: NeighbourLists;
  /** For each member, the rows whose `#nearest` holds it. */
  readonly #listedBy: number[][];
  /** Longer lists, which may hold removed rows, and how far each has been used up. */
  readonly #reserves: NeighbourLists;
  readonly #used: Int32Array;

  /** Only the starting members can be associates. */
  constructor(train: LabelledPoints, members: Int32Array, k: number, removedRowsCount: boolean) {
    const reserves = neighbourLists(train, reserveDepth(k));
    const depth = Math.min(k + 1, reserves.depth);
    this.#train = train;
    this.#k = k;
    this.#vote = new NeighbourVote(train);
    this.#isMember = maskOf(members, train.rows);
    this.#isCounted = removedRowsCount ? this.#isMember.slice() : this.#isMember;
    this.#nearest = { depth, rows: new Int32Array(train.rows * depth) };
    this.#listedBy = Array.from({ length: train.rows }, () => []);
    this.#reserves = { depth: reserves.depth, rows: reserves.rows.slice() };
    this.#used = new Int32Array(train.rows);
    using index = new RowIndex(train, members);
    for (const associate of members)
      for (let position = 0; position < depth; position++) this.#fill(associate, position, index);
  }

  get members(): Int32Array {
    return rowsOf(this.#isMember);
  }

  /** How many more of its associates are classified correctly without `member` than with it. */
  gain(member: number): number {
    const { y } = this.#train;
    const { depth, rows } = this.#nearest;
    let gain = 0;
    for (const associate of this.#listedBy[member]) {
      const substitute = depth > this.#k ? rows[associate * depth + this.#k] : NO_ROW;
      // A substitute of the member's own class leaves the vote as it is.
      if (!this.#isCounted[associate] || (substitute !== NO_ROW && y[substitute] === y[member])) continue;
      if (this.#vote.isRight(this.#nearest, associate, this.#k, member)) gain++;
      if (this.#vote.isRight(this.#nearest, associate, this.#k)) gain--;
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
    for (const associate of this.#listedBy[member]) {
      if (!this.#isCounted[associate]) continue;
      let to = associate * depth;
      for (let from = to; from < (associate + 1) * depth; from++) if (rows[from] !== member) rows[to++] = rows[from];
      this.#fill(associate, depth - 1, index);
    }
    this.#listedBy[member] = [];
  }

  /** Puts a row's next nearest member at `position` in its list; those before it are up to date. */
  #fill(row: number, position: number, index: RowIndex): void {
    const { depth, rows } = this.#reserves;
    const start = row * depth;
    let used = this.#used[row];
    while (used < depth && rows[start + used] !== NO_ROW && !this.#isMember[rows[start + used]]) used++;
    if (used === depth) {
      const count = index.nearest(row, depth);
      for (let rank = position; rank < depth; rank++) rows[start + rank] = rank < count ? index.found[rank] : NO_ROW;
      used = position;
    }
    const next = rows[start + used];
    this.#used[row] = next === NO_ROW ? used : used + 1;
    this.#nearest.rows[row * this.#nearest.depth + position] = next;
    if (next !== NO_ROW) this.#listedBy[next].push(row);
  }
}
