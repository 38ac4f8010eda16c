import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OperationError } from '../../../../shared/errors.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { predictBySvm } from '../../../../shared/numeric/svm/one-against-one.ts';
import { awkwardPoints } from '../../../support/awkward-points.ts';
import { points } from '../../../support/points.ts';
import { gridOf, noisyRings } from './problems.ts';

const TOLERANCE = 0.001;
/** The error of a kernel value in single precision. The gradient's errors add up like a random walk. */
const KERNEL_ROUNDING = 1e-7;

function squaredDistance(a, rowA, b, rowB) {
  let sum = 0;
  for (let column = 0; column < a.columns; column++) {
    sum += (a.x[rowA * a.columns + column] - b.x[rowB * b.columns + column]) ** 2;
  }
  return sum;
}

/** The predictions, and a model in plain arrays for each pair of classes and cell. */
function train(data, queries, grid, options = {}) {
  const models = [];
  const inspect = ({ path, costIndex, cells, alphas, bias }, pair) => {
    const [rows, bounds] = [[...pair.rows], pair.bounds];
    for (const C of path.costs.slice(costIndex, costIndex + cells)) {
      const weights = rows.map((_, index) => alphas[index] * path.costs[costIndex]);
      models.push({ C, gamma: path.gamma, rows, weights, bias, bounds: rows.map((_, index) => bounds[index] * C) });
    }
  };
  return { predictions: predictBySvm(data, queries, grid, { ...options, inspect }), models };
}

function kernelSum({ rows, weights, gamma }, data, queries, query) {
  const term = (row, index) =>
    weights[index] && weights[index] * Math.exp(-gamma * squaredDistance(data, row, queries, query));
  return rows.reduce((sum, row, index) => sum + term(row, index), 0);
}

/** Checks the optimality conditions from scratch, in double precision. */
function expectOptimal(model, data) {
  const { rows, weights, bounds, bias, C } = model;
  const classes = [data.y[rows[0]], data.y[rows.at(-1)]];
  const copies = bounds.reduce((sum, bound) => sum + Math.abs(bound) / C, 0);
  expect(copies).toBeCloseTo(data.y.filter((label) => classes.includes(label)).length, 6);
  expect(Math.abs(weights.reduce((sum, weight) => sum + weight))).toBeLessThan(1e-7 * C);
  expect(weights.every((weight, index) => weight / bounds[index] >= 0 && weight / bounds[index] <= 1)).toBe(true);

  const gradient = rows.map((row) => (data.y[row] === classes[0] ? 1 : -1) - kernelSum(model, data, data, row));
  const canRise = (index) => weights[index] < Math.max(bounds[index], 0);
  const canFall = (index) => weights[index] > Math.min(bounds[index], 0);
  const top = Math.max(...gradient.filter((_, index) => canRise(index)));
  const bottom = Math.min(...gradient.filter((_, index) => canFall(index)));
  const rounding = 4 * KERNEL_ROUNDING * Math.hypot(...weights);
  expect(top - bottom).toBeLessThan(TOLERANCE + rounding);

  const free = gradient.filter((_, index) => canRise(index) && canFall(index));
  const expected = free.length > 0 ? free.reduce((sum, value) => sum + value) / free.length : (top + bottom) / 2;
  expect(Math.abs(bias - expected)).toBeLessThan(1e-5 + rounding);
}

test('every model is optimal, on sets full of ties, copies and conflicting labels', () => {
  const values = (...choices) => fc.subarray(choices, { minLength: 1, maxLength: 3 });
  const grids = fc.tuple(values(0.001, 0.1, 1, 1.5, 10, 100, 1000), values(0.01, 0.05, 1, 9));
  fc.assert(
    fc.property(awkwardPoints({ maxRows: 150 }), grids, (recipe, [costs, gammas]) => {
      // Single precision cannot hold those, and scaled columns never do.
      fc.pre(!['overflowing', 'outliers'].includes(recipe.values));
      const data = recipe.make();
      const classes = new Set(data.y).size;
      const { models } = train(data, data, gridOf(costs, gammas));
      expect(models).toHaveLength((costs.length * gammas.length * classes * (classes - 1)) / 2);
      for (const model of models) expectOptimal(model, data);
    }),
    { seed: 1, numRuns: 120 },
  );
});

test('models are optimal where the rows outnumber a working set', () => {
  const data = noisyRings({ rows: 1200, columns: 4, classes: 2 });
  const { models } = train(data, data, gridOf([0.01, 1, 100], [1, 60]));
  for (const model of models) expectOptimal(model, data);
});

test('models are optimal at a very large C', () => {
  const data = noisyRings({ rows: 120, columns: 3, classes: 2 });
  const { models } = train(data, data, gridOf([0.001, 1000, 100_000], [0.5, 5]));
  for (const model of models) expectOptimal(model, data);
});

test('the predictions are the votes of the models, and the lowest class wins a tie', () => {
  const data = noisyRings({ rows: 200, columns: 3, classes: 5 });
  const queries = noisyRings({ rows: 150, columns: 3, classes: 5, seed: 2 });
  const grid = gridOf([0.1, 1, 10, 1000], [1, 200]);
  const { predictions, models } = train(data, queries, grid);
  let ties = 0;
  const expected = grid.map(({ C, gamma }) =>
    Int32Array.from({ length: queries.rows }, (_, query) => {
      const votes = Array(data.classCount).fill(0);
      for (const model of models.filter((model) => model.C === C && model.gamma === gamma)) {
        votes[data.y[model.rows.at(kernelSum(model, data, queries, query) + model.bias > 0 ? 0 : -1)]]++;
      }
      const most = Math.max(...votes);
      if (votes.indexOf(most) !== votes.lastIndexOf(most)) ties++;
      return votes.indexOf(most);
    }),
  );
  expect(predictions).toEqual(expected);
  expect(predictBySvm(data, queries, grid, { batchWeights: 100 })).toEqual(expected);
  expect(ties).toBeGreaterThan(0);
});

test.each([2, 12])('the size of the cache changes no bit of a model, with %i columns', (columns) => {
  const data = noisyRings({ rows: 700, columns, classes: 4 });
  const grid = gridOf([0.1, 10], [1, 5]);
  const roomy = train(data, data, grid);
  for (const cacheBytes of [0, 300_000, 1_300_000]) expect(train(data, data, grid, { cacheBytes })).toEqual(roomy);
});

test('what ran before changes no bit of a model', () => {
  const data = noisyRings({ rows: 90, columns: 9, classes: 3 });
  const grid = gridOf([0.1, 10], [1, 5]);
  const first = train(data, data, grid);
  const random = randomStream({ seed: 3 }, 'data');
  const wild = points(Array.from({ length: 300 }, () => [random.uniform() * 1e300, -1e300]));
  predictBySvm(noisyRings({ rows: 333, columns: 2, classes: 6 }), wild, gridOf([3], [1e300]));
  expect(train(data, data, grid)).toEqual(first);
});

test('a model that has not converged is an error', () => {
  const data = noisyRings({ rows: 300, columns: 2, classes: 2 });
  const run = () => predictBySvm(data, data, gridOf([1000], [2]), { stepLimit: 300 });
  expect(run).toThrow(OperationError);
  expect(run).toThrow('did not converge with C = 1000 and gamma = 2');
});
