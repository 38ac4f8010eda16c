import { Ballot } from '../../numeric/neighbours/ballot.ts';
import { searchSeconds } from '../../numeric/neighbours/cost.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { allRows, type LabelledPoints, type Points } from '../../numeric/points.ts';
import type { Citation, Shape } from '../method.ts';
import { integer } from '../parameters.ts';
import { defineClassifier, type Predictions } from './classifier.ts';

const citation: Citation = {
  authors: 'Cover, T. M. and Hart, P. E.',
  year: 1967,
  title: 'Nearest neighbor pattern classification',
  venue: 'IEEE Transactions on Information Theory 13(1), 21-27',
};

/** One search serves every k: the vote is read off as the neighbours come in. */
function predictForEach(ks: readonly number[], train: LabelledPoints, test: Points): Predictions {
  const depth = ks.reduce((most, k) => Math.max(most, k), 1);
  const predictions = ks.map(() => new Int32Array(test.rows));
  const index = new RowIndex(train, allRows(train.rows));
  const ballot = new Ballot(train);
  const winners = new Int32Array(train.rows);
  index.nearestToPoints(test, depth, (row, count) => {
    ballot.open();
    for (let place = 0; place < count; place++) {
      ballot.cast(index.found[place]);
      winners[place] = ballot.winner;
    }
    for (let cell = 0; cell < ks.length; cell++) predictions[cell][row] = winners[Math.min(ks[cell], count) - 1];
  });
  return predictions;
}

const cost = ({ rows, columns }: Shape): number => searchSeconds(rows / 4, rows, columns);

export const oneNn = defineClassifier({
  name: '1nn',
  version: 1,
  about: 'The class of the nearest training row.',
  citation,
  parameters: {},
  cost,
  predict: (train, test, grid) =>
    predictForEach(
      grid.map(() => 1),
      train,
      test,
    ),
});

export const knn = defineClassifier({
  name: 'knn',
  version: 1,
  about: 'A vote of the k nearest training rows.',
  citation,
  parameters: {
    k: integer({ about: 'Neighbours that vote.', default: 3, min: 1, grid: [1, 3, 5, 7, 9, 11, 15, 21, 31] }),
  },
  cost: (shape) => 2 * cost(shape),
  predict: (train, test, grid) =>
    predictForEach(
      grid.map(({ k }) => k),
      train,
      test,
    ),
});
