import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, expect, it } from 'vitest';
import { runStudy } from '../../api/index.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { sampleCsv, scoresIn } from '../support/studies.ts';

const folder = scratchFolder();
afterAll(folder.remove);
const at = (name) => join(folder.path, name);
const parse = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;
writeFileSync(at('data.csv'), sampleCsv(90, 1));

/** Each call of a plug-in prints its name, and the command's output counts them. */
writeFileSync(
  at('mine.mjs'),
  `export function half(X, y) { console.error('CALL half'); return [...y.keys()].filter((row) => X[row][0] < 0.6); }
   export function few(X, y) { console.error('CALL few'); return { X: X.slice(0, 9).map((row) => row.map((v) => v / 3)), y: y.slice(0, 9) }; }
   export function rank(X, y, params) { console.error('CALL rank', params.keep); return { scores: X.map((row) => row[0]) }; }`,
);

async function run(out, study) {
  writeFileSync(at('study.json'), JSON.stringify({ datasets: ['data.csv'], folds: 3, ...study }));
  const { status, stderr } = await runCli(['run', at('study.json'), '--out', at(out), '--threads', '2']);
  expect(status, stderr).toBe(0);
  return stderr.match(/CALL .*/g) ?? [];
}

it('adding a classifier calls no plug-in again, and gives the scores of a fresh run', async () => {
  const half = { plugin: 'mine.mjs:half' };
  const selectors = [half, { plugin: 'mine.mjs:few' }, { bagging: half, rounds: 2 }, 'drop3', 'lvq1'];
  const tuned = { method: 'knn', k: [1, 3] };
  expect(await run('grown', { selectors, classifiers: ['1nn'] })).toHaveLength(3 * 4);
  expect(await run('grown', { selectors, classifiers: ['1nn', 'glm'] })).toEqual([]);
  // The inner folds are new, and are selected once.
  expect(await run('grown', { selectors, classifiers: ['1nn', 'glm', tuned] })).toHaveLength(3 * 4 * 5);
  const study = { selectors: [...selectors, { chain: [half, 'cnn'] }], classifiers: ['1nn', 'glm', tuned, 'svm'] };
  expect(await run('grown', study)).toEqual([]);
  await run('fresh', study);
  expect(scoresIn(at('grown'))).toBe(scoresIn(at('fresh')));
});

it('ten budgets of a ranking cost one ranking, also in a chain', async () => {
  const ranking = { plugin: 'mine.mjs:rank', keep: { from: 0.1, to: 1, step: 0.1 } };
  const calls = await run('budgets', { selectors: [ranking, { chain: ['enn', ranking] }], classifiers: ['1nn'] });
  expect(calls).toEqual(new Array(2 * 3).fill('CALL rank undefined'));
  const compressions = parse(scoresIn(at('budgets'))).map(({ compression }) => Number(compression).toFixed(2));
  expect(compressions.slice(0, 10).join(' ')).toBe('0.90 0.80 0.70 0.60 0.50 0.40 0.30 0.20 0.10 0.00');
});

it('a tuned selector has, in each fold, the score and the rows of the candidate that it names', async () => {
  const selectors = [
    { method: 'drop3', k: { tune: [1, 5, 9] }, label: 'tuned' },
    { method: 'drop3', k: [1, 5, 9] },
  ];
  const study = { datasets: [at('data.csv')], folds: 5, selectors, classifiers: ['1nn', { method: 'knn', k: [3, 9] }] };
  await runStudy(study, { out: at('tuned'), threads: 1 });
  const folds = parse(readFileSync(at('tuned/folds.csv'), 'utf8'));
  const exported = parse((await runCli(['export', at('tuned'), 'selections'])).stdout);
  const rowsOf = (selector, fold, classifier) =>
    exported
      .filter((line) => line.selector === selector && line.fold === fold && line.classifier === classifier)
      .map(({ row }) => row);
  const tuned = folds.filter(({ selector }) => selector === 'tuned');
  expect(new Set(tuned.map(({ parameters }) => parameters.split(' ')[0])).size).toBeGreaterThan(1);
  for (const { parameters, fold, classifier, accuracy, compression } of tuned) {
    const [, k, cell = ''] = /^drop3\.k=(\d)(?: (.*))?$/.exec(parameters);
    const selector = `drop3(k=${k})`;
    expect(folds).toContainEqual(
      expect.objectContaining({ selector, fold, classifier, accuracy, compression, parameters: cell }),
    );
    expect(rowsOf('tuned', fold, classifier)).toEqual(rowsOf(selector, fold, ''));
    expect(rowsOf('tuned', fold, classifier)).toHaveLength(Math.round(72 * (1 - compression)));
  }
});

it('export numbers rows as the file does, and needs no data', async () => {
  const lines = sampleCsv(30, 2).split('\n');
  lines.splice(4, 0, '1,1,red,');
  writeFileSync(at('gap.csv'), lines.join('\n'));
  const datasets = [{ path: 'gap.csv', dropUnlabelled: true }];
  await run('gap', { datasets, selectors: ['none', 'k-means'], classifiers: ['1nn'] });
  const folds = parse((await runCli(['folds', at('gap.csv'), '--folds', '3', '--drop-unlabelled'])).stdout);
  rmSync(at('gap.csv'));
  const { stdout, stderr, status } = await runCli(['export', at('gap'), 'selections']);
  const expected = ['0', '1', '2'].flatMap((fold) =>
    folds.filter((line) => line.fold !== fold).map(({ row }) => `gap,0,${fold},none,${row}\n`),
  );
  expect([status, stdout]).toEqual([0, `dataset,repeat,fold,selector,row\n${expected.join('')}`]);
  expect(stdout).not.toMatch(/,3$/m);
  expect(stderr).toMatch(/prototypes have no row numbers: "k-means"/);
});
