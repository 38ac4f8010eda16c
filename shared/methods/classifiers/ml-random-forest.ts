import { loadMlRandomForest } from '../../classifier-packages.ts';
import { integer } from '../parameters.ts';
import { elect, rowArrays } from './adapter.ts';
import { defineClassifier } from './classifier.ts';

function mostTrees(grid: readonly { trees: number }[]): number {
  return Math.max(...grid.map(({ trees }) => trees));
}

export const mlRandomForest = defineClassifier({
  name: 'ml-random-forest',
  version: 1,
  about: 'Bagged trees that draw their columns once per tree, from the ml-random-forest package. Slow.',
  parameters: { trees: integer({ about: 'The number of trees.', default: 50, min: 1 }) },
  scores: 'probabilities',
  cost: ({ rows, columns }, grid) => mostTrees(grid) * 3e-8 * rows * rows * columns,
  predict(train, test, grid, random, scores) {
    const Forest = loadMlRandomForest();
    const forest = new Forest({
      nEstimators: mostTrees(grid),
      seed: random.seed(),
      // The out-of-bag estimate throws when some tree has drawn every row, as happens in tiny sets.
      noOOB: true,
      // By default three rows are never split, so a tiny set would get one class throughout.
      treeOptions: { minNumSamples: 1 },
    });
    forest.train(rowArrays(train), [...train.y]);
    const votes = forest.predictionValues(rowArrays(test));
    return grid.map(({ trees }, cell) => {
      const firstVotes = Array.from({ length: test.rows }, (_, row) => votes.getRow(row).slice(0, trees));
      return elect(firstVotes, train.classCount, scores?.[cell]);
    });
  },
});
