import { boostingBytes, predictByBoosting } from '../../numeric/trees/boosting.ts';
import { integer, number } from '../parameters.ts';
import { defineClassifier } from './classifier.ts';

export const boosting = defineClassifier({
  name: 'boosting',
  version: 1,
  about: 'Gradient-boosted trees on binned columns, grown leaf by leaf as in LightGBM.',
  citation: {
    authors: 'Ke, G. and Meng, Q. and Finley, T. and Wang, T. and Chen, W. and Ma, W. and Ye, Q. and Liu, T.-Y.',
    year: 2017,
    title: 'LightGBM: a highly efficient gradient boosting decision tree',
    venue: 'Advances in Neural Information Processing Systems 30, 3146-3154',
  },
  parameters: {
    trees: integer({
      about: 'Rounds of boosting; with more than two classes, each has a tree a class.',
      default: 100,
      min: 1,
      max: 100_000,
    }),
    rate: number({ about: 'The learning rate.', default: 0.1, above: 0, max: 1 }),
    leaves: integer({ about: 'Most leaves in a tree.', default: 31, min: 2 }),
    minLeafRows: integer({ about: 'Fewest training rows in a leaf.', default: 20, min: 1, grid: [1, 20] }),
  },
  scores: 'probabilities',
  kernelBytes: ({ rows, columns, classes }, testRows) => boostingBytes(rows, columns, classes, testRows),
  cost({ rows, columns, classes }, grid) {
    const fits = new Map<string, number>();
    for (const { trees, rate, leaves, minLeafRows } of grid) {
      const searches = Math.min(leaves, rows / minLeafRows) * columns * Math.min(rows / 3, 255);
      const key = `${rate} ${leaves} ${minLeafRows}`;
      fits.set(key, Math.max(fits.get(key) ?? 0, trees * (1.5e-9 * rows * (15 + columns) + 5e-10 * searches)));
    }
    return 3e-8 * rows * columns + (classes === 2 ? 1 : classes) * [...fits.values()].reduce((sum, fit) => sum + fit);
  },
  predict: (train, test, grid, _random, scores) => predictByBoosting(train, test, grid, scores),
});
