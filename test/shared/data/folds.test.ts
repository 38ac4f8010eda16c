import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stratifiedFolds } from '../../../shared/data/fold-rules.ts';
import { innerSplits, mostFolds, rowsAt, splitAt, studyFolds } from '../../../shared/data/folds.ts';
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

describe('outer and inner folds', () => {
  const rowsOf = fc.array(fc.record({ label: fc.nat(2), group: fc.nat(15), time: fc.nat(12) }), {
    minLength: 1,
    maxLength: 60,
  });
  const tableOf = (rows, { hasGroups, hasTimes }) => ({
    rows: rows.length,
    classes: ['a', 'b', 'c'],
    labels: Int32Array.from(rows, ({ label }) => label),
    ...(hasGroups && { groups: Int32Array.from(rows, ({ group }) => group) }),
    ...(hasTimes && { times: Int32Array.from(rows, ({ time }) => time) }),
  });

  it.each([{ hasGroups: true }, { hasTimes: true }, { hasGroups: true, hasTimes: true }])(
    'never part a group, never train on the present or future, and are never empty: %o',
    (kind) => {
      const property = fc.property(rowsOf, fc.integer({ min: 2, max: 8 }), (rows, wanted) => {
        const table = tableOf(rows, kind);
        const folds = studyFolds(table, wanted, 1, 0);
        expect(folds.count).toBe(Math.min(wanted, mostFolds(table, table.rows)));
        for (let fold = 0; fold < folds.count; fold++) {
          const outer = rowsAt(folds, fold);
          const inner = innerSplits(table, outer.train, { seed: 1, fold });
          for (const { train, test } of [outer, ...inner]) {
            const [trained, tested] = [train, test].map((part) => Array.from(part, (row) => rows[row]));
            expect(tested.length).toBeGreaterThan(0);
            const leaks = (a, b) => (kind.hasGroups && a.group === b.group) || (kind.hasTimes && a.time >= b.time);
            expect(trained.filter((a) => tested.some((b) => leaks(a, b)))).toEqual([]);
          }
          expect(
            inner.flatMap(({ train, test }) => [...train, ...test]).filter((row) => !outer.train.includes(row)),
          ).toEqual([]);
        }
      });
      fc.assert(property, { seed: 1 });
    },
  );

  it('differ between repeats, also where all groups differ in size', () => {
    const rows = [10, 11, 12, 13, 14, 15, 16, 17].flatMap((size) => new Array(size).fill({ label: 0, group: size }));
    const [first, second] = [0, 1].map((repeat) => studyFolds(tableOf(rows, { hasGroups: true }), 3, 1, repeat));
    expect(first.foldOf).not.toEqual(second.foldOf);
  });
});
