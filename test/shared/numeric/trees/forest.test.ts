import { describe, expect, it } from 'vitest';
import { allRows, argMax, takeRows } from '../../../../shared/numeric/points.ts';
import { forestPredictions } from '../../../../shared/numeric/trees/forest.ts';
import { awkwardPoints } from '../../../support/awkward-points.ts';
import { labelled, points } from '../../../support/points.ts';
import { plainTree, plainVotes } from './plain-forest.ts';
import { forAll, problems, stream } from './problems.ts';

function plainForest(train, count, seed) {
  const random = stream(seed);
  return Array.from({ length: count }, () => plainTree(train, random.seed()));
}

describe('the random forest', () => {
  it.each([
    ['mixed columns', problems(1500)],
    [
      'awkward values',
      awkwardPoints({ maxRows: 400 }).map(({ make, seed }) => ({ train: make(), test: make(99), seed })),
    ],
  ])('finds the splits that scoring every threshold finds, on %s', (_, cases) => {
    forAll(cases, 120, ({ train, test, seed }) => {
      const [tree] = plainForest(train, 1, seed);
      const expected = allRows(test.rows).map((row) => tree.predict(test, row));
      expect(forestPredictions(train, test, [1], stream(seed))).toEqual([expected]);
    });
  });

  it('votes as the first trees of a fully grown forest do, although it stops early', () => {
    forAll(problems(60), 60, ({ train, test, seed }) => {
      const counts = [16, 2, 11, 7, 11];
      const trees = plainForest(train, 16, seed);
      const expected = counts.map((count) =>
        allRows(test.rows).map((row) => argMax(plainVotes(trees.slice(0, count), test, row, train.classCount))),
      );
      expect(forestPredictions(train, test, counts, stream(seed))).toEqual(expected);
      const scores = counts.map(() => new Float64Array(test.rows * train.classCount));
      expect(forestPredictions(train, test, counts, stream(seed), scores)).toEqual(expected);
      const shares = (count) => (row) =>
        plainVotes(trees.slice(0, count), test, row, train.classCount).map((votes) => votes / count);
      expect(scores).toEqual(counts.map((count) => Float64Array.from([...allRows(test.rows)].flatMap(shares(count)))));
    });
  });

  it('gives a row the same class whatever the other test rows and tree counts', () => {
    forAll(problems(300), 40, ({ train, test, seed }) => {
      const [together] = forestPredictions(train, test, [10, 30], stream(seed));
      const row = seed % test.rows;
      expect(forestPredictions(train, takeRows(test, [row]), [10], stream(seed))[0][0]).toBe(together[row]);
    });
  });

  it('separates neighbouring doubles', () => {
    const values = [1 + Number.EPSILON, 1 + 2 * Number.EPSILON];
    const train = labelled(Array(20).fill(values).flat(), 'AB'.repeat(20));
    expect([...forestPredictions(train, points(values), [5], stream(1))[0]]).toEqual([0, 1]);
  });

  it('refuses a problem that its memory cannot hold', () => {
    const train = { ...labelled([0, 1], 'AB'), rows: 1e6, columns: 1000 };
    expect(() => forestPredictions(train, points([0]), [1], stream(1))).toThrow(/more than 2 GB/);
  });
});
