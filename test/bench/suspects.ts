// Sets suspects against cleanlab over scikit-learn's boosting, with a tenth of the labels moved to another class at random.
// Times are for an idle machine: each as a whole command, and cleanlab's also without Python's start and its imports.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/bench/suspects.ts [DATASET...]
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { loadDataset } from '../../coordinator/datasets/load.ts';
import { withLabelNoise } from '../../shared/data/noise.ts';
import { allRows } from '../../shared/numeric/points.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { packageFile } from '../../shared/package-files.ts';
import { scratchFolder } from '../support/cli.ts';
import { averagePrecision } from '../support/ranking.ts';
import { referencePath } from '../support/reference.ts';

// None of these had a part in the choice of classifiers or constants.
const USUAL =
  'letter magic marketing mushroom nursery optdigits penbased phoneme ring satimage spambase splice texture thyroid twonorm';
const names = process.argv.length > 2 ? process.argv.slice(2) : USUAL.split(' ').map((name) => `keel:${name}`);
const python = execFileSync(referencePath('peers', 'python-env'), ['all'], { encoding: 'utf8' }).trim();
const { path, remove } = scratchFolder();
const file = join(path, 'data.csv');

/** Symbols get a letter, so that both programs take them for categories. */
function writeCsv({ attributes, labels }) {
  const cell = ({ symbols, values }, row) => (symbols ? `s${values[row]}` : values[row]);
  const data = Array.from(labels, (label, row) => [...attributes.map((column) => cell(column, row)), `c${label}`]);
  writeFileSync(file, Papa.unparse({ fields: [...attributes.map((_, index) => `x${index}`), 'class'], data }));
}

function timed(program, ...args) {
  const start = performance.now();
  const text = execFileSync(program, args, { maxBuffer: 1e9, stdio: ['ignore', 'pipe', 'pipe'] });
  return { ...JSON.parse(text), whole: (performance.now() - start) / 1_000 };
}
const suspects = (...flags) =>
  timed(process.execPath, packageFile('dist/cli.js'), 'suspects', file, '--json', ...flags);

const print = (...cells) => console.log(`| ${cells.join(' | ')} |`);
print(
  'dataset | AP | cleanlab | s | cleanlab s | without imports | changed | estimate | listed | of them wrong | listed if clean',
);
print(':--', ...Array(10).fill('--:'));
const totals = [0, 0, 0, 0, 0];
for (const name of names) {
  const { table } = await loadDataset(name, {}, { dataDir: referencePath('data') });
  writeCsv(table);
  const clean = suspects();
  const noisy = withLabelNoise(table, allRows(table.rows), 0.1, randomStream({ seed: 1 }, 'noise'));
  const wrong = new Set(allRows(table.rows).filter((row) => noisy.labels[row] !== table.labels[row]));
  writeCsv(noisy);
  const ours = suspects('--all');
  const theirs = timed(python, join(import.meta.dirname, 'suspects.py'), file);
  const orders = [
    ours.suspects.map(({ row }) => row),
    allRows(table.rows).sort((a, b) => theirs.doubt[b] - theirs.doubt[a]),
  ];
  const figures = [...orders.map((order) => averagePrecision(order, wrong)), ours.whole, theirs.whole, theirs.seconds];
  for (const [index, figure] of figures.entries()) totals[index] += figure;
  const listed = ours.suspects.filter(({ score }) => score > 0.5);
  const counts = [wrong.size, ours.estimate, listed.length, listed.filter(({ row }) => wrong.has(row)).length];
  print(name, ...figures.map((figure, index) => figure.toFixed(index < 2 ? 3 : 1)), ...counts, clean.suspects.length);
}
remove();
const means = totals.map((total) => total / names.length);
print('mean', ...means.map((mean, index) => mean.toFixed(index < 2 ? 3 : 1)), ...Array(5).fill(''));
if (means[0] < means[1] + 0.03 || means[2] > means[3] / 2) process.exitCode = 1;
