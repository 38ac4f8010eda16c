import { encodeRows, fitEncoding } from '../../data/encoding.ts';
import { stratifiedFolds } from '../../data/fold-rules.ts';
import { type Split, splitAt } from '../../data/folds.ts';
import type { Table } from '../../data/table.ts';
import { allRows, takeRows } from '../../numeric/points.ts';
import { type Random, randomStream } from '../../numeric/random.ts';
import { type Classifier, runClassifier } from '../classifiers/classifier.ts';
import { knn } from '../classifiers/knn.ts';
import { naiveBayes } from '../classifiers/naive-bayes.ts';
import { randomForest } from '../classifiers/random-forest.ts';
import { svm } from '../classifiers/svm.ts';
import type { Params } from '../parameters.ts';
import type { FeatureSet } from './feature-set.ts';

const FOLDS = 5;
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
  naiveBayes: { classifier: naiveBayes, grid: [{}] },
  sampledSvm: { classifier: svm, grid: smoothAndFlexible, isSampled: true },
  // Beside `knn`, it shows what the rows outside the sample are worth.
  sampledKnn: { classifier: knn, grid: neighbourGrid, isSampled: true },
} satisfies Record<string, Trial>;

/** Each trial's accuracy in its best cell, and how many different rows that was measured on. */
export type TrialResults = Record<keyof typeof TRIALS | 'testedRows', number>;

/** The versions of the classifiers that the trials run. */
export function trialVersions(): Record<string, number> {
  return Object.fromEntries(Object.values(TRIALS).map(({ classifier }) => [classifier.name, classifier.version]));
}

/** One fold of a large dataset is enough; a small one is cross-validated several times. */
function* splitsOf({ rows, labels, classes }: Table, random: Random): Generator<Split> {
  const folds = Math.min(FOLDS, rows);
  let predictions = 0;
  for (let repeat = 0; repeat < MOST_REPEATS && predictions < ENOUGH_PREDICTIONS; repeat++) {
    const foldOf = stratifiedFolds(labels, classes.length, folds, random);
    for (let fold = 0; fold < folds && predictions < ENOUGH_PREDICTIONS; fold++) {
      const { train, test } = splitAt({ count: folds, foldOf }, fold, random);
      // Test rows are in file order, which may follow the classes.
      const stride = Math.ceil(test.length / MOST_TEST_ROWS);
      const tested = test.filter((_, place) => place % stride === 0);
      predictions += tested.length;
      yield { train: train.subarray(0, MOST_TRAINING_ROWS), test: tested };
    }
  }
}

export async function runTrials(table: Table, seed: number): Promise<TrialResults> {
  const random = randomStream({ seed }, 'features');
  const tallies = Object.entries<Trial>(TRIALS).map(([name, trial]) => ({
    name,
    ...trial,
    hits: trial.grid.map(() => 0),
  }));
  let predictions = 0;
  for (const split of splitsOf(table, random)) {
    // Fitted on the training rows alone: the encoding of symbols would otherwise carry the test labels.
    const encoding = fitEncoding(table, split.train);
    const [all, test] = [split.train, split.test].map((rows) => encodeRows(table, encoding, rows));
    const sample = all.rows > SAMPLE_ROWS ? takeRows(all, allRows(SAMPLE_ROWS)) : all;
    for (const { classifier, grid, isSampled, hits } of tallies) {
      const train = isSampled ? sample : all;
      const cells = await runClassifier(classifier, { train, unselected: train, test }, grid, random);
      for (const [cell, predicted] of cells.entries()) {
        for (let row = 0; row < test.rows; row++) if (predicted[row] === test.y[row]) hits[cell]++;
      }
    }
    predictions += test.rows;
  }
  const accuracies = Object.fromEntries(tallies.map(({ name, hits }) => [name, Math.max(...hits) / predictions]));
  return { ...accuracies, testedRows: Math.min(table.rows, predictions) } as TrialResults;
}

/** The landmarks of `advise`: small versions of the classifiers, tested on about a thousand held-out rows. */
export const trials: FeatureSet = {
  name: 'trials',
  // It rises with the version of any classifier that the trials run.
  version: Object.values(trialVersions()).reduce((own, version) => own + version - 1, 1),
  cost: ({ rows, columns }) => 0.05 + 2e-7 * Math.min(rows, MOST_TRAINING_ROWS) * (columns + 10),
  measure: runTrials,
};
