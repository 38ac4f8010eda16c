import { describe, expect, it } from 'vitest';
import { resolved } from '../../support/studies.ts';

async function keysOf(changes) {
  const { layout } = await resolved(changes);
  return layout
    .addresses()
    .flatMap((address) =>
      layout.stepsAt(address).map((step) => `${layout.groupOf(address)} ${layout.steps[step].field}`),
    );
}

const original = await keysOf({});
const shared = async (changes) => (await keysOf(changes)).filter((key) => original.includes(key)).length;

describe('result keys', () => {
  it.each([
    { name: 'other', analysis: { metric: 'kappa' } },
    { datasets: [{ path: 'builtin:iris', name: 'flowers' }] },
    { selectors: [{ method: 'random', keep: 0.3, label: 'r' }, { method: 'enn', k: 3 }, 'none'] },
    { classifiers: [{ method: 'knn', k: { from: 1, to: 5, step: 4 } }, 'naive-bayes', '1nn'] },
    { repeats: 2 },
  ])('all stay under %j', async (changes) => expect(await shared(changes)).toBe(original.length));

  it.each([
    { seed: 2 },
    { folds: 4 },
    { preprocess: 'whole-dataset' },
    { datasets: [{ path: 'builtin:iris', ignore: [1] }] },
  ])('all change under %j', async (changes) => expect(await shared(changes)).toBe(0));

  it('change for a tuned classifier alone with the tuning mode or its grid', async () => {
    expect(await shared({ tuning: 'best-of-grid' })).toBe((original.length * 2) / 3);
    expect(await shared({ classifiers: ['naive-bayes', { method: 'knn', k: [1, 7] }] })).toBe(
      (original.length * 2) / 3,
    );
  });

  it('of a matched control follow the selector that it matches', async () => {
    const controlKeys = async (k) =>
      (
        await keysOf({
          selectors: [
            { method: 'random', match: 'enn' },
            { method: 'enn', k },
          ],
        })
      )[0];
    expect(await controlKeys(3)).not.toBe(await controlKeys(5));
  });

  it('are those of earlier builds, so that stored results are found again', () => {
    expect(original[1]).toMatchInlineSnapshot(`"34268871815592d9a3f3c6be471b6eb5 4ab9087778244641.a5706c84f1be8f0e"`);
  });
});
