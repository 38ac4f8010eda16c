import { expect, test } from 'vitest';
import { libsvm } from '../../../../shared/methods/classifiers/libsvm.ts';
import { svm } from '../../../../shared/methods/classifiers/svm.ts';
import { defaultsOf } from '../../../../shared/methods/parameters.ts';
import { allRows, takeRows } from '../../../../shared/numeric/points.ts';
import { labelled, points } from '../../../support/points.ts';
import { gridOf, noisyRings } from '../../numeric/svm/problems.ts';

const predict = (train, queries, C = 10, gamma = 1) => [...svm.predict(train, points(queries), [{ C, gamma }])[0]];

test.each([
  { rows: 12, columns: 2, classes: 3 },
  { rows: 400, columns: 2, classes: 2 },
  { rows: 300, columns: 7, classes: 5 },
  { rows: 40, columns: 3, classes: 3, copies: 150 },
])('agrees with LIBSVM on %o', async ({ copies = 0, ...shape }) => {
  const rows = allRows(shape.rows + copies).map((row) => (row < shape.rows ? row : (row * row) % shape.rows));
  const train = takeRows(noisyRings(shape), rows);
  const queries = noisyRings({ ...shape, rows: 300, seed: 2 });
  const grid = gridOf([0.001, 0.1, 1, 10, 100], [0.1, 1, 9]);
  const theirs = await libsvm.predict(
    train,
    queries,
    grid.map((cell) => ({ ...defaultsOf(libsvm.parameters), ...cell })),
  );
  const differing = svm
    .predict(train, queries, grid)
    .map((ours, cell) => ours.filter((label, row) => label !== theirs[cell][row]).length);
  // Both stop near the optimum, so a row on the boundary may fall either way.
  expect(Math.max(...differing)).toBeLessThanOrEqual(2);
});

test('the order of the grid, and cells given twice, change nothing', () => {
  const train = noisyRings({ rows: 200, columns: 3, classes: 3 });
  const grid = [...gridOf([0.1, 10, 100], [1, 5]), { C: 3, gamma: 2 }];
  const expected = svm.predict(train, train, grid);
  const order = [4, 6, 0, 2, 4, 5, 1, 3];
  const reordered = order.map((cell) => grid[cell]);
  expect(svm.predict(train, train, reordered)).toEqual(order.map((cell) => expected[cell]));
  expect(new Set(expected.map(String)).size).toBe(grid.length);
});

test('two rows split the line in the middle, however far a query is', () => {
  expect(predict(labelled([0, 1], 'AC'), [-20, 0.49, 0.51, 20])).toEqual([0, 0, 2, 2]);
});

test('among equal rows the commonest class wins', () => {
  expect(predict(labelled([1, 1, 1, 1, 1], 'ABBBC'), [0, 1], 100_000)).toEqual([1, 1]);
  expect(predict(labelled([0, 0, 0, 1, 1, 1], 'ABBAAB'), [0, 1], 100_000)).toEqual([1, 0]);
});

test('an offset or an outlier costs no precision', () => {
  expect(predict(labelled([1e12, 1e12 + 1], 'AB'), [1e12 + 0.4, 1e12 + 0.6])).toEqual([0, 1]);
  expect(predict(labelled([1e200, 0, 0.1, 1, 1.1], 'AAABB'), [0.3, 0.8, 1e200])).toEqual([0, 1, 0]);
});
