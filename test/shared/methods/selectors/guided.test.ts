import { describe, expect, test } from 'vitest';
import { cutFolds } from '../../../../shared/data/folds.ts';
import { overlappingClasses } from '../../../../shared/methods/checks/cases.ts';
import { c45 } from '../../../../shared/methods/classifiers/c45.ts';
import { runClassifier } from '../../../../shared/methods/classifiers/classifier.ts';
import { oneNn } from '../../../../shared/methods/classifiers/knn.ts';
import { naiveBayes } from '../../../../shared/methods/classifiers/naive-bayes.ts';
import { svm } from '../../../../shared/methods/classifiers/svm.ts';
import { defaultsOf } from '../../../../shared/methods/parameters.ts';
import { guided } from '../../../../shared/methods/selectors/guided.ts';
import { drawByWeight, relevanceScales } from '../../../../shared/methods/selectors/guided-batches.ts';
import { randomSample } from '../../../../shared/methods/selectors/random.ts';
import { reducedSet, runSelector } from '../../../../shared/methods/selectors/selector.ts';
import { allRows, classSizes } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { PluginError } from '../../../../shared/plugin-error.ts';

const stream = (seed = 1) => randomStream({ seed }, 'selection');
const gridOf = ({ parameters }) => [defaultsOf(parameters)];

function select(train, classifier, params, { selector = guided, units = {}, shared } = {}) {
  const folds = (count, random) => cutFolds(train.y, train.classCount, units, count, random);
  return runSelector(selector, train, params, {
    random: stream(),
    guide: { classifier, grid: gridOf(classifier), folds },
    shared,
  });
}

/** A disc in a square. */
function disc(rows, seed) {
  const random = stream(seed);
  const x = Float64Array.from({ length: 2 * rows }, () => random.uniform());
  const y = allRows(rows).map((row) => Number(Math.hypot(x[2 * row] - 0.5, x[2 * row + 1] - 0.5) < 0.37));
  return { rows, columns: 2, x, y, classCount: 2 };
}

async function errorRate(classifier, train, selection) {
  const test = disc(2000, 99);
  const problem = { train: reducedSet(train, selection), unselected: train, test };
  const [labels] = await runClassifier(classifier, problem, gridOf(classifier), stream());
  return labels.filter((label, row) => label !== test.y[row]).length / test.rows;
}

describe('guided', () => {
  const train = disc(600, 2);

  test.each([
    ['probabilities', c45],
    ['decision values', { ...svm, parameters: { C: { default: 100 }, gamma: { default: 3 } } }],
    ['labels alone', { ...oneNn, scores: undefined }],
  ])('errs far less than a random sample, for a classifier that gives %s', async (_, classifier) => {
    const [own, chance] = await Promise.all(
      [guided, randomSample].map(async (selector) =>
        errorRate(classifier, train, await select(train, classifier, { keep: 0.1 }, { selector })),
      ),
    );
    expect(own).toBeLessThan(0.75 * chance);
  });

  test('constructs prototypes that beat its real rows, whatever was selected before', async () => {
    const params = { rows: 12, prototypes: true };
    const prototypes = await select(train, oneNn, params);
    expect(prototypes.rows).toBe(12);
    const real = await select(train, oneNn, { rows: 12 });
    expect(await errorRate(oneNn, train, prototypes)).toBeLessThan(await errorRate(oneNn, train, real));
    const copy = { ...train };
    await select(copy, naiveBayes, { ...params, rows: 20 });
    await select(copy, naiveBayes, params);
    expect(await select(copy, oneNn, params)).toEqual(prototypes);
  });

  test('cuts exact, nested budgets up to all rows, in any order, and keeps a class of one row', async () => {
    const points = { ...overlappingClasses(3000), classCount: 4 };
    points.y[7] = 3;
    const shared = {};
    const cuts = [];
    for (const rows of [3000, 1400, 90, 4]) cuts.push(await select(points, naiveBayes, { rows }, { shared }));
    expect(cuts.map((cut) => new Set(cut).size)).toEqual([3000, 1400, 90, 4]);
    expect(cuts[3].map((row) => points.y[row]).sort()).toEqual(allRows(4));
    expect([...cuts[1]]).toEqual(expect.arrayContaining([...cuts[2]]));
    expect(await select(points, naiveBayes, { rows: 90 })).toEqual(cuts[2]);
  });

  test('leaves out changed labels', async () => {
    const noisy = { ...train, y: train.y.map((label, row) => (row % 5 === 0 ? 1 - label : label)) };
    const kept = await select(noisy, c45, { keep: 0.3 });
    expect(kept.filter((row) => row % 5 === 0).length / kept.length).toBeLessThan(0.12);
  });

  test('takes rows that no fold tests at their word', async () => {
    const units = { groups: new Int32Array(train.rows) };
    expect(await errorRate(oneNn, train, await select(train, oneNn, { keep: 0.1 }, { units }))).toBeLessThan(0.07);
  });

  const failingBelow = (rows, kind) => ({
    ...oneNn,
    predict(points, ...rest) {
      if (points.rows < rows) throw new PluginError('too few rows', '', kind);
      return oneNn.predict(points, ...rest);
    },
  });

  test('serves a plug-in that refuses tiny sets', async () => {
    const kept = await select(train, failingBelow(20), { keep: 0.1 });
    expect(
      Math.min(
        ...classSizes(
          kept.map((row) => train.y[row]),
          2,
        ),
      ),
    ).toBeGreaterThan(15);
    expect(await errorRate(oneNn, train, kept)).toBeLessThan(0.07);
  });

  test.each([
    ['always fails', failingBelow(Infinity)],
    ['times out', failingBelow(20, 'timeout')],
  ])('does not hide a plug-in that %s', async (_, classifier) => {
    await expect(select(train, classifier, { rows: 10 })).rejects.toThrow('too few rows');
  });
});

test('rows are drawn in proportion to their weights', () => {
  const random = stream();
  const draws = allRows(4000).map(() => drawByWeight(allRows(3), Float64Array.of(1, 0, 3), 1, random)[0]);
  const [light, none] = classSizes(draws, 3);
  expect(none).toBe(0);
  expect(light / 4000).toBeCloseTo(0.25, 1);
});

test('relevance scales make a column count by its best split, not by its unit', () => {
  const x = Float64Array.of(0, 0, 5, 0, 0, 0, 5, 1, 1, 10, 5, 0, 1, 10, 5, 1);
  const scales = relevanceScales({ rows: 4, columns: 4, x, y: Int32Array.of(0, 0, 1, 1), classCount: 2 });
  expect([...scales]).toEqual([Math.SQRT2, Math.SQRT2 / 10, 0, 0].map((scale) => expect.closeTo(scale)));
});
