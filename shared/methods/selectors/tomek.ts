import { neighbourLists } from '../../numeric/neighbours/neighbour-lists.ts';
import type { Progress } from '../../numeric/neighbours/progress.ts';
import { allRows, type LabelledPoints } from '../../numeric/points.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

export function isInTomekLink(train: LabelledPoints, progress: Progress): (row: number) => boolean {
  const { depth, rows } = neighbourLists(train, 1, progress);
  return (row) => train.y[rows[row * depth]] !== train.y[row] && rows[rows[row * depth] * depth] === row;
}

export const tomek = defineSelector({
  name: 'tomek',
  version: 1,
  family: 'noise filter',
  about: "Removes both rows of each Tomek link: rows of two classes that are each other's nearest.",
  citation: {
    authors: 'Tomek, I.',
    year: 1976,
    title: 'Two modifications of CNN',
    venue: 'IEEE Transactions on Systems, Man, and Cybernetics 6(11), 769-772',
  },
  parameters: {},
  neighbours: () => 1,
  cost: searches(1),
  select(train, _, { progress }) {
    const isLinked = isInTomekLink(train, progress);
    return allRows(train.rows).filter((row) => !isLinked(row));
  },
});
