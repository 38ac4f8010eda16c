import { loadLibsvm } from '../../classifier-packages.ts';
import { InputError } from '../../errors.ts';
import { dot } from '../../numeric/logistic/matrices.ts';
import { squaredDistance } from '../../numeric/neighbours/distance.ts';
import { type Points, rowsByClass, takeRows } from '../../numeric/points.ts';
import { choice, integer, number } from '../parameters.ts';
import { rowArrays } from './adapter.ts';
import { defineClassifier } from './classifier.ts';
import { scoreByModel } from './libsvm-scores.ts';

const LOG_LARGEST_SINGLE = Math.log(3.4e38);

/** LIBSVM stores kernel values in single precision, and predicts nonsense without complaint once they overflow. */
function checkPolynomial({ rows, columns, x }: Points, gamma: number, coef0: number, degree: number): void {
  for (let row = 0; row < rows; row++) {
    const squaredLength = x.subarray(row * columns, (row + 1) * columns).reduce((sum, value) => sum + value * value, 0);
    if (degree * Math.log(gamma * squaredLength + Math.abs(coef0)) > LOG_LARGEST_SINGLE) {
      throw new InputError(`libsvm's polynomial kernel overflows on this data; lower "degree" or "gamma".`);
    }
  }
}

function power(base: number, exponent: number): number {
  let product = 1;
  for (let done = 0; done < exponent; done++) product *= base;
  return product;
}

export const libsvm = defineClassifier({
  name: 'libsvm',
  version: 1,
  about: "LIBSVM's C-SVC with any of its four kernels, from the libsvm-js package.",
  citation: {
    authors: 'Chang, C.-C. and Lin, C.-J.',
    year: 2011,
    title: 'LIBSVM: a library for support vector machines',
    venue: 'ACM Transactions on Intelligent Systems and Technology 2(3), 27:1-27:27',
  },
  parameters: {
    kernel: choice(['linear', 'polynomial', 'rbf', 'sigmoid'], { about: 'The kernel function.', default: 'rbf' }),
    C: number({ about: 'The cost of a margin violation.', default: 1, above: 0, grid: [0.1, 1, 10, 100] }),
    gamma: number({ about: 'The scale of every kernel but the linear one.', default: 1, above: 0 }),
    degree: integer({ about: 'The degree of the polynomial kernel.', default: 3, min: 1 }),
    coef0: number({ about: 'The constant in the polynomial and sigmoid kernels.', default: 0 }),
  },
  scores: 'decision values',
  cost: ({ rows, columns }, grid) => grid.length * rows * (1e-5 + 1e-9 * rows * (10 + columns)),
  async predict(train, test, grid, _random, scores) {
    const Svm = await loadLibsvm();
    // LIBSVM gives a tied vote to the class that it met first.
    const order = rowsByClass(train.y, train.classCount).flatMap((rows) => [...rows]);
    const sorted = takeRows(train, order);
    const trainRows = rowArrays(sorted);
    const testRows = rowArrays(test);
    return grid.map(({ kernel, C, gamma, degree, coef0 }, cell) => {
      if (kernel === 'polynomial') checkPolynomial(train, gamma, coef0, degree);
      const kernelType = Svm.KERNEL_TYPES[kernel.toUpperCase()];
      const model = new Svm({ kernel: kernelType, cost: C, gamma, degree, coef0, quiet: true });
      try {
        model.train(trainRows, [...sorted.y]);
        if (scores) {
          const supports = model.getSVIndices();
          const kernelAt = (row: number, support: number): number => {
            if (kernel === 'rbf') return Math.exp(-gamma * squaredDistance(test, row, sorted, support));
            const product = dot(test.x, row * test.columns, sorted.x, support * test.columns, test.columns);
            if (kernel === 'linear') return product;
            return kernel === 'sigmoid' ? Math.tanh(gamma * product + coef0) : power(gamma * product + coef0, degree);
          };
          scoreByModel(
            model.serializeModel(),
            (row) => supports.map((support) => kernelAt(row, support)),
            scores[cell],
          );
        }
        return Int32Array.from(model.predict(testRows));
      } finally {
        model.free();
      }
    });
  },
});
