// Sets `boosting` beside LightGBM with its defaults: same encoded folds, one thread, CPU time to fit and predict.
// It fails if the mean accuracies are more than 0.3 points apart, or if LightGBM is faster on a large dataset.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/conformance/against-lightgbm.ts PYTHON [DATASET...]
//   --all-folds    all ten folds of the large datasets too
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { boosting } from '../../shared/methods/classifiers/boosting.ts';
import { scratchFolder } from '../support/cli.ts';
import { encodedFolds, LARGE_ROWS, reportComparison, scoreFold } from './peer-comparison.ts';

const ALLOWED_GAP_POINTS = 0.3;
const DATASETS = 'pima vehicle yeast segment splice spambase phoneme satimage coil2000 magic'.split(' ');

const options = { 'all-folds': { type: 'boolean' } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const [python, ...named] = positionals;
const names = named.length > 0 ? named : DATASETS.map((name) => `keel:${name}`);
const script = join(import.meta.dirname, 'against-lightgbm.py');
const scratch = scratchFolder();
const totalMs = (results) => results.reduce((sum, fold) => sum + fold.boosting.ms, 0);

const [ours, theirs, speedUps] = [[], [], []];
for (const name of names) {
  const folds = await encodedFolds(name, flags['all-folds']);
  const own = [];
  for (const fold of folds) {
    for (const part of ['train', 'test']) {
      for (const array of ['x', 'y'])
        writeFileSync(join(scratch.path, `${fold.fold}.${part}.${array}`), fold[part][array]);
    }
    own.push({ boosting: await scoreFold(boosting, fold) });
  }
  const peer = JSON.parse(execFileSync(python, [script, scratch.path, `${folds.length}`], { encoding: 'utf8' }));
  ours.push(own);
  theirs.push(peer);
  if (folds[0].train.rows + folds[0].test.rows >= LARGE_ROWS) speedUps.push(totalMs(peer) / totalMs(own));
}
scratch.remove();

reportComparison('boosting', names, ours, theirs, ALLOWED_GAP_POINTS);
console.log(`times as fast, on each large dataset: ${speedUps.map((ratio) => ratio.toFixed(1)).join(' ')}`);
if (speedUps.some((ratio) => ratio < 1)) process.exitCode = 1;
