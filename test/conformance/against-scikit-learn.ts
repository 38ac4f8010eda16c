// Sets our methods beside scikit-learn's on the comparison datasets: same folds, same k-means starts, one thread.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/conformance/against-scikit-learn.ts PYTHON [DATASET...]
//   --all-folds    all ten folds of the large datasets too
//   --only METHOD  may be given more than once
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { findClassifier } from '../../shared/methods/classifiers/registry.ts';
import { budgetFor, drawRows } from '../../shared/methods/selectors/budget.ts';
import { clusterClasses } from '../../shared/methods/selectors/k-means.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { scratchFolder } from '../support/cli.ts';
import { comparisonDatasets, encodedFolds, reportComparison, scoreFold, timed } from './peer-comparison.ts';

const ALLOWED_GAP_POINTS = { glm: 0.5, 'naive-bayes': 0.2, 'random-forest': 0.5, svm: 0.2 };
const SVM_CELLS = [
  { C: 0.1, gamma: 1 },
  { C: 10, gamma: 3 },
  { C: 100, gamma: 9 },
];

const options = { 'all-folds': { type: 'boolean' }, only: { type: 'string', multiple: true } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const trials = (flags.only ?? ['k-means', ...Object.keys(ALLOWED_GAP_POINTS)]).flatMap((method) =>
  (method === 'svm' ? SVM_CELLS : [{}]).map((params) => ({
    method,
    params,
    label: [method, ...Object.entries(params).map((entry) => entry.join('='))].join(' '),
  })),
);

function withStart(fold) {
  const random = randomStream({ seed: 1, fold: fold.fold }, 'selection');
  return { ...fold, start: drawRows(fold.train, budgetFor(fold.train, { keep: 0.3 }), random) };
}

async function measure(fold) {
  const results = {};
  for (const { label, method, params } of trials) {
    results[label] =
      method === 'k-means'
        ? { ms: (await timed(() => clusterClasses(fold.train, [fold.start], 100))).ms }
        : await scoreFold(findClassifier(method), fold, params);
  }
  return results;
}

const [python, ...named] = positionals;
const names = named.length > 0 ? named : comparisonDatasets();
const scratch = scratchFolder();
const files = names.map((_, place) => join(scratch.path, `${place}.json`));
const ours = names.map(() => []);
for (const [place, name] of names.entries()) {
  const folds = (await encodedFolds(name, flags['all-folds'])).map(withStart);
  const text = JSON.stringify(folds, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value));
  writeFileSync(files[place], text);
  for (const fold of folds) ours[place].push(await measure(fold));
}
const script = join(import.meta.dirname, 'against-scikit-learn.py');
const theirs = JSON.parse(execFileSync(python, [script, JSON.stringify(trials), ...files], { encoding: 'utf8' }));
scratch.remove();

for (const { label, method } of trials) reportComparison(label, names, ours, theirs, ALLOWED_GAP_POINTS[method]);
