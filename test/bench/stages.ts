import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveClassifiers } from '../../coordinator/study/classifiers.ts';
import { studyFromValue } from '../../coordinator/study/study-source.ts';
import { selectFrom } from '../../shared/methods/checks/selector-checks.ts';
import { classifiers, findClassifier } from '../../shared/methods/classifiers/registry.ts';
import { defaultsOf } from '../../shared/methods/parameters.ts';
import { findSelector } from '../../shared/methods/selectors/registry.ts';
import { allRows, takeRows } from '../../shared/numeric/points.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { runJ48 } from '../conformance/j48.ts';
import { encodedFolds, timed } from '../conformance/peer-comparison.ts';
import { peerPython } from '../support/python.ts';
import { referencePath } from '../support/reference.ts';
import { freshPath, printTable, timeProcess } from './measure.ts';

const DATASETS = ['segment', 'phoneme', 'spambase', 'satimage', 'banana', 'thyroid', 'optdigits', 'splice', 'titanic'];
const WEKA_JAR = process.env.WEKA_JAR ?? '/usr/share/java/weka.jar';
const random = () => randomStream({ seed: 1 }, 'classifier');
const firstFold = async (name) => (await encodedFolds(`keel:${name}`))[0];

/** As for the peers, the least of up to three runs. Each gets its own copy of the rows, so that nothing is cached. */
async function leastMs(stage, { train, test }) {
  const times = [];
  while (times.length < 3 && times.reduce((sum, ms) => sum + ms, 0) < 2_000) {
    const copy = takeRows(train, allRows(train.rows));
    times.push((await timed(() => stage(copy, test))).ms);
  }
  return Math.min(...times);
}

function classifierStage(classifier, grid = [defaultsOf(classifier.parameters)]) {
  return (train, test) => classifier.predict(train, test, grid, random());
}

function ourStages() {
  const yardstick = JSON.parse(readFileSync(referencePath('peers/yardstick.json'), 'utf8'));
  const specs = resolveClassifiers(studyFromValue(yardstick), [...yardstick.classifiers, 'glm', 'c4.5']);
  const selectorStage = (selector) => (train) => selectFrom(selector, train, defaultsOf(selector.parameters));
  return [
    ...specs.map(({ method, grid }) => [method, classifierStage(findClassifier(method), grid)]),
    ['glm, peer as tight', classifierStage(findClassifier('glm'))],
    ...['enn', 'renn', 'tomek', 'k-means'].map((name) => [name, selectorStage(findSelector(name))]),
  ];
}

function foldFiles(folds) {
  return folds.map(({ train, test }) => {
    const path = freshPath('fold.json');
    writeFileSync(
      path,
      JSON.stringify([train, test], (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)),
    );
    return path;
  });
}

function peerTimes(folds) {
  const files = foldFiles(folds);
  const script = join(import.meta.dirname, 'stages.py');
  const times = JSON.parse(timeProcess(peerPython(), [script, referencePath('peers'), ...files]).stdout);
  // Twice over, so that the times kept are those of a warm JVM.
  const j48 = existsSync(WEKA_JAR) ? runJ48(WEKA_JAR, [...folds, ...folds]).slice(folds.length) : [];
  return times.map((ofFold, place) => ({ ...ofFold, 'c4.5': j48[place]?.ms }));
}

async function compareStages(title, ours, datasets, peerTimesOf) {
  const folds = await Promise.all(datasets.map(firstFold));
  const theirs = peerTimesOf(folds);
  const rows = [];
  for (const [name, stage] of ours) {
    // A sweep runs each stage thousands of times, so its code is compiled by then.
    for (const fold of folds) await leastMs(stage, fold);
    const row = { stage: name };
    for (const [place, fold] of folds.entries()) {
      const ms = await leastMs(stage, fold);
      const peer = theirs[place][name];
      row[datasets[place]] = `${Number(ms.toPrecision(2))}${peer ? ` (${(peer / ms).toFixed(1)}x)` : ''}`;
    }
    rows.push(row);
  }
  printTable(`${title}: CPU ms for one fold, and times faster than the peer`, rows);
}

export const stages = () => compareStages('Stages', ourStages(), DATASETS, peerTimes);

export function baselines() {
  const ours = ['near-miss', 'oss', 'ncr', 'facility-location', 'rmhc', 'ssma']
    .map(findSelector)
    .map((selector) => [selector.name, (train) => selectFrom(selector, train, defaultsOf(selector.parameters))]);
  const python = timeProcess(referencePath('peers/python-env'), ['all']).stdout.trim();
  const script = join(import.meta.dirname, 'baselines.py');
  const peerTimesOf = (folds) => JSON.parse(timeProcess(python, [script, ...foldFiles(folds)]).stdout);
  return compareStages('Baselines', ours, ['segment', 'phoneme', 'spambase'], peerTimesOf);
}

export async function everyClassifier() {
  const [small, large] = await Promise.all(['wine', 'pima'].map(firstFold));
  const rows = [];
  for (const classifier of classifiers) {
    const stage = classifierStage(classifier);
    rows.push({ classifier: classifier.name, wine: await leastMs(stage, small), pima: await leastMs(stage, large) });
  }
  printTable('Classifiers: CPU ms for one fold with default parameters', rows);
}
