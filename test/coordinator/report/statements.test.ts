// What the page and the terminal state must be true of the run.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { writeOutputs } from '../../../coordinator/report/outputs.ts';
import { runCli, scratchFolder } from '../../support/cli.ts';
import { failure, scoreRecord, syntheticRun } from '../../support/synthetic-run.ts';

const scratch = scratchFolder();
afterAll(scratch.remove);
let folders = 0;

function pageText(folder) {
  return readFileSync(join(folder, 'report.html'), 'utf8')
    .replace(/<(style|script)>.*?<\/\1>|<[^>]*>/gs, ' ')
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, ' ');
}

async function reportOn(options, change = (_manifest) => {}) {
  const folder = join(scratch.path, String(folders++));
  const run = syntheticRun(options);
  change(run.manifest);
  const { text } = await writeOutputs(run, folder);
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  return { terminal: text.replace(/\s+/g, ' '), page: pageText(folder), read };
}
const levels =
  (...values) =>
  ({ selector }) =>
    values[selector];
const budget = (method, keep) => ({ label: `${method}(keep=${keep})`, method, params: { keep } });

describe('a selector that loses a class is named with it, and never advised', () => {
  test('when it empties the class', async () => {
    const [study, out] = [join(scratch.path, 'rare.json'), join(scratch.path, 'rare')];
    const datasets = [join(import.meta.dirname, 'fixtures/rare-class.csv')];
    writeFileSync(
      study,
      JSON.stringify({ datasets, selectors: ['none', 'enn', 'drop3'], classifiers: ['knn'], folds: 3 }),
    );
    const { stdout } = await runCli(['run', study, '--out', out, '--threads', '1']);
    expect(pageText(out)).not.toMatch(/take (drop3|enn)/);
    for (const text of [stdout.replace(/\s+/g, ' '), pageText(out)])
      expect(text).toContain('drop3 empties the class "fraud"');
  });

  test("when it costs much of the class's recall, at the same accuracy", async () => {
    const hits = [
      [800, 800],
      [1000, 600],
      [798, 798],
    ];
    const edit = (record, { selector }) => (record.kind === 'score' ? scoreRecord(1000, [hits[selector]]) : record);
    const { terminal, page } = await reportOn({ edit, compression: levels(0, 0.9, 0.5) });
    expect(page).toMatch(/take cnn:.* enn removes at least as much, but cuts the recall/);
    expect(terminal).toContain('enn cuts the recall of the class "b" of data0 from 80% to 60% with 1nn');
  });
});

describe('the methods paragraph says what was done', () => {
  const paragraph = async (options, change?) =>
    (await reportOn(options, change)).page.match(/We compared.*?The methods\./)[0];
  const each = (fields) => (manifest) => manifest.datasets.map((dataset) => Object.assign(dataset, fields));

  test('with nothing to tune', async () => {
    const text = await paragraph({});
    expect(text).not.toMatch(/nested|inner/);
    expect(text).toMatch(/No hyperparameter was tuned\..*The baseline was "none"/);
  });

  test('with nominal columns, and only then', async () => {
    expect(await paragraph({}, each({ columns: 9 }))).toContain('a supervised encoding');
    expect(await paragraph({})).not.toContain('Nominal');
  });

  test('with a classifier that failed everywhere', async () => {
    const edit = (record, { classifier }) => (classifier === 1 ? failure() : record);
    const text = await paragraph({ classifiers: ['1nn', 'svm'], edit });
    expect(text).toMatch(/with 1 classifier on.*no complete result for the classifier svm/);
  });

  const enn = (k) => ({ label: 'enn', method: 'enn', version: '1', params: { k } });
  const selector = (fields) => ({ selectors: ['none', { label: 'mine', ...fields }] });
  test.each([
    ['wrapped enn in "bagging" (rounds=10)', selector({ method: 'bagging', params: { rounds: 10 }, inputs: [enn(3)] })],
    ['selected by chain and enn (Wilson, 1972)', selector({ method: 'chain', inputs: [enn(3)] })],
    ['mine kept every row of the rarest class', selector({ protect: 'minority' })],
    ['Budgets were 2% and 10% of the training rows', { selectors: [budget('random', 0.1), budget('random', 0.02)] }],
    ['were encoded one-hot', { protocol: { encoding: { nominal: 'one-hot', scale: 'none' } } }, { columns: 9 }],
    ['F1 of the class "b"', { analysis: { metric: 'f1', positive: 'b' } }],
    ['Copies (7 rows in the dataset) were never trained on', {}, { copies: 7 }],
    ['No group of rows in the dataset spanned', {}, { groups: 20 }],
    ['forward in time on 5 blocks', {}, { split: 'time' }],
    ['one fixed split', { protocol: { folds: 1 } }, { split: 'fixed' }],
  ])('%s', async (expected, options, fields = {}) => {
    expect(await paragraph({ datasets: 1, ...options }, each(fields))).toContain(expected);
  });
});

describe('a finding carries its scope, and contradicts no other', () => {
  test('advice that was chosen on test scores says so', async () => {
    const selectors = ['none', budget('mine', 0.3), budget('mine', 0.1)];
    const { page } = await reportOn({ selectors, noise: 0, accuracy: levels(0.9, 0.9, 0.7) });
    expect(page).toMatch(/take mine\(keep=0\.3\).*by these same test scores.* With 1nn on 8 datasets/);
  });

  test('a dominated selector is no best trade-off', async () => {
    const { page } = await reportOn({
      selectors: ['none', budget('random', 0.5), budget('random', 0.1), 'between'],
      noise: 0,
      compression: levels(0, 0.5, 0.9, 0.6),
      accuracy: levels(0.9, 0.85, 0.7, 0.75),
    });
    expect(page.match(/best trade-offs.*?Pareto front/)[0]).not.toContain('between');
    expect(page).toContain('Random sampling dominates between');
  });

  test('what holds for the average only is not said of each classifier', async () => {
    const { page } = await reportOn({
      selectors: ['none', budget('random', 0.5), 'enn'],
      classifiers: ['1nn', 'svm'],
      noise: 0,
      compression: levels(0, 0.5, 0.2),
      accuracy: ({ selector, classifier }) => [0.9, 0.8, classifier ? 0.79 : 0.89][selector],
    });
    expect(page).toMatch(/dominates no selector\. Taking each classifier alone, it does dominate enn with svm/);
  });

  test('where all score 0, none is best or bold', async () => {
    const edit = (record) => (record.kind === 'score' ? scoreRecord(1000, [[1000, 0]]) : record);
    const { page, read } = await reportOn({ edit, analysis: { metric: 'g-mean' } });
    expect(read('tables/scores-1nn.md')).not.toContain('**');
    expect(page).toContain('Every selector scores 0 in G-mean, so none is better or advised');
  });
});

test("a partial run's figures are marked, and count the classifiers that they average", async () => {
  const edit = (record, { classifier }) => (classifier === 2 ? undefined : record);
  const { read } = await reportOn({ classifiers: ['1nn', 'svm', 'glm'], edit });
  expect(read('figures/compression-mean-all-classifiers.svg')).toMatch(/>2 of 3 classifiers.*>Partial: /s);
});

test('pandas can read the marks, and two works of one author and year are told apart', async () => {
  const { read, page } = await reportOn({ datasets: 3, selectors: ['none', 'tomek', 'all-knn'] });
  expect(read('ranks.csv') + read('pairs.csv')).not.toContain('n/a');
  expect(page).toMatch(/Tomek, I\. \(1976a\).*Tomek, I\. \(1976b\)/);
});
