import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stratifiedFolds } from '../../../shared/data/fold-rules.ts';
import { splitAt } from '../../../shared/data/folds.ts';
import { classSizes } from '../../../shared/numeric/points.ts';
import { randomStream } from '../../../shared/numeric/random.ts';

const foldsOf = (labels, folds, seed = 1) =>
  stratifiedFolds(Int32Array.from(labels), 5, folds, randomStream({ seed }, 'folds'));
const spread = (sizes) => Math.max(...sizes) - Math.min(...sizes);

describe('stratified folds', () => {
  it('are even for 3 classes of 4 rows, and for classes with fewer rows than folds', () => {
    expect([...classSizes(foldsOf([0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2], 3), 3)]).toEqual([4, 4, 4]);
    expect([...classSizes(foldsOf([0, 0, 1, 1, 2, 2], 3), 3)]).toEqual([2, 2, 2]);
  });

  it('differ by one row at most, in all and in each class', () => {
    const property = fc.property(
      fc.array(fc.nat(4), { maxLength: 80 }),
      fc.integer({ min: 2, max: 12 }),
      (labels, folds) => {
        const foldOf = foldsOf(labels, folds);
        const parts = [foldOf, ...[0, 1, 2, 3, 4].map((label) => foldOf.filter((_, row) => labels[row] === label))];
        for (const part of parts) expect(spread(classSizes(part, folds))).toBeLessThanOrEqual(1);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('follow the seed, and split all rows into shuffled training rows and test rows', () => {
    const labels = new Array(40).fill(0);
    expect(foldsOf(labels, 4, 1)).toEqual(foldsOf(labels, 4, 1));
    expect(foldsOf(labels, 4, 1)).not.toEqual(foldsOf(labels, 4, 2));
    const { train, test } = splitAt({ foldOf: foldsOf(labels, 4) }, 2, randomStream({ seed: 1 }, 'shuffle'));
    expect([...train, ...test].sort((a, b) => a - b)).toEqual([...labels.keys()]);
    expect(test).toHaveLength(10);
    expect(train).not.toEqual(train.toSorted());
  });
});
