import { expect, test } from 'vitest';
import {
  defineClassifier,
  runClassifier,
  runClassifierWithScores,
} from '../../../../shared/methods/classifiers/classifier.ts';
import { outOfFoldScores } from '../../../../shared/methods/classifiers/out-of-fold.ts';
import { argMax, classSizes } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';

const random = randomStream({ seed: 1 }, 'classifier');
const labelled = (y, classCount) => ({
  rows: y.length,
  columns: 1,
  x: Float64Array.from(y.keys()),
  y: Int32Array.from(y),
  classCount,
});
const problemOf = (train, unselected = train) => ({ train, unselected, test: labelled([0, 0], 1) });

/** Scores each class by its share of the training rows. Like XGBoost, it refuses a gap in the class numbers. */
const prior = defineClassifier({
  name: 'prior',
  scores: 'probabilities',
  predict(train, queries, grid, _random, scores) {
    const sizes = classSizes(train.y, train.classCount);
    if (sizes.includes(0)) throw new Error('a gap in the class numbers');
    scores?.[0].set(scores[0].map((_, at) => sizes[at % sizes.length] / train.rows));
    return grid.map(() => new Int32Array(queries.rows).fill(argMax(sizes)));
  },
});

test('a classifier sees classes numbered without a gap, and its answers get their numbers back', async () => {
  const problem = problemOf(labelled([3, 1, 3, 3], 5));
  expect(await runClassifier(prior, problem, [{}], random)).toEqual([Int32Array.of(3, 3)]);
  expect(await runClassifierWithScores(prior, problem, [{}], random)).toEqual({
    predictions: [Int32Array.of(3, 3)],
    scores: [Float64Array.of(0, 0.25, 0, 0.75, 0, 0, 0.25, 0, 0.75, 0)],
  });
});

test('a class that training lacks has the lowest decision value', async () => {
  const classifier = { ...prior, scores: 'decision values' };
  const { scores } = await runClassifierWithScores(classifier, problemOf(labelled([0, 2], 3)), [{}], random);
  expect([...scores[0].subarray(0, 3)]).toEqual([0.5, -Infinity, 0.5]);
});

test('the only class, or with no rows the former majority, is certain', async () => {
  for (const problem of [problemOf(labelled([1], 2)), problemOf(labelled([], 2), labelled([1, 0, 1], 2))]) {
    expect(await runClassifierWithScores(prior, problem, [{}], random)).toEqual({
      predictions: [Int32Array.of(1, 1)],
      scores: [Float64Array.of(0, 1, 0, 1)],
    });
  }
});

test('scores are refused by a classifier that declares none', async () => {
  const asked = runClassifierWithScores({ ...prior, scores: undefined }, problemOf(labelled([0, 1], 2)), [{}], random);
  await expect(asked).rejects.toThrow('prior gives no class scores');
});

test('out-of-fold scores come from the other folds alone', async () => {
  const points = labelled([0, 1, 0, 2, 0, 1], 3);
  const { predictions, scores } = await outOfFoldScores(
    prior,
    points,
    { count: 2, foldOf: Int32Array.of(0, 1, 0, 0, 0, 1) },
    [{}],
    random,
  );
  const [inFirst, inSecond] = [
    [0, 1, 0],
    [0.75, 0, 0.25],
  ];
  expect([...predictions[0]]).toEqual([1, 0, 1, 1, 1, 0]);
  expect([...scores[0]]).toEqual([inFirst, inSecond, inFirst, inFirst, inFirst, inSecond].flat());
});

test('a row with nothing before it in time has no out-of-fold score', async () => {
  const folds = { count: 2, foldOf: Int32Array.of(0, 0, 1), forward: true };
  const { predictions, scores } = await outOfFoldScores(prior, labelled([0, 1, 1], 2), folds, [{}], random);
  expect([...predictions[0]]).toEqual([-1, -1, 0]);
  expect([...scores[0]]).toEqual([NaN, NaN, NaN, NaN, 0.5, 0.5]);
});
