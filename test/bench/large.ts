// Selection from large data. BENCH_SHARE=0.1 runs each case on a tenth of its rows.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { referencePath } from '../support/reference.ts';
import { freshPath, printTable, timeCli, timeProcess } from './measure.ts';

const SHARE = Number(process.env.BENCH_SHARE ?? 1);

function python(...args) {
  const program = timeProcess(referencePath('peers/python-env'), ['all']).stdout.trim();
  return timeProcess(program, [join(import.meta.dirname, 'large.py'), ...args]).stdout;
}

function dataset(kind, fullRows, columns) {
  const [path, rows] = [freshPath('large.npz'), Math.round(SHARE * fullRows)];
  python('write', path, kind, String(rows), String(columns));
  return { path, shape: `${rows.toLocaleString('en-US')} x ${columns}` };
}

const select = ({ path }, method, ...flags) => timeCli('select', path, '--method', method, '--indices', ...flags);
const usage = ({ seconds, cpuSeconds, megabytes }) => ({
  'wall, s': seconds,
  'CPU, s': cpuSeconds,
  'peak, MB': megabytes,
});

function besideFaiss(title, data) {
  const own = select(data, 'enn');
  const peer = JSON.parse(python('enn', data.path));
  const kept = new Set(own.stdout.trim().split('\n').map(Number));
  const common = peer.kept.filter((row) => kept.has(row)).length;
  printTable(`ENN on ${title}: our whole command, and FAISS's search alone`, [
    {
      shape: data.shape,
      ...usage(own),
      'FAISS, s': peer.seconds,
      'FAISS, MB': peer.megabytes,
      'times faster': peer.seconds / own.seconds,
      'rows that only one keeps': kept.size + peer.kept.length - 2 * common,
    },
  ]);
}

export function fashion() {
  const file = timeProcess(referencePath('peers/fashion-mnist'), []).stdout.trim();
  besideFaiss('Fashion-MNIST', dataset(file, 60_000, 784));
}

export const wideNoise = () => besideFaiss('pure noise', dataset('noise', 60_000, 768));

export function selectThreads() {
  const data = dataset('overlap', 500_000, 8);
  const rows = ['enn', '{parts: drop3}'].map((method) => {
    const [one, two] = ['1', '2'].map((threads) => select(data, method, '--threads', threads));
    if (one.stdout !== two.stdout) throw new Error(`${method} keeps other rows on two threads than on one`);
    return { method, 'one thread, s': one.seconds, 'two, s': two.seconds, ratio: one.seconds / two.seconds };
  });
  printTable(`select on ${data.shape}`, rows);
}

export function millions() {
  const rows = Object.entries({ enn: 5_000_000, '{parts: drop3}': 1_000_000 }).map(([method, size]) => {
    const data = dataset('overlap', size, 8);
    return { method, shape: data.shape, ...usage(select(data, method)) };
  });
  printTable('select on millions of rows', rows);
}

/** Each thread takes one fold of the ten at a time, so a cheap classifier shows the memory that the folds need. */
export function wideStudy() {
  const { path, shape } = dataset('noise', 100_000, 768);
  const study = freshPath('study.json');
  const methods = { selectors: [{ method: 'random', keep: 0.02 }], classifiers: ['knn'] };
  writeFileSync(study, JSON.stringify({ datasets: [path], ...methods, folds: 10, repeats: 1, tuning: 'nested' }));
  const run = timeCli('run', study, '--local', '--threads', '2', '--out', freshPath('run'));
  printTable('A nested study on two threads', [{ shape, ...usage(run) }]);
}
