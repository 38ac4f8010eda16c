import { expect, test } from 'vitest';
import { scoreRun } from '../../../coordinator/analysis/scores.ts';
import { failure, scoreRecord, syntheticRun } from '../../support/synthetic-run.ts';

/** The one score of a run whose folds hold these records. */
async function scoreOf(records, protocol, analysis = {}) {
  const run = syntheticRun({
    datasets: 1,
    selectors: ['none'],
    classifiers: [{ label: 'knn', grid: [{ k: 1 }, { k: 3 }] }],
    protocol: { folds: 2, ...protocol },
    analysis,
    edit: (record, { fold }) => (record.kind === 'score' ? records[fold] : record),
  });
  return (await scoreRun(run)).datasets[0][0].scores[0];
}

/** One list of hits per cell, the same in both classes. */
const hits = (...cells) => cells.map((count) => [count, count]);

test('nested tuning follows the inner folds, even to the worse outer score', async () => {
  const records = [scoreRecord(10, hits(9, 5), hits(6, 7)), scoreRecord(10, hits(6, 10), hits(7, 7))];
  expect(await scoreOf(records, { tuning: 'nested' })).toMatchObject({ cells: [1, 0], folds: [0.5, 0.6], value: 0.55 });
});

test('best-of-grid takes one cell for all folds', async () => {
  const records = [scoreRecord(10, hits(9, 5)), scoreRecord(10, hits(5, 10))];
  expect(await scoreOf(records, { tuning: 'best-of-grid' })).toMatchObject({ cells: [1, 1], value: 0.75 });
});

test('a tie that rounding would break goes to the first cell', async () => {
  const records = [scoreRecord(10, hits(3, 1)), scoreRecord(10, hits(0, 2))];
  expect((await scoreOf(records, { tuning: 'best-of-grid' })).cells).toEqual([0, 0]);
});

test("the study's metric chooses the cell", async () => {
  const cells = [
    [10, 3],
    [6, 6],
  ];
  const records = [scoreRecord(10, cells, cells), scoreRecord(10, cells, cells)];
  for (const tuning of ['nested', 'best-of-grid']) {
    expect((await scoreOf(records, { tuning })).cells).toEqual([0, 0]);
    expect(await scoreOf(records, { tuning }, { metric: 'g-mean' })).toMatchObject({ cells: [1, 1], value: 0.6 });
  }
});

test('accuracy is a mean over folds, and other metrics pool each repeat', async () => {
  const records = [
    [1, [1, 1]],
    [9, [9, 0]],
    [5, [5, 5]],
    [5, [5, 5]],
  ].map(([rows, cell]) => scoreRecord(rows, [cell, cell]));
  const { metrics } = await scoreOf(records, { tuning: 'best-of-grid', repeats: 2 });
  expect(metrics.accuracy).toBe((1 + 0.5 + 1 + 1) / 4);
  expect(metrics['g-mean']).toBeCloseTo((Math.sqrt(0.1) + 1) / 2, 14);
});

test('one missing or failed fold leaves no number', async () => {
  const good = scoreRecord(10, hits(9, 9), hits(9, 9));
  expect(await scoreOf([good, undefined], {})).toEqual({ status: 'pending' });
  expect(await scoreOf([failure(), good], {})).toEqual({ status: 'failed' });
});
