// Shrinks two thirds of each dataset with the defaults, and tests the kept rows on the third that shrink never saw.
// Every model, and its encoding, is fitted on the kept rows alone. Neither shrink nor guided was tuned on these datasets.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/bench/shrink-quality.ts [DATASET...] [CLASSIFIER...]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadDataset, shrink } from '../../api/index.ts';
import { prepareSplit } from '../../coordinator/datasets/splitting.ts';
import { sizesFor } from '../../coordinator/shrinking/search.ts';
import { metricOf } from '../../coordinator/statistics/metrics.ts';
import { mean } from '../../coordinator/statistics/sums.ts';
import { encodeRows, fitEncoding } from '../../shared/data/encoding.ts';
import { rowsAt, studyFolds } from '../../shared/data/folds.ts';
import { runClassifier } from '../../shared/methods/classifiers/classifier.ts';
import { findClassifier } from '../../shared/methods/classifiers/registry.ts';
import { budgetFor, drawRows } from '../../shared/methods/selectors/budget.ts';
import { allRows, classSizes } from '../../shared/numeric/points.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { pythonWith } from '../support/python.ts';
import { referencePath } from '../support/reference.ts';
import { freshPath, printTable, timeProcess } from './measure.ts';

const DATASETS = 'banana mushroom page-blocks phoneme ring spambase thyroid twonorm satimage optdigits';
const LIMIT = 1;
const RANDOM_DRAWS = 3;

const given = process.argv.slice(2);
const orAll = (named, all) => (named.length > 0 ? named : all);
const names = orAll(
  given.filter((name) => name.includes(':')),
  DATASETS.split(' ').map((name) => `keel:${name}`),
);
const classifiers = orAll(
  given.filter((name) => !name.includes(':')),
  ['random-forest', 'boosting', 'svm'],
);
const python = pythonWith('sklearn', 'lightgbm');
if (!python) throw new Error('Set PROTOSIFT_PYTHON to an interpreter with scikit-learn and LightGBM.');

function takeTableRows(table, rows) {
  const taken = (values) => values.constructor.from(rows, (row) => values[row]);
  const attributes = table.attributes.map((attribute) => ({ ...attribute, values: taken(attribute.values) }));
  return { ...table, rows: rows.length, attributes, labels: taken(table.labels) };
}

/** Accuracy and balanced accuracy, in points. */
async function scoresOf(table, rows, testRows, { classifier, parameters }) {
  const encoding = fitEncoding(table, rows, { nominal: 'one-hot' });
  const [train, test] = [rows, testRows].map((part) => encodeRows(table, encoding, part));
  const random = randomStream({ seed: 7 }, 'classifier');
  const [labels] = await runClassifier(
    findClassifier(classifier),
    { train, unselected: train, test },
    [parameters],
    random,
  );
  const right = test.y.filter((label, row) => labels[row] === label);
  const counts = [test.y, right].map((y) => [...classSizes(y, test.classCount)]);
  return ['accuracy', 'balanced-accuracy'].map((metric) => 100 * metricOf[metric](...counts));
}

/** With hindsight: the first size whose mean loss on the test rows is within the limit. It needs no margin. */
async function randomRowsNeeded(table, train, lossesOf) {
  const points = { rows: train.length, y: train.map((row) => table.labels[row]), classCount: table.classes.length };
  const random = randomStream({ seed: 7 }, 'selection');
  for (const keep of sizesFor(train.length, table.classes.length)) {
    const budget = budgetFor(points, { keep });
    const draws = [];
    while (draws.length < RANDOM_DRAWS) {
      draws.push(await lossesOf(drawRows(points, budget, random).map((index) => train[index])));
      if (Math.max(...draws[0]) > 10 * LIMIT) break;
    }
    if ([0, 1].every((metric) => mean(draws.map((losses) => losses[metric])) <= LIMIT)) return budget.rows;
  }
  return train.length;
}

function peerLosses(table, split, { rows: kept, classifier, parameters }) {
  const encoding = fitEncoding(table, split.train, { nominal: 'one-hot', scale: 'none' });
  const [train, test] = [split.train, split.test]
    .map((rows) => encodeRows(table, encoding, rows))
    .map(({ x, y }) => ({ x: [...x], y: [...y] }));
  const file = freshPath('case.json');
  writeFileSync(file, JSON.stringify({ train, test, kept, classifier, parameters }));
  return JSON.parse(timeProcess(python, [join(import.meta.dirname, 'shrink.py'), file]).stdout);
}

async function measure(name, classifier) {
  const { table } = await loadDataset(name, { dataDir: referencePath('data') });
  const split = rowsAt(studyFolds(prepareSplit(table, { folds: 3, repeats: 1, seed: 7 }).table, 3, 7, 0), 0);
  const { train, test } = split;
  const dataset = { table: takeTableRows(table, train), sourceRows: allRows(train.length) };
  const result = await shrink(dataset, { for: classifier, maxLoss: LIMIT });
  const full = await scoresOf(table, train, test, result);
  const lossesOf = async (rows) =>
    (await scoresOf(table, rows, test, result)).map((score, index) => full[index] - score);
  const [accuracy, balanced] = await lossesOf(Int32Array.from(result.rows, (row) => train[row]));
  const [peerAccuracy, peerBalanced] = peerLosses(table, split, result);
  return {
    dataset: name,
    rows: `${train.length}`,
    by: result.outcome === 'shrunk' ? result.selector : result.outcome,
    kept: `${result.rows.length}`,
    ...{ accuracy, balanced, peerAccuracy, peerBalanced },
    'random, same rule': `${result.randomRows ?? train.length}`,
    'random, hindsight': `${await randomRowsNeeded(table, train, lossesOf)}`,
  };
}

function summaryOf(classifier, rows) {
  const ratio = (key) => Math.exp(mean(rows.map((row) => Math.log(row[key] / row.kept))));
  const losses = (...keys) => {
    const within = rows.filter((row) => keys.every((key) => row[key] <= LIMIT)).length;
    return `${keys.map((key) => mean(rows.map((row) => row[key])).toFixed(2)).join(', ')}; ${within} of ${rows.length}`;
  };
  return {
    classifier,
    'mean losses; both within': losses('accuracy', 'balanced'),
    'outside model': losses('peerAccuracy', 'peerBalanced'),
    'times smaller than all rows': ratio('rows'),
    'than random, same rule': ratio('random, same rule'),
    'than random, hindsight': ratio('random, hindsight'),
  };
}

process.env.PROTOSIFT_CACHE_DIR = freshPath('cache');
const summaries = [];
for (const classifier of classifiers) {
  const rows = [];
  for (const name of names) {
    rows.push(await measure(name, classifier));
    console.error(JSON.stringify(rows.at(-1)));
  }
  printTable(`shrink --for ${classifier}: losses in points`, rows);
  summaries.push(summaryOf(classifier, rows));
}
printTable('shrink', summaries);
