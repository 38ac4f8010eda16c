import { forestBytes, forestPredictions } from '../../numeric/trees/forest.ts';
import { integer } from '../parameters.ts';
import { defineClassifier } from './classifier.ts';

export const randomForest = defineClassifier({
  name: 'random-forest',
  version: 1,
  about: 'Majority vote of unpruned trees on bootstrap samples, with floor(log2 m) + 1 columns drawn per split.',
  citation: { authors: 'Breiman, L.', year: 2001, title: 'Random Forests', venue: 'Machine Learning 45(1), 5-32' },
  parameters: {
    trees: integer({ about: 'Trees that vote.', default: 100, min: 1, max: 100_000 }),
  },
  scores: 'probabilities',
  cost({ rows, columns }, grid) {
    const trees = grid.reduce((most, cell) => Math.max(most, cell.trees), 0);
    return rows * (2e-8 * columns + 2e-9 * trees * Math.log2(rows + 1) * Math.log2(2 * columns + 1));
  },
  kernelBytes: ({ rows, columns, classes }, testRows) => forestBytes(rows, columns, classes, testRows),
  predict: (train, test, grid, random, scores) =>
    forestPredictions(
      train,
      test,
      grid.map(({ trees }) => trees),
      random,
      scores,
    ),
});
