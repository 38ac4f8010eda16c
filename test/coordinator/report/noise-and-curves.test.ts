import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { analyse } from '../../../coordinator/analysis/analyse.ts';
import { paybacks } from '../../../coordinator/analysis/payback.ts';
import { scoreRun } from '../../../coordinator/analysis/scores.ts';
import { mayWrite } from '../../../coordinator/report/output-names.ts';
import { mean } from '../../../coordinator/statistics/sums.ts';
import { runCli, scratchFolder } from '../../support/cli.ts';
import { syntheticRun } from '../../support/synthetic-run.ts';

const scratch = scratchFolder();
afterAll(scratch.remove);

describe('a study with noise, budgets, a tuned selector and AUC', () => {
  const out = join(scratch.path, 'out');
  const read = (path) => readFileSync(join(out, path), 'utf8');
  const rowsOf = (path, wanted) =>
    Papa.parse(read(path), { header: true, dynamicTyping: true }).data.filter((row) =>
      Object.entries(wanted).every(([column, value]) => row[column] === value),
    );
  const meanOf = (column, wanted) => mean(rowsOf('scores.csv', wanted).map((row) => row[column]));
  let stdout = '';
  beforeAll(async () => {
    const study = {
      datasets: ['builtin:iris', 'generated:monks-3'],
      selectors: [
        'none',
        { method: 'enn', k: { tune: [1, 9] }, label: 'enn' },
        ...['random', 'k-center'].map((method) => ({ method, keep: [0.2, 0.5] })),
      ],
      classifiers: ['1nn', 'naive-bayes'],
      folds: 3,
      noise: [0, 0.3],
      analysis: { metric: 'auc' },
    };
    writeFileSync(join(scratch.path, 'study.json'), JSON.stringify(study));
    ({ stdout } = await runCli(['run', join(scratch.path, 'study.json'), '--out', out, '--threads', '1']));
  });

  test.each([0, 0.3])('ranks level %d by itself, and plots the same means', (noise) => {
    const expected = meanOf('auc', { noise, selector: 'enn', classifier: '1nn' });
    expect(rowsOf('ranks.csv', { noise, selector: 'enn', measure: '1nn' })).toMatchObject([
      { mean: expect.closeTo(expected, 12) },
    ]);
    expect(rowsOf('pairs.csv', { noise, measure: '1nn' }).map(({ datasets }) => datasets)).toEqual(Array(15).fill(2));
    expect(read('figures/noise-1nn.svg')).toContain(
      `enn\nLabel noise (%): ${100 * noise}\nMean AUC (%): ${Number((100 * expected).toPrecision(4))}<`,
    );
  });

  test('gives the precision and recall of removing the changed rows', () => {
    const shares = ['noise-precision', 'noise-recall'].map((column) => meanOf(column, { noise: 0.3, selector: 'enn' }));
    const ending = `${shares.map((share) => (100 * share).toFixed(2)).join(' | ')} |`;
    for (const table of ['noise-30-ranks', 'noise-all-classifiers'])
      expect(read(`tables/${table}.md`).match(/^\| enn .*/m)[0]).toContain(ending);
  });

  test("sets a tuned selector's score beside what it kept for that classifier", () => {
    for (const { name, noise, tradeOffs } of JSON.parse(read('analysis.json')).measures.filter(
      ({ kind }) => kind === 'classifier',
    ))
      expect(tradeOffs[1].compression).toBeCloseTo(
        meanOf('compression', { noise, selector: 'enn', classifier: name }),
        12,
      );
  });

  test('says which level each table and figure is of, and what was done', () => {
    for (const text of [stdout, read('tables/noise-30-curves-1nn.tex'), read('figures/noise-30-curves-1nn.svg')])
      expect(text).toMatch(/With 30\\?% label noise/);
    expect(read('report.html')).toMatch(
      /on 2 datasets.*Label noise of 0% and 30%.*Test labels stayed clean.*enn\.k of enn on inner splits.*AUC of each class against the rest/,
    );
  });

  test('knows the name of every output before it runs', () => {
    const outputs = read('outputs.sha256').match(/(?<= {2}).+/g);
    const isForeseen = mayWrite(JSON.parse(read('store/manifest.json')));
    expect(outputs.filter((path) => !isForeseen(path))).toEqual([]);
  });
});

describe("a method's budgets", () => {
  async function curvesOf(methods, heightOf) {
    const specs = Object.entries(methods).flatMap(([method, budgets]) =>
      budgets.map((keep) => ({ label: `${method}(keep=${keep})`, method, params: { keep } })),
    );
    const run = syntheticRun({
      selectors: specs,
      analysis: { baseline: undefined },
      noise: 0,
      accuracy: ({ selector }) => heightOf(specs[selector].method, specs[selector].params.keep),
      compression: ({ selector }) => 1 - specs[selector].params.keep,
    });
    return analyse(await scoreRun(run)).measures[1].curves;
  }

  test('are one competitor, by the area under their curve, against random sampling', async () => {
    const heights = { random: { 0.1: 0.6, 0.2: 0.7, 0.5: 0.8 }, mine: { 0.1: 0.5, 0.2: 0.8, 0.5: 0.9 } };
    const { areas } = await curvesOf(
      { random: [0.1, 0.2, 0.5], mine: [0.5, 0.1, 0.2] },
      (method, keep) => heights[method][keep],
    );
    expect(areas.standings).toMatchObject([
      { name: 'random', mean: expect.closeTo((0.65 * 0.1 + 0.75 * 0.3) / 0.4, 12) },
      {
        name: 'mine',
        mean: expect.closeTo((0.65 * 0.1 + 0.85 * 0.3) / 0.4, 12),
        versusBaseline: { b: 'random', mark: '+' },
      },
    ]);
  });

  test('lead the report only where most selectors lie on curves', async () => {
    const methods = { random: [0.1, 0.5], mine: [0.1, 0.5] };
    const singles = { a: [0.3], b: [0.3], c: [0.3], d: [0.3] };
    const found = [await curvesOf(methods, () => 0.8), await curvesOf({ ...methods, ...singles }, () => 0.8)];
    expect(found.map(({ areMain }) => areMain)).toEqual([true, false]);
  });

  test('gain nothing from a finer or a wider grid', async () => {
    const { areas, leftOut } = await curvesOf(
      { random: [0.1, 0.5], mine: [0.1, 0.2, 0.5, 0.9], apart: [0.6, 0.7] },
      (_, keep) => Math.sqrt(keep),
    );
    expect(areas.standings[1].versusBaseline).toMatchObject({ difference: 0, ties: 8 });
    expect(leftOut).toMatchObject([{ name: 'apart', reason: 'shares too few budgets' }]);
  });
});

test('selection pays after as many fits as it takes to save its time', async () => {
  const ms = { timing: [0, 600, 600], score: [100, 40, 95] };
  const edit = (record, { selector }) => ({ ...record, ms: ms[record.kind]?.[selector] ?? 1 });
  expect(paybacks(await scoreRun(syntheticRun({ measureTime: true, edit })))).toEqual([
    { selector: 'enn', fits: [expect.closeTo(10, 9)] },
    { selector: 'cnn', fits: [Infinity] },
  ]);
});
