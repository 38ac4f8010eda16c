import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { libsvm } from '../../../../shared/methods/classifiers/libsvm.ts';
import { mlKnn } from '../../../../shared/methods/classifiers/ml-knn.ts';
import { mlRandomForest } from '../../../../shared/methods/classifiers/ml-random-forest.ts';
import { defaultsOf } from '../../../../shared/methods/parameters.ts';
import { argMax } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { labelled, points } from '../../../support/points.ts';

async function predict(classifier, train, queries, ...cells) {
  const grid = cells.map((cell) => ({ ...defaultsOf(classifier.parameters), ...cell }));
  const predictions = await classifier.predict(train, points(queries), grid, randomStream({ seed: 1 }, 'classifier'));
  return predictions.map((predicted) => [...predicted]);
}

const random = randomStream({ seed: 1 }, 'data');
const scatter = (count) => Array.from({ length: count }, () => [random.uniform(), random.uniform(), random.uniform()]);
const rows = scatter(60);
const noise = labelled(
  rows,
  rows.map(() => random.below(3)),
);

test('loading LIBSVM prints nothing and leaves no listener', () => {
  const script = `
    const { loadLibsvm } = await import('./shared/classifier-packages.ts');
    const { warn } = console;
    await loadLibsvm();
    console.log(process.listenerCount('unhandledRejection'), console.warn === warn);`;
  const options = { encoding: 'utf8', env: { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined } };
  const run = spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script], options);
  expect([run.stdout, run.stderr]).toEqual(['0 true\n', '']);
});

test('libsvm solves exclusive or with the curved kernels only', async () => {
  const corners = [
    [0, 0],
    [1, 1],
    [0, 1],
    [1, 0],
  ];
  const cells = ['rbf', 'polynomial', 'linear'].map((kernel) => ({ kernel, C: 100, coef0: 1 }));
  const [rbf, polynomial, linear] = await predict(libsvm, labelled(corners, 'AACC'), corners, ...cells);
  expect(rbf).toEqual([0, 0, 2, 2]);
  expect(polynomial).toEqual([0, 0, 2, 2]);
  expect(linear).not.toEqual([0, 0, 2, 2]);
});

test.each([
  ['euclidean', (gaps) => Math.hypot(...gaps)],
  ['manhattan', (gaps) => gaps.reduce((sum, gap) => sum + gap)],
  ['chebyshev', (gaps) => Math.max(...gaps)],
])('ml-knn finds the nearest row under %s distance', async (distance, norm) => {
  const queries = scatter(200);
  const nearest = (query) => argMax(rows.map((row) => -norm(row.map((value, at) => Math.abs(value - query[at])))));
  expect(await predict(mlKnn, noise, queries, { k: 1, distance })).toEqual([
    queries.map((query) => noise.y[nearest(query)]),
  ]);
});

test('ml-knn gives a tie to the lowest class when k is above the row count', async () => {
  expect(await predict(mlKnn, labelled([0, 1], 'AB'), [0.1], { k: 5 })).toEqual([[0]]);
});

test('a smaller ml-random-forest is the same alone and beside a larger one', async () => {
  const queries = scatter(40);
  const [small, large] = await predict(mlRandomForest, noise, queries, { trees: 2 }, { trees: 9 });
  expect(await predict(mlRandomForest, noise, queries, { trees: 2 })).toEqual([small]);
  expect(large).not.toEqual(small);
});

test('libsvm refuses a polynomial kernel that would overflow', async () => {
  await expect(predict(libsvm, noise, rows, { kernel: 'polynomial', degree: 30, gamma: 100 })).rejects.toThrow(
    /overflows/,
  );
});
