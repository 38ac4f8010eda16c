import { neighbourLists, neighboursAmong } from '../../numeric/neighbours/neighbour-lists.ts';
import { type Progress, stage } from '../../numeric/neighbours/progress.ts';
import { NO_ROW } from '../../numeric/neighbours/row-index.ts';
import { rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { NeighbourVote } from '../../numeric/neighbours/vote.ts';
import { allRows, type LabelledPoints } from '../../numeric/points.ts';
import type { Citation } from '../method.ts';
import { choice, integer } from '../parameters.ts';
import { searches, votingNeighbours } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

const tomek1976: Citation = {
  authors: 'Tomek, I.',
  year: 1976,
  title: 'An experiment with the edited nearest-neighbor rule',
  venue: 'IEEE Transactions on Systems, Man, and Cybernetics 6(6), 448-452',
};

/** The rows whose `k` neighbours elect their class. */
export function editedRows(train: LabelledPoints, k: number, progress?: Progress): Int32Array {
  const lists = neighbourLists(train, k, progress);
  const vote = new NeighbourVote(train);
  return allRows(train.rows).filter((row) => vote.isRight(lists, row, k));
}

export const enn = defineSelector({
  name: 'enn',
  version: 1,
  family: 'noise filter',
  about: 'Edited nearest neighbour: removes the rows that their neighbours outvote.',
  citation: {
    authors: 'Wilson, D. L.',
    year: 1972,
    title: 'Asymptotic properties of nearest neighbor rules using edited data',
    venue: 'IEEE Transactions on Systems, Man, and Cybernetics 2(3), 408-421',
  },
  parameters: { k: votingNeighbours },
  neighbours: ({ k }) => k,
  cost: searches(1),
  select: (train, { k }, { progress }) => editedRows(train, k, progress),
});

export const renn = defineSelector({
  name: 'renn',
  version: 1,
  family: 'noise filter',
  about: 'Repeats ENN until it removes nothing.',
  citation: tomek1976,
  parameters: { k: votingNeighbours },
  neighbours: ({ k }) => k,
  cost: searches(1.5),
  select(train, { k }, { progress }) {
    const depth = Math.min(k, neighbourLists(train, k, stage(progress, 0, 0.8)).depth);
    const vote = new NeighbourVote(train);
    const isKept = new Uint8Array(train.rows).fill(1);
    const voters = new Int32Array(train.rows * depth);
    const lostVoter = (row: number): boolean => {
      for (let at = row * depth; at < (row + 1) * depth; at++) {
        if (voters[at] !== NO_ROW && !isKept[voters[at]]) return true;
      }
      return false;
    };

    let kept = allRows(train.rows);
    for (let doubtful = kept; doubtful.length > 0; doubtful = kept.filter(lostVoter)) {
      const lists = neighboursAmong(train, kept, doubtful, depth);
      for (const row of doubtful) {
        if (!vote.isRight(lists, row, k)) isKept[row] = 0;
        for (let at = row * depth; at < (row + 1) * depth; at++) voters[at] = lists.rows[at];
      }
      kept = rowsOf(isKept);
    }
    return kept;
  },
});

const firstK = (kMin: number, variant: string): number => (variant === 'authors' ? kMin + 2 : kMin);

export const allKnn = defineSelector({
  name: 'all-knn',
  version: 1,
  family: 'noise filter',
  about: 'Removes the rows that their neighbours outvote for any k of a range.',
  citation: tomek1976,
  parameters: {
    kMin: integer({ about: 'The smallest k.', default: 3, min: 1 }),
    kMax: integer({ about: 'The largest k.', default: 5, min: 1 }),
    variant: choice(['published', 'authors'], {
      about: "`authors` is infoSel's rule: k starts at kMin + 2, and the row's own class loses one vote.",
      default: 'published',
    }),
  },
  conflict: ({ kMin, kMax, variant }) =>
    firstK(kMin, variant) > kMax ? `kMax must be at least ${firstK(kMin, variant)}, the first k tested` : undefined,
  neighbours: ({ kMax }) => kMax,
  cost: searches(1),
  select(train, { kMin, kMax, variant }, { progress }) {
    const { depth, rows } = neighbourLists(train, kMax, progress);
    const vote = new NeighbourVote(train);
    // Every k beyond the number of other rows gives the same vote.
    const last = Math.min(kMax, depth);
    const first = Math.min(firstK(kMin, variant), last);
    return allRows(train.rows).filter((row) => {
      vote.open(variant === 'authors' ? train.y[row] : undefined);
      for (let k = 1; k <= last; k++) {
        vote.cast(rows[row * depth + k - 1]);
        if (k >= first && vote.winner !== train.y[row]) return false;
      }
      return true;
    });
  },
});
