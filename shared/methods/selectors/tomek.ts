import { neighbourLists } from '../../numeric/neighbours/neighbour-lists.ts';
import { allRows } from '../../numeric/points.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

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
  cost: searches(1),
  select(train, _, { progress }) {
    const { depth, rows } = neighbourLists(train, 1, progress);
    return allRows(train.rows).filter((row) => {
      const nearest = rows[row * depth];
      return train.y[nearest] === train.y[row] || rows[nearest * depth] !== row;
    });
  },
});
