import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { peerPython } from '../support/python.ts';
import { referencePath } from '../support/reference.ts';
import { freshPath, keelFile, median, printTable, timeCli, timeProcess } from './measure.ts';

const YARDSTICK = ['pima', 'vehicle', 'segment', 'phoneme', 'satimage', 'spambase'];
const OTHER_SET = ['wdbc', 'vowel', 'yeast', 'banana', 'page-blocks', 'texture'];
const SHAPES = { wide: 'movement_libras', 'many classes': 'yeast', imbalanced: 'page-blocks', duplicates: 'titanic' };

function studyOn(files, changes = {}) {
  const path = freshPath('study.json');
  const yardstick = JSON.parse(readFileSync(referencePath('peers/yardstick.json'), 'utf8'));
  writeFileSync(path, JSON.stringify({ ...yardstick, datasets: files, ...changes }));
  return path;
}

function run(study, ...flags) {
  const out = freshPath('out');
  return { out, ...timeCli('run', study, '--out', out, '--local', ...flags) };
}

/** The largest gap, in points, between our mean accuracies and Python's. */
function largestGap(out, { accuracy }) {
  const { data } = Papa.parse(readFileSync(join(out, 'scores.csv'), 'utf8'), { header: true, dynamicTyping: true });
  const gaps = Object.entries(accuracy).map(([pair, theirs]) => {
    const rows = data.filter(({ selector, classifier }) => `${selector}/${classifier}` === pair);
    return Math.abs(rows.reduce((sum, row) => sum + row.accuracy, 0) / rows.length - theirs);
  });
  return 100 * Math.max(...gaps);
}

/** The yardstick's grid in both tools: whole processes, all cores, an empty output folder. Ours is the median of three. */
function besidePython(label, names, tuning = 'best-of-grid') {
  const files = names.map(keelFile);
  const ours = median(3, () => run(studyOn(files, { tuning })));
  const script =
    tuning === 'nested'
      ? [join(import.meta.dirname, 'nested.py'), referencePath('peers')]
      : [referencePath('peers/sweep.py'), 'tuned'];
  const theirs = timeProcess(peerPython(), [...script, ...files]);
  return {
    datasets: label,
    'protosift, s': ours.seconds,
    'tuned Python, s': theirs.seconds,
    'times faster': theirs.seconds / ours.seconds,
    'largest accuracy gap, points': largestGap(ours.out, JSON.parse(theirs.stdout)),
  };
}

export function yardstick() {
  printTable('The yardstick', [besidePython(YARDSTICK.join(', '), YARDSTICK)]);
}

export function nested() {
  printTable('The yardstick with nested tuning', [besidePython(YARDSTICK.join(', '), YARDSTICK, 'nested')]);
}

export function sweeps() {
  const shapes = Object.entries(SHAPES).map(([shape, name]) => besidePython(`${shape}: ${name}`, [name]));
  printTable('The same grid on other data', [besidePython(OTHER_SET.join(', '), OTHER_SET), ...shapes]);
}

export function settings() {
  const study = studyOn(YARDSTICK.map(keelFile));
  const nested = studyOn(YARDSTICK.map(keelFile), { tuning: 'nested' });
  const all = run(study);
  const cases = {
    'the yardstick': all,
    'the same, finished and run again': timeCli('run', study, '--out', all.out, '--local'),
    'its report alone': timeCli('report', all.out),
    'on one thread': run(study, '--threads', '1'),
    'with nested tuning': run(nested),
    'with nested tuning, on one thread': run(nested, '--threads', '1'),
    'on nominal data (chess, splice, mushroom)': run(studyOn(['chess', 'splice', 'mushroom'].map(keelFile))),
    demo: run('demo'),
  };
  const rows = Object.entries(cases).map(([sweep, { seconds, cpuSeconds, megabytes }]) => ({
    sweep,
    'wall, s': seconds,
    'CPU, s': cpuSeconds,
    'peak, MB': megabytes,
  }));
  printTable('Sweeps under other settings', rows);
}
