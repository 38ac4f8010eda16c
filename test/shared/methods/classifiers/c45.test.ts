import { describe, expect, it } from 'vitest';
import { c45 } from '../../../../shared/methods/classifiers/c45.ts';
import { pessimisticEstimate, pruneC45 } from '../../../../shared/numeric/trees/c45-pruning.ts';
import { labelled, points } from '../../../support/points.ts';
import { c45Cases } from './c45-cases.ts';
import j48 from './fixtures/j48.json' with { type: 'json' };

const DEFAULTS = { confidence: 0.25, minLeafRows: 2 };

async function predict(train, test, params = {}) {
  const [predicted] = await c45.predict(train, test, [{ ...DEFAULTS, ...params }]);
  return predicted.join('');
}

describe('c4.5', () => {
  it("predicts what Weka's J48 predicts", async () => {
    expect(await Promise.all(c45Cases.map(({ train, test }) => predict(train, test)))).toEqual(j48);
  });

  it('cuts at a training value, and leaves enough rows on each side', async () => {
    const train = labelled([0, 1, 2, 10, 11, 12], 'AAABBB');
    expect(await predict(train, points([2, 2.5, 10]))).toBe('011');
    expect(await predict(train, points([2, 2.5, 10]), { minLeafRows: 4 })).toBe('000');
  });

  it('prunes more at a lower confidence', async () => {
    const { train } = c45Cases.at(-1);
    const hits = async (confidence) =>
      [...(await predict(train, train, { confidence }))].filter((label, row) => +label === train.y[row]).length;
    expect(await hits(0.01)).toBeLessThan(await hits(0.25));
    expect(await hits(0.25)).toBeLessThan(await hits(0.5));
  });

  it('prunes a tree that is deeper than the call stack', async () => {
    const rows = [...Array(15_000).keys()];
    const train = labelled(rows, 'AB'.repeat(rows.length / 2));
    const node = (split) => ({ split, sizes: new Int32Array(2), errors: 0 });
    const root = rows
      .slice(1)
      .reduce((left, row) => node({ column: 0, threshold: row - 1, left, right: node() }), node());
    pruneC45(root, train, await pessimisticEstimate(0.25));
    expect([...root.sizes]).toEqual([7500, 7500]);
  });
});
