import { type EncodingSettings, encodeRows, fitEncoding } from '../../data/encoding.ts';
import { rowsByValue } from '../../data/fold-rules.ts';
import { cutFolds, type Split, splitAt, studyFolds, unitsOf } from '../../data/folds.ts';
import type { Table } from '../../data/table.ts';
import { allRows, argMax, type LabelledPoints, takeRows } from '../../numeric/points.ts';
import { type Random, randomStream } from '../../numeric/random.ts';
import { boosting } from '../classifiers/boosting.ts';
import { type Classifier, runClassifier } from '../classifiers/classifier.ts';
import { knn } from '../classifiers/knn.ts';
import { naiveBayes } from '../classifiers/naive-bayes.ts';
import { randomForest } from '../classifiers/random-forest.ts';
import { svm } from '../classifiers/svm.ts';
import type { Params } from '../parameters.ts';
import type { FeatureSet } from './feature-set.ts';

const FOLDS = 5;
/** A study's default. Fewer blocks of time would be tested further from their training rows. */
const TIME_FOLDS = 10;
const MOST_GIVEN_FOLDS = 100;
const MOST_REPEATS = 3;
const ENOUGH_PREDICTIONS = 1_000;
const MOST_TEST_ROWS = 2_000;
const MOST_TRAINING_ROWS = 50_000;
const SAMPLE_ROWS = 800;

interface Trial {
  classifier: Classifier;
  grid: Params[];
  /** Whether it learns from `SAMPLE_ROWS` rows at most. */
  isSampled?: boolean;
}

const neighbourGrid = [1, 3, 5, 9, 15, 25, 39].map((k) => ({ k }));
const smoothAndFlexible = [
  { C: 10, gamma: 0.05 },
  { C: 100, gamma: 0.5 },
];

const TRIALS = {
  knn: { classifier: knn, grid: neighbourGrid },
  forest: { classifier: randomForest, grid: [{ trees: 15 }] },
  boosting: { classifier: boosting, grid: [5, 15].map((trees) => ({ trees, rate: 0.4, leaves: 31, minLeafRows: 20 })) },
  naiveBayes: { classifier: naiveBayes, grid: [{}] },
  sampledSvm: { classifier: svm, grid: smoothAndFlexible, isSampled: true },
  // Beside `knn`, it shows what the rows outside the sample are worth.
  sampledKnn: { classifier: knn, grid: neighbourGrid, isSampled: true },
} satisfies Record<string, Trial>;

/** Each trial's accuracy in its best cell. */
export interface TrialResults extends Record<keyof typeof TRIALS, number> {
  /** The sampled SVM's accuracy, in the same cell, on the rows that it learnt from. */
  sampledSvmOnSample: number;
  /** How many independent rows the accuracies were measured on. */
  testedRows: number;
}

/** Kish's effective sample size, for rows that stand or fall with their group. */
function independentRows(table: Table, rows: Iterable<number>): number {
  const distinct = Int32Array.from(new Set(rows));
  const { groups } = unitsOf(table, distinct);
  if (!groups) return distinct.length;
  const squares = rowsByValue(groups).reduce((sum, group) => sum + group.length * group.length, 0);
  return Math.round((distinct.length * distinct.length) / squares);
}

/** Evenly spaced, since the file's order may follow the classes. */
function atMost(count: number, list: Int32Array): Int32Array {
  const stride = Math.ceil(list.length / count);
  return list.filter((_, index) => index % stride === 0);
}

/** Random folds are alike, so one of a large dataset is enough; a small one is cross-validated several times. */
function* randomSplits(table: Table, random: Random): Generator<Split> {
  const tested: number[] = [];
  for (let repeat = 0; repeat < MOST_REPEATS && tested.length < ENOUGH_PREDICTIONS; repeat++) {
    const folds = cutFolds(table.labels, table.classes.length, table, FOLDS, random);
    for (let fold = 0; fold < folds.count; fold++) {
      const predictions = repeat === 0 ? independentRows(table, tested) : tested.length;
      if (predictions >= ENOUGH_PREDICTIONS) return;
      const split = splitAt(folds, fold, random);
      const test = atMost(MOST_TEST_ROWS, split.test);
      tested.push(...test);
      yield { train: split.train, test };
    }
  }
}

/** Blocks of time and ready-made folds differ from each other, so each has its share of the test rows. */
function* givenSplits(table: Table, seed: number, random: Random): Generator<Split> {
  const folds = studyFolds(table, TIME_FOLDS, seed, 0);
  const chosen = atMost(MOST_GIVEN_FOLDS, allRows(folds.count));
  for (const fold of chosen) {
    const { train, test } = splitAt(folds, fold, random);
    if (train.length > 0) yield { train, test: atMost(MOST_TEST_ROWS / chosen.length, test) };
  }
}

/** By cell: the rows from `start` to `end` that were predicted rightly are added to `hits`. */
function addHits(hits: number[], cells: Int32Array[], { y }: LabelledPoints, start: number, end: number): void {
  for (const [cell, predicted] of cells.entries()) {
    for (let row = start; row < end; row++) if (predicted[row] === y[row]) hits[cell]++;
  }
}

export async function runTrials(table: Table, seed: number, settings?: EncodingSettings): Promise<TrialResults> {
  const random = randomStream({ seed }, 'features');
  const counters = Object.entries<Trial>(TRIALS).map(([name, trial]) => ({
    name,
    ...trial,
    hits: trial.grid.map(() => 0),
  }));
  const svmHitsOnSample = smoothAndFlexible.map(() => 0);
  const tested: number[] = [];
  let sampledRows = 0;
  for (const split of table.folds || table.times ? givenSplits(table, seed, random) : randomSplits(table, random)) {
    const trainRows = split.train.subarray(0, MOST_TRAINING_ROWS);
    // Fitted on the training rows alone: the encoding of symbols would otherwise carry the test labels.
    const encoding = fitEncoding(table, trainRows, settings);
    const testAndSampleRows = Int32Array.of(...split.test, ...trainRows.subarray(0, SAMPLE_ROWS));
    const [all, test, testAndSample] = [trainRows, split.test, testAndSampleRows].map((rows) =>
      encodeRows(table, encoding, rows),
    );
    const sample = all.rows > SAMPLE_ROWS ? takeRows(all, allRows(SAMPLE_ROWS)) : all;
    for (const { classifier, grid, isSampled, hits } of counters) {
      const train = isSampled ? sample : all;
      const asked = classifier === svm ? testAndSample : test;
      const cells = await runClassifier(classifier, { train, unselected: train, test: asked }, grid, random);
      addHits(hits, cells, asked, 0, test.rows);
      addHits(svmHitsOnSample, cells, asked, test.rows, asked.rows);
    }
    tested.push(...split.test);
    sampledRows += sample.rows;
  }
  const accuracies = Object.fromEntries(counters.map(({ name, hits }) => [name, Math.max(...hits) / tested.length]));
  const [svmCell] = counters.filter(({ classifier }) => classifier === svm).map(({ hits }) => argMax(hits));
  return {
    ...accuracies,
    sampledSvmOnSample: svmHitsOnSample[svmCell] / sampledRows,
    testedRows: independentRows(table, tested),
  } as TrialResults;
}

/** The landmarks of `advise`: small versions of the classifiers, tested on about a thousand held-out rows. */
export const trials: FeatureSet = {
  name: 'trials',
  version: `2 (${[knn, randomForest, boosting, naiveBayes, svm].map(({ name, version }) => `${name} ${version}`).join(', ')})`,
  cost: ({ rows, columns }) => 0.05 + 2e-7 * Math.min(rows, MOST_TRAINING_ROWS) * (columns + 10),
  measure: async (table, seed, settings) => ({ ...(await runTrials(table, seed, settings)) }),
};
