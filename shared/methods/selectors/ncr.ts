import { neighbourLists } from '../../numeric/neighbours/neighbour-lists.ts';
import { maskOf } from '../../numeric/neighbours/row-sets.ts';
import { allRows } from '../../numeric/points.ts';
import { editedRows } from './enn.ts';
import { searches, votingNeighbours } from './neighbour-based.ts';
import { minorityClass } from './protect.ts';
import { defineSelector } from './selector.ts';

export const ncr = defineSelector({
  name: 'ncr',
  version: 1,
  family: 'undersampler',
  about:
    'Neighbourhood cleaning rule: ENN that spares the rarest class, and removes the neighbours that outvote its rows.',
  citation: {
    authors: 'Laurikkala, J.',
    year: 2001,
    title: 'Improving identification of difficult small classes by balancing class distribution',
    venue: 'Proceedings of the 8th Conference on Artificial Intelligence in Medicine in Europe, 63-66',
  },
  parameters: { k: votingNeighbours },
  neighbours: ({ k }) => k,
  cost: searches(1),
  select(train, { k }, { progress }) {
    const minority = minorityClass(train);
    const { depth, rows } = neighbourLists(train, k, progress);
    const isRight = maskOf(editedRows(train, k), train.rows);
    const isKept = isRight.slice();
    // The paper spares classes under half the size of the class of interest, and none is smaller than the rarest.
    for (let row = 0; row < train.rows; row++) {
      if (train.y[row] !== minority || isRight[row]) continue;
      for (let rank = 0; rank < Math.min(k, depth); rank++) isKept[rows[row * depth + rank]] = 0;
    }
    return allRows(train.rows).filter((row) => isKept[row] || train.y[row] === minority);
  },
});
