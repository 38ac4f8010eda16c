// Sets our methods beside scikit-learn's on the comparison datasets: same folds, same k-means starts, one thread.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/conformance/against-scikit-learn.ts PYTHON [DATASET...]
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findClassifier } from '../../shared/methods/classifiers/registry.ts';
import { clusterClasses } from '../../shared/methods/selectors/k-means.ts';
import { drawRows, keptCount } from '../../shared/methods/selectors/quotas.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { scratchFolder } from '../support/cli.ts';
import { comparisonDatasets, encodedFolds, reportComparison, scoreFold, timed } from './peer-comparison.ts';

const ALLOWED_GAP_POINTS = { glm: 0.5, 'naive-bayes': 0.2, 'random-forest': 0.5 };

function withStart(fold) {
  const random = randomStream({ seed: 1, fold: fold.fold }, 'selection');
  return { ...fold, start: drawRows(fold.train, keptCount(fold.train, 0.3), random) };
}

async function measure(fold) {
  const results = { 'k-means': { ms: (await timed(() => clusterClasses(fold.train, [fold.start], 100))).ms } };
  for (const name of Object.keys(ALLOWED_GAP_POINTS)) results[name] = await scoreFold(findClassifier(name), fold);
  return results;
}

const [python, ...named] = process.argv.slice(2);
const names = named.length > 0 ? named : comparisonDatasets();
const scratch = scratchFolder();
const files = names.map((_, place) => join(scratch.path, `${place}.json`));
const ours = names.map(() => []);
for (const [place, name] of names.entries()) {
  const folds = (await encodedFolds(name)).map(withStart);
  const text = JSON.stringify(folds, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value));
  writeFileSync(files[place], text);
  for (const fold of folds) ours[place].push(await measure(fold));
}
const script = join(import.meta.dirname, 'against-scikit-learn.py');
const theirs = JSON.parse(execFileSync(python, [script, ...files], { encoding: 'utf8' }));
scratch.remove();

for (const method of Object.keys(ours[0][0])) reportComparison(method, names, ours, theirs, ALLOWED_GAP_POINTS[method]);
