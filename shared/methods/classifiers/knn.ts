import { setShares } from '../../numeric/class-scores.ts';
import { searchSeconds } from '../../numeric/neighbours/cost.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { NeighbourVote } from '../../numeric/neighbours/vote.ts';
import { allRows, classSizes, type LabelledPoints, type Points } from '../../numeric/points.ts';
import type { Citation, Shape } from '../method.ts';
import { integer } from '../parameters.ts';
import { type ClassScores, defineClassifier, type Predictions } from './classifier.ts';

const citation: Citation = {
  authors: 'Cover, T. M. and Hart, P. E.',
  year: 1967,
  title: 'Nearest neighbor pattern classification',
  venue: 'IEEE Transactions on Information Theory 13(1), 21-27',
};

/** One search serves every k: the vote is read off as the neighbours come in. */
function predictForEach(ks: readonly number[], train: LabelledPoints, test: Points, scores?: ClassScores): Predictions {
  const depth = ks.reduce((most, k) => Math.max(most, k), 1);
  const predictions = ks.map(() => new Int32Array(test.rows));
  using index = new RowIndex(train, allRows(train.rows));
  const vote = new NeighbourVote(train);
  const winners = new Int32Array(train.rows);
  index.nearestToPoints(test, depth, (row, count) => {
    vote.open();
    for (let rank = 0; rank < count; rank++) {
      vote.cast(index.found[rank]);
      winners[rank] = vote.winner;
    }
    for (let cell = 0; cell < ks.length; cell++) predictions[cell][row] = winners[Math.min(ks[cell], count) - 1];
    if (!scores) return;
    for (let cell = 0; cell < ks.length; cell++) {
      const labels = index.found.subarray(0, Math.min(ks[cell], count)).map((neighbour) => train.y[neighbour]);
      setShares(scores[cell], row, classSizes(labels, train.classCount));
    }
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
  scores: 'probabilities',
  cost,
  predict: (train, test, grid, _random, scores) =>
    predictForEach(
      grid.map(() => 1),
      train,
      test,
      scores,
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
  scores: 'probabilities',
  cost: (shape) => 2 * cost(shape),
  predict: (train, test, grid, _random, scores) =>
    predictForEach(
      grid.map(({ k }) => k),
      train,
      test,
      scores,
    ),
});
