import { squaredDistance } from '../../numeric/neighbours/distance.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { maskOf, rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { rowsByClass, takeRows } from '../../numeric/points.ts';
import { searches } from './neighbour-based.ts';
import { minorityClass } from './protect.ts';
import { defineSelector } from './selector.ts';
import { isInTomekLink } from './tomek.ts';

export const oss = defineSelector({
  name: 'oss',
  version: 1,
  family: 'undersampler',
  about:
    'One-sided selection: one pass of CNN and then Tomek links, neither of which removes a row of the rarest class.',
  citation: {
    authors: 'Kubat, M. and Matwin, S.',
    year: 1997,
    title: 'Addressing the curse of imbalanced training sets: one-sided selection',
    venue: 'Proceedings of the 14th International Conference on Machine Learning, 179-186',
  },
  parameters: {},
  cost: searches(1.5),
  select(train, _, { random, progress }) {
    const minority = minorityClass(train);
    const classes = rowsByClass(train.y, train.classCount);
    const isKept = maskOf(classes[minority], train.rows);
    using rare = new RowIndex(train, classes[minority]);
    for (const [label, members] of classes.entries()) {
      if (label === minority || members.length === 0) continue;
      const seed = members[random.below(members.length)];
      rare.nearestToEach(members, 1, (query) => {
        const lead = squaredDistance(train, members[query], train, seed) - rare.distances[0];
        if ((lead || seed - rare.found[0]) > 0) isKept[members[query]] = 1;
      });
      isKept[seed] = 1;
    }
    const consistent = rowsOf(isKept);
    const isLinked = isInTomekLink(takeRows(train, consistent), progress);
    return consistent.filter((row, at) => train.y[row] === minority || !isLinked(at));
  },
});
