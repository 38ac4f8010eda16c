// Times advise beside the sweep that it stands in for, both as commands and with all cores. Run it on an idle machine.
// It fails if advise takes 2 s on phoneme, or more than a tenth of the sweep on a file of 5,000 rows or more.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/bench/advise.ts [DATASET... | all]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shippedMetaSet } from '../../coordinator/meta-learning/advice/meta-set.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { referencePath } from '../support/reference.ts';

const LARGE_ROWS = 5_000;
const MOST_SHARE = 0.1;
const MOST_PHONEME_SECONDS = 2;
const REPEATS = 3;

const { datasets, classifiers, protocol } = shippedMetaSet();
const large = datasets.filter(({ measured }) => measured.rows >= LARGE_ROWS).map(({ name }) => name);
const named = process.argv.slice(2);
// The quickest sweeps, which are the hardest to beat tenfold.
const usual = ['keel:phoneme', 'keel:page-blocks', 'keel:thyroid', 'keel:banana', 'keel:mushroom', 'keel:twonorm'];
const names = named[0] === 'all' ? large : named.length > 0 ? named : usual;

async function secondsOf(...args) {
  const start = performance.now();
  const { status, stderr } = await runCli([...args, '--data-dir', referencePath('data')]);
  if (status !== 0) throw new Error(stderr);
  return (performance.now() - start) / 1_000;
}

async function sweepSeconds(name) {
  const { path, remove } = scratchFolder();
  const grids = classifiers.map(({ method, grid }) => ({ method, ...grid }));
  writeFileSync(
    join(path, 'sweep.json'),
    JSON.stringify({ ...protocol, datasets: [name], selectors: ['none'], classifiers: grids }),
  );
  return secondsOf('run', join(path, 'sweep.json'), '--out', join(path, 'out')).finally(remove);
}

console.log('| dataset | advise (s) | sweep (s) | share |\n| :-- | --: | --: | --: |');
for (const name of names) {
  const times = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) times.push(await secondsOf('advise', name));
  const advise = times.sort((a, b) => a - b)[(REPEATS - 1) / 2];
  const sweep = await sweepSeconds(name);
  console.log(`| ${name} | ${advise.toFixed(2)} | ${sweep.toFixed(1)} | ${((100 * advise) / sweep).toFixed(1)}% |`);
  if (large.includes(name) && advise > MOST_SHARE * sweep) process.exitCode = 1;
  if (name === 'keel:phoneme' && advise >= MOST_PHONEME_SECONDS) process.exitCode = 1;
}
