import { expect, it } from 'vitest';
import { curveId } from '../../../shared/study/variants.ts';
import { dataFolder } from '../../support/data-files.ts';
import { resolved } from '../../support/studies.ts';

const { write } = dataFolder();

/** Each patient has one class. */
function patients(count) {
  const lines = Array.from(
    { length: 8 * count },
    (_, row) => `${(row * 37) % 101},p${row % count},${'ab'[(row % count) % 2]}`,
  );
  return [{ path: write(`patients${count}.csv`, `x,patient,class\n${lines.join('\n')}\n`), groupColumn: 'patient' }];
}

it('refuses an auc that most folds lack, and tuning by one that the inner folds lack', async () => {
  const auc = { analysis: { metric: 'auc' } };
  await expect(resolved({ ...auc, datasets: patients(11), folds: 10, classifiers: ['1nn'] })).rejects.toThrow(
    /only [01] of 10 folds/,
  );
  await expect(resolved({ ...auc, datasets: patients(6) })).rejects.toThrow('nothing can be tuned by auc');
  expect((await resolved({ ...auc, datasets: patients(6), classifiers: ['1nn'] })).manifest.datasets).toHaveLength(1);
});

it('chains that differ in an earlier budget are different curves', async () => {
  const chain = [
    { method: 'random', keep: [0.3, 0.9] },
    { method: 'k-center', keep: [0.1, 0.2] },
  ];
  const { selectors } = (await resolved({ selectors: [{ chain }] })).manifest;
  expect(new Set(selectors.map((spec) => curveId(spec, 'last'))).size).toBe(2);
});
