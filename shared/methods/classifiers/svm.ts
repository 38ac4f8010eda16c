import { predictBySvm } from '../../numeric/svm/one-against-one.ts';
import { number } from '../parameters.ts';
import { defineClassifier } from './classifier.ts';

export const svm = defineClassifier({
  name: 'svm',
  version: 1,
  about: 'Support vector machine (C-SVC) with a Gaussian kernel, one class against one.',
  citation: {
    authors: 'Cortes, C. and Vapnik, V.',
    year: 1995,
    title: 'Support-vector networks',
    venue: 'Machine Learning 20(3), 273-297',
  },
  parameters: {
    C: number({ about: 'The price of a margin violation.', default: 1, above: 0, max: 1e6, grid: [0.1, 1, 10, 100] }),
    gamma: number({ about: 'The kernel is exp(-gamma d²).', default: 1, above: 0, max: 1e6, grid: [0.01, 0.1, 1, 10] }),
  },
  scores: 'decision values',
  cost({ rows, columns, classes }, grid) {
    const gammas = new Set(grid.map(({ gamma }) => gamma)).size;
    return rows * rows * (4e-11 * columns + 1.3e-9 * gammas) + 2e-7 * rows * (classes - 1) * grid.length;
  },
  predict: (train, test, grid, _random, scores) => predictBySvm(train, test, grid, { scores }),
});
