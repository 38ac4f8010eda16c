// Writes the tables of docs/results/meta-learning.md from a finished run of the meta-learning study.
// It fails if CNN, IB2, ENN or RENN falls short of the paper's relation in Case A.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/conformance/meta-learning-tables.ts RUN_FOLDER; npm run format
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { scoreRun } from '../../coordinator/analysis/scores.ts';
import { viewOf } from '../../coordinator/analysis/view.ts';
import { shippedMetaSet } from '../../coordinator/meta-learning/advice/meta-set.ts';
import { describeValidation, validate } from '../../coordinator/meta-learning/advice/validation.ts';
import { relations } from '../../coordinator/meta-learning/correlations.ts';
import { readMetaData } from '../../coordinator/meta-learning/meta-data.ts';
import { metaFeatureSets, metaModels } from '../../coordinator/meta-learning/meta-models.ts';
import { fixed, points, pValue } from '../../coordinator/report/format.ts';
import { markdownTable } from '../../coordinator/report/markdown.ts';
import { openRunFolder } from '../../coordinator/results/run-folder.ts';
import { referencePath } from '../support/reference.ts';

const LEAST_R = 0.88;
const KEY_SELECTORS = ['CNN', 'IB2', 'ENN', 'RENN'];
const PAPER_NAMES = { kNN: 'knn', SVM: 'svm', 'Random Forest': 'random-forest' };

const readCsv = (path) =>
  Papa.parse(readFileSync(path, 'utf8'), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
const ours = (name) => readCsv(join(process.argv[2], name));
const papers = (table) =>
  readCsv(referencePath('papers', `meta-table${table}.csv`)).map((row) => ({
    ...row,
    classifier: PAPER_NAMES[row.classifier],
  }));
const both = (here, paper, decimals = 3) => `${fixed(here, decimals)} (${fixed(paper, decimals)})`;
const table = (caption, titles, rows, textColumns = 1) =>
  markdownTable({ caption, columns: titles.map((title, place) => ({ title, isText: place < textColumns })), rows });

function caseTable(scenario, number) {
  const correlations = ours('correlations.csv').filter((row) => row.case === scenario);
  const rows = new Map();
  for (const paper of papers(number)) {
    const here = correlations.find(
      ({ selector, classifier }) => selector === paper.method && classifier === paper.classifier,
    );
    const isKey = scenario === 'A' && KEY_SELECTORS.includes(paper.method);
    if (isKey && !(here.r * Math.sign(paper.correlation) >= LEAST_R)) {
      console.error(`${paper.method}, ${paper.classifier}: r = ${here.r}, and the paper has ${paper.correlation}`);
      process.exitCode = 1;
    }
    rows.set(paper.method, { ...rows.get(paper.method), [paper.classifier]: both(here.r, paper.correlation) });
  }
  const classifiers = Object.values(PAPER_NAMES);
  const counts = [...new Set(correlations.map(({ datasets }) => datasets))].join(' or ');
  return table(
    `Pearson's r on ${counts} datasets, with the paper's Table ${number} in brackets.`,
    ['selector', ...classifiers],
    [...rows].map(([selector, cells]) => [selector, ...classifiers.map((name) => cells[name])]),
  );
}

function metaModelTable() {
  const [models, published] = [ours('meta-models.csv'), papers(7)];
  const find = (set, classifier) =>
    models.find((model) => model.set === set.replace(' + ', '+') && model.classifier === classifier);
  const rows = published.map(({ meta_features: set, classifier, rmse, std, p_value: p }) => {
    const here = find(set, classifier);
    const errors = [here.set, classifier, both(here.rmse, rmse, 4), both(here.std, std, 4)];
    if (set === 'Set 1') return [...errors, '', '', ''];
    const reference = published.find((row) => row.meta_features === 'Set 1' && row.classifier === classifier);
    const drops = `${points(1 - here.rmse / find('Set 1', classifier).rmse, 0)}% (${points(1 - rmse / reference.rmse, 0)}%)`;
    return [...errors, drops, `${pValue(here.p)} (${Number(p).toExponential(0)})`, pValue(here['corrected-p'])];
  });
  const titles = ['features', 'classifier', 'RMSE', 'std', 'below Set 1', 'p', 'corrected p'];
  return table(`On ${models[0].datasets} datasets, with the paper's Table 7 in brackets.`, titles, rows, 2);
}

async function outlierTable() {
  const run = viewOf(await openRunFolder(process.argv[2]), { classifiers: ['svm'] });
  const all = await readMetaData(run, await scoreRun(run));
  const figuresOf = (data) => {
    const [related, models] = [relations(data), metaModels(data, metaFeatureSets(data))];
    return [
      ...KEY_SELECTORS.map((name) => related.find(({ selector }) => selector === name).fit.r),
      ...['Set 1', 'Set 3'].map((name) => models.find(({ set }) => set === name).rmse),
    ];
  };
  const published = [
    ...KEY_SELECTORS.map(
      (name) => papers(5).find(({ method, classifier }) => method === name && classifier === 'svm').correlation,
    ),
    ...['Set 1', 'Set 3'].map(
      (name) => papers(7).find((row) => row.meta_features === name && row.classifier === 'svm').rmse,
    ),
  ];
  const rows = Object.entries({
    'all datasets': figuresOf(all),
    'without mfeat-pixel': figuresOf({
      ...all,
      datasets: all.datasets.filter(({ name }) => name !== 'uci:mfeat-pixel'),
    }),
    'the paper': published,
  }).map(([name, figures]) => [name, ...figures.map((figure) => fixed(figure, 3))]);
  const titles = ['svm', ...KEY_SELECTORS.map((name) => `r, ${name}`), 'RMSE, Set 1', 'RMSE, Set 3'];
  return table('Case A and the meta-model, for svm alone.', titles, rows);
}

const metaSet = shippedMetaSet();
const validation = validate(metaSet);

function validationTable() {
  const [errors, ...paragraphs] = describeValidation(metaSet, validation);
  return [markdownTable(errors), ...paragraphs.map((text) => `${text}\n`)].join('\n');
}

function fill(page, parts) {
  const path = new URL(`../../docs/${page}`, import.meta.url);
  const pattern = /(<!-- generated: (.+?) -->\n).*?(<!-- end -->)/gs;
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace(pattern, (_, start, name, end) => `${start}\n${parts[name]}\n${end}`),
  );
}

fill('results/meta-learning.md', {
  'case A': caseTable('A', 5),
  'case B': caseTable('B', 6),
  'meta-models': metaModelTable(),
  outlier: await outlierTable(),
  validation: validationTable(),
});
