import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { loadDataset } from '../../coordinator/datasets/load.ts';
import { encodeRows, fitEncoding } from '../../shared/data/encoding.ts';
import { splitAt, studyFolds } from '../../shared/data/folds.ts';
import { runClassifier } from '../../shared/methods/classifiers/classifier.ts';
import { defaultsOf } from '../../shared/methods/parameters.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { referencePath } from '../support/reference.ts';

export const LARGE_ROWS = 2000;

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

export function comparisonDatasets() {
  const manifest = Papa.parse(readFileSync(referencePath('data/manifest.csv'), 'utf8'), { header: true }).data;
  return manifest.filter((row) => row.study_comparison_id).map((row) => `keel:${row.name}`);
}

/** The encoded folds that both sides get: all ten, or unless `allFolds` the first two of a large dataset. */
export async function encodedFolds(name, allFolds = false) {
  const { table } = await loadDataset(name, {}, { dataDir: referencePath('data') });
  const cut = studyFolds(table, 10, 1, 0);
  return Array.from({ length: table.rows >= LARGE_ROWS && !allFolds ? 2 : 10 }, (_, fold) => {
    const split = splitAt(cut, fold, randomStream({ seed: 1, fold }, 'shuffle'));
    const encoding = fitEncoding(table, split.train);
    const [train, test] = [split.train, split.test].map((rows) => encodeRows(table, encoding, rows));
    return { fold, train, test };
  });
}

export async function timed(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return { result, ms: (user + system) / 1000 };
}

export function percentRight(predicted, test) {
  return 100 * mean([...predicted].map((label, row) => Number(label === test.y[row])));
}

/** A classifier's accuracy in percent and its CPU time on one fold, with its defaults but for `params`. */
export async function scoreFold(classifier, { fold, train, test }, params = {}) {
  const grid = [{ ...defaultsOf(classifier.parameters), ...params }];
  const random = randomStream({ seed: 1, fold }, 'classifier');
  const { result, ms } = await timed(() => runClassifier(classifier, { train, unselected: train, test }, grid, random));
  return { accuracy: percentRight(result[0], test), ms };
}

/**
 * Prints a method's means per dataset from `results[dataset][fold][method]` of both sides, and fails the process if
 * the mean accuracies are more than `allowedGapPoints` apart. Without that, only times are compared.
 */
export function reportComparison(method, names, ours, theirs, allowedGapPoints) {
  const rows = names.map((_, place) => {
    const over = (results, field) => mean(results[place].map((fold) => fold[method][field]));
    const times = { ms: over(ours, 'ms'), theirMs: over(theirs, 'ms') };
    if (allowedGapPoints === undefined) return times;
    return { accuracy: over(ours, 'accuracy'), theirAccuracy: over(theirs, 'accuracy'), ...times };
  });
  const means = Object.fromEntries(Object.keys(rows[0]).map((key) => [key, mean(rows.map((row) => row[key]))]));
  console.log([`\n${method}`.padEnd(23), ...Object.keys(means)].join('\t'));
  [...rows, means].forEach((row, place) => {
    const figures = Object.values(row).map((value) => value.toFixed(2));
    console.log([(names[place] ?? 'mean').padEnd(22), ...figures].join('\t'));
  });
  const gaps = rows.map((row) => Math.abs(row.accuracy - row.theirAccuracy));
  if (allowedGapPoints !== undefined) console.log(`largest gap on a dataset: ${Math.max(...gaps).toFixed(3)} points`);
  if (Math.abs(means.accuracy - means.theirAccuracy) > allowedGapPoints) process.exitCode = 1;
}
