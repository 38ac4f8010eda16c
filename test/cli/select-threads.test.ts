import { describe, expect, it } from 'vitest';
import { datasetFrom, select } from '../../api/index.ts';
import { randomStream } from '../../shared/numeric/random.ts';

/** Large enough for threads. Only the first `varying` columns vary, and their few values make many ties. */
function dataset(rows, columns, varying) {
  const random = randomStream({ seed: 1 }, 'data');
  const X = Array.from({ length: rows }, () =>
    Array.from({ length: columns }, (_, column) => (column < varying ? random.below(40) : 0)),
  );
  return datasetFrom(
    X,
    X.map((row) => (row[0] + random.below(20) > 30 ? 'a' : 'b')),
  );
}

describe('select keeps the same rows on any number of threads', () => {
  const narrow = dataset(12_500, 40, 3);
  it.each([
    ['in a shared tree', narrow, 'enn'],
    ['in a scan of all pairs', dataset(10_000, 100, 100), 'tomek'],
    ['in parts', narrow, { parts: { method: 'k-means', keep: 0.01 }, size: 2_000 }],
  ])('%s', async (_, data, selector) => {
    const alone = await select(data, selector, { threads: 1 });
    expect(alone.compression).toBeGreaterThan(0.01);
    expect(JSON.stringify(await select(data, selector, { threads: 2 }))).toBe(JSON.stringify(alone));
  });
});
