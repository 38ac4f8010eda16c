import { loadDataset } from '../../coordinator/datasets/load.ts';
import { resolveClassifiers } from '../../coordinator/study/classifiers.ts';
import { argumentSource } from '../../coordinator/study/study-source.ts';
import { studyFolds } from '../../shared/data/folds.ts';
import { findSelector } from '../../shared/methods/selectors/registry.ts';
import { Fold } from '../../worker/evaluation/fold.ts';
import { builtInMethods } from '../../worker/evaluation/methods.ts';
import { keelFile, noisyCsv, printTable, timeCli } from './measure.ts';

const CLASSIFIERS = ['random-forest', 'boosting', 'svm'];
const DATASETS = ['pima', 'vehicle', 'phoneme', 'satimage', 'spambase', 'magic'];
const PROTOCOL = { folds: 10, repeats: 1, tuning: 'best-of-grid', preprocess: 'per-fold', seed: 1 };

const specOf = (method, params, guide) => ({ method, version: `${findSelector(method).version}`, params, guide });

async function cpuSeconds(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** One fit is the classifier's default grid on a fold's training rows, with its predictions for the test rows. */
async function costInFits(table, name) {
  const [classifier] = resolveClassifiers(argumentSource, [name], new Map());
  const fold = new Fold(table, studyFolds(table, 10, 1, 0), { repeat: 0, fold: 0 }, PROTOCOL, builtInMethods);
  const fit = await cpuSeconds(() => fold.score(specOf('none', {}), classifier));
  const selecting = await cpuSeconds(async () => {
    for (const keep of [0.02, 0.05, 0.1, 0.3]) await fold.outer.train.reduce(specOf('guided', { keep }, classifier));
  });
  return selecting / fit;
}

function timeSelect(data, file, classifier, keep) {
  const { stdout, ...usage } = timeCli(
    'select',
    file,
    '--method',
    'guided',
    '--for',
    classifier,
    '--set',
    `keep=${keep}`,
    '--indices',
  );
  return { data, classifier, keep, ...usage };
}

export async function guidedCost() {
  const rows = [];
  // The first pass warms the compiler up.
  for (const dataset of [DATASETS[0], ...DATASETS]) {
    const { table } = await loadDataset(keelFile(dataset));
    const row = { dataset };
    for (const name of CLASSIFIERS) row[name] = await costInFits(table, name);
    rows.push(row);
  }
  printTable('guided: all budgets up to 0.3, in fits on all rows', rows.slice(1));
  printTable(
    'select with guided',
    CLASSIFIERS.map((name) => timeSelect('shuttle', keelFile('shuttle'), name, 0.3)),
  );
}

export function guidedMillion() {
  printTable('select with guided', [timeSelect('1,000,000 x 8', noisyCsv(1_000_000, 8), 'boosting', 0.1)]);
}
