// Sets glm, naive-bayes and k-means beside scikit-learn on the comparison datasets: same folds, same starts, one thread.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/conformance/against-scikit-learn.ts PYTHON [DATASET...]
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { encodeRows, fitEncoding } from '../../shared/data/encoding.ts';
import { splitAt, studyFolds } from '../../shared/data/folds.ts';
import { loadDataset } from '../../shared/data/load.ts';
import { glm } from '../../shared/methods/classifiers/glm.ts';
import { naiveBayes } from '../../shared/methods/classifiers/naive-bayes.ts';
import { clusterClasses } from '../../shared/methods/selectors/k-means.ts';
import { drawRows, keptCount } from '../../shared/methods/selectors/quotas.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { scratchFolder } from '../support/cli.ts';
import { referencePath } from '../support/reference.ts';

const ALLOWED_GAP_POINTS = { glm: 0.5, 'naive-bayes': 0.2 };
const LARGE_ROWS = 2000;

const [python, ...named] = process.argv.slice(2);
const manifest = Papa.parse(readFileSync(referencePath('data/manifest.csv'), 'utf8'), { header: true }).data;
const comparison = manifest.filter((row) => row.study_comparison_id).map((row) => `keel:${row.name}`);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

function timed(work) {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return { result, ms: (user + system) / 1000 };
}

function measure({ train, test, start }) {
  const score = (classifier) => {
    const { result, ms } = timed(() => classifier.predict(train, test, [{ C: 1 }])[0]);
    return { accuracy: 100 * mean([...result].map((label, row) => Number(label === test.y[row]))), ms };
  };
  const clustering = timed(() => clusterClasses(train, [start], 100));
  return { glm: score(glm), 'naive-bayes': score(naiveBayes), 'k-means': { ms: clustering.ms } };
}

async function foldsOf(name) {
  const { table } = await loadDataset(name, {}, { dataDir: referencePath('data') });
  const foldOf = studyFolds(table, 10, 1, 0);
  return Array.from({ length: table.rows >= LARGE_ROWS ? 2 : 10 }, (_, fold) => {
    const random = randomStream({ seed: 1, fold }, 'shuffle');
    const split = splitAt(foldOf, fold, random);
    const encoding = fitEncoding(table, split.train);
    const [train, test] = [split.train, split.test].map((rows) => encodeRows(table, encoding, rows));
    return { train, test, start: drawRows(train, keptCount(train, 0.3), random) };
  });
}

const names = named.length > 0 ? named : comparison;
const scratch = scratchFolder();
const ours = [];
for (const name of names) {
  const folds = await foldsOf(name);
  const text = JSON.stringify(folds, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value));
  writeFileSync(join(scratch.path, `${ours.length}.json`), text);
  ours.push(folds.map(measure));
}
const files = names.map((_, place) => join(scratch.path, `${place}.json`));
const script = join(import.meta.dirname, 'against-scikit-learn.py');
const theirs = JSON.parse(execFileSync(python, [script, ...files], { encoding: 'utf8' }));
scratch.remove();

for (const method of ['glm', 'naive-bayes', 'k-means']) {
  const rows = names.map((_, place) => {
    const over = (results, field) => mean(results[place].map((fold) => fold[method][field]));
    const times = { ms: over(ours, 'ms'), theirMs: over(theirs, 'ms') };
    if (!(method in ALLOWED_GAP_POINTS)) return times;
    return { accuracy: over(ours, 'accuracy'), theirAccuracy: over(theirs, 'accuracy'), ...times };
  });
  const means = Object.fromEntries(Object.keys(rows[0]).map((key) => [key, mean(rows.map((row) => row[key]))]));
  console.log(['', method, ...Object.keys(means)].join('\t'));
  [...rows, means].forEach((row, place) => {
    console.log(
      [(names[place] ?? 'mean').padEnd(22), ...Object.values(row).map((value) => value.toFixed(2))].join('\t'),
    );
  });
  if (Math.abs(means.accuracy - means.theirAccuracy) > ALLOWED_GAP_POINTS[method]) process.exitCode = 1;
}
