import { allRows, type LabelledPoints } from '../points.ts';
import { neighboursAmong } from './neighbour-lists.ts';
import { type NeighbourLists, NO_ROW } from './row-index.ts';

const NO_CLASS = -1;

/** A vote among neighbours. The lowest class wins a tie, and no class wins without a vote. */
export class NeighbourVote {
  winner = NO_CLASS;
  readonly #y: Int32Array;
  readonly #votes: Int32Array;
  #most = 0;

  constructor({ y, classCount }: LabelledPoints) {
    this.#y = y;
    this.#votes = new Int32Array(classCount);
  }

  /** Starts a new vote, in which `handicapped` is one vote behind. */
  open(handicapped = NO_CLASS): void {
    const votes = this.#votes;
    for (let label = 0; label < votes.length; label++) votes[label] = label === handicapped ? -1 : 0;
    this.winner = NO_CLASS;
    this.#most = 0;
  }

  cast(voter: number): void {
    const label = this.#y[voter];
    const votes = ++this.#votes[label];
    if (votes > this.#most || (votes === this.#most && label < this.winner)) {
      this.#most = votes;
      this.winner = label;
    }
  }

  /** Whether the first `k` of a row's neighbours, leaving out `absent`, elect its class. */
  isRight({ depth, rows }: NeighbourLists, row: number, k: number, absent = NO_ROW): boolean {
    this.open();
    for (let index = row * depth, left = k; index < (row + 1) * depth && left > 0; index++) {
      if (rows[index] === NO_ROW || rows[index] === absent) continue;
      this.cast(rows[index]);
      left--;
    }
    return this.winner === this.#y[row];
  }
}

/** How many rows 1-NN gets wrong when it may use `members`, but never the row itself. */
export function errorsUnder(train: LabelledPoints, members: Int32Array): number {
  const { rows } = neighboursAmong(train, members, allRows(train.rows), 1);
  return rows.reduce(
    (errors, nearest, row) => errors + Number(nearest === NO_ROW || train.y[nearest] !== train.y[row]),
    0,
  );
}
