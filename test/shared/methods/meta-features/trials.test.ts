import { expect, test } from 'vitest';
import { loadDataset } from '../../../../coordinator/datasets/load.ts';
import { runTrials, trials } from '../../../../shared/methods/meta-features/trials.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';

const tableOf = (labels, attribute) => ({
  rows: labels.length,
  attributes: [attribute],
  className: 'c',
  classes: ['a', 'b'],
  labels,
});

test('symbols that say nothing of the class score as chance, though encoding all rows would give the class away', async () => {
  const random = randomStream({ seed: 1 }, 'data');
  const labels = Int32Array.from({ length: 600 }, () => random.below(2));
  const symbols = Array.from({ length: 400 }, (_, symbol) => `s${symbol}`);
  const values = labels.map((_, row) => row % symbols.length);
  const { testedRows, sampledSvmOnSample, ...accuracies } = await runTrials(
    tableOf(labels, { kind: 'nominal', name: 's', symbols, values }),
    1,
  );
  expect(testedRows).toBe(600);
  for (const accuracy of Object.values(accuracies)) expect(accuracy).toBeLessThan(0.58);
});

test('a large file that is sorted by class is tested on both classes', async () => {
  const labels = Int32Array.from({ length: 20_000 }, (_, row) => Number(row >= 14_000));
  const found = await runTrials(tableOf(labels, { kind: 'numeric', name: 'x', values: new Float64Array(20_000) }), 1);
  expect(found).toMatchObject({ testedRows: 2_000, forest: 0.7 });
});

test('a change in the values comes with a new version', async () => {
  const { table } = await loadDataset('generated:tic-tac-toe');
  expect({ version: trials.version, ...(await trials.measure(table, 1)) }).toMatchInlineSnapshot(`
    {
      "boosting": 0.9834782608695652,
      "forest": 0.9721739130434782,
      "knn": 0.9034782608695652,
      "naiveBayes": 0.66,
      "sampledKnn": 0.9034782608695652,
      "sampledSvm": 0.9373913043478261,
      "sampledSvmOnSample": 0.9978251413658112,
      "testedRows": 958,
      "version": "2 (knn 1, random-forest 1, boosting 1, naive-bayes 1, svm 1)",
    }
  `);
});
