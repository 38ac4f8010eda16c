import fc from 'fast-check';
import MlKnn from 'ml-knn';
import { expect, it } from 'vitest';
import { knn, oneNn } from '../../../../shared/methods/classifiers/knn.ts';
import { squaredDistance } from '../../../../shared/numeric/neighbours/distance.ts';
import { allRows, argMax, classSizes } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { awkwardPoints } from '../../../support/awkward-points.ts';
import { labelled, points } from '../../../support/points.ts';

const gridOf = (ks) => ks.map((k) => ({ k }));

it('gives tied distances to the lower row and tied votes to the lower class, for a grid in any order', () => {
  const ks = [4, 1, 40, 2, 7];
  const property = fc.property(awkwardPoints({ maxRows: 300 }), (recipe) => {
    const [train, test] = [recipe.make(), recipe.make(12)];
    const vote = (row, k) => {
      const distances = Array.from(train.y, (_, other) => squaredDistance(test, row, train, other));
      const nearest = [...distances.keys()].sort((a, b) => distances[a] - distances[b] || 0).slice(0, k);
      return argMax(
        classSizes(
          Int32Array.from(nearest, (other) => train.y[other]),
          train.classCount,
        ),
      );
    };
    const expected = ks.map((k) => allRows(test.rows).map((row) => vote(row, k)));
    expect(knn.predict(train, test, gridOf(ks))).toEqual(expected);
    expect(oneNn.predict(train, test, [{}])).toEqual([expected[1]]);
  });
  fc.assert(property, { seed: 1, numRuns: 60, endOnFailure: true });
});

it.each([2, 20])('agrees with ml-knn where nothing ties (%i columns)', (columns) => {
  const random = randomStream({ seed: 1 }, 'data');
  const draw = (rows) => Array.from({ length: rows }, () => Array.from({ length: columns }, random.uniform));
  const [rows, queries] = [draw(400), draw(60)];
  const classes = rows.map((row) => Number(row[0] + random.uniform() > 1));
  const ks = [1, 3, 9, 25];
  const predictions = knn.predict(labelled(rows, classes), points(queries), gridOf(ks));
  expect(predictions.map((cell) => [...cell])).toEqual(ks.map((k) => new MlKnn(rows, classes, { k }).predict(queries)));
});

it('lets all rows vote when k is above the row count', () => {
  const predictions = knn.predict(labelled([0, 1], 'AB'), points([0.1]), gridOf([5, 1e12]));
  expect(predictions).toEqual([Int32Array.of(0), Int32Array.of(0)]);
});
