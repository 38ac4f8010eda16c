import type { TrialResults } from '../../../shared/methods/meta-features/trials.ts';

// The features and models that `advise` chooses among. Its validation covers that choice, but not this list:
// after a change made in the light of validation results, the figures are optimistic, and the docs must say so.

/** What is measured on a dataset. The compressions are those of all rows, by selector. */
export interface Measurements extends TrialResults {
  rows: number;
  enn: number;
  ib2: number;
}

/** Keeps a ratio of two small error rates from being noise alone. */
const ERROR_SMOOTHING = 0.005;
/** What an estimate misses by even where no test row is wrong. */
const LEAST_SPREAD = 0.005;

/**
 * More rows close the gap between the SVM's accuracy on new rows and on its own, here by as much as they shrink kNN's
 * error. What it gets wrong even on its own rows is due to its grid, and stays.
 */
function svmOf({ sampledSvm, sampledSvmOnSample, sampledKnn, knn }: Measurements): number {
  const shrinkage = Math.min(1, (1 - knn + ERROR_SMOOTHING) / (1 - sampledKnn + ERROR_SMOOTHING));
  return sampledSvm + Math.max(0, sampledSvmOnSample - sampledSvm) * (1 - shrinkage);
}

/** `own` is the trial of the classifier `method`, or the best trial for a classifier that has none. */
export function featuresOf(measured: Measurements, method: string) {
  const { knn, forest, boosting, naiveBayes, enn, ib2, rows } = measured;
  const svm = svmOf(measured);
  const best = Math.max(knn, svm, forest, boosting, naiveBayes);
  const own =
    new Map(Object.entries({ knn, svm, 'random-forest': forest, boosting, 'naive-bayes': naiveBayes })).get(method) ??
    best;
  // The best cell of a grid overstates its accuracy in proportion to this.
  const standardError = Math.sqrt((own * (1 - own)) / rows);
  return { own, best, standardError, knn, svm, forest, naiveBayes, enn, ib2 };
}

export type FeatureName = keyof ReturnType<typeof featuresOf>;

/** Each is a least-squares line on these features. The first wins a tie. */
export const CANDIDATES: readonly (readonly FeatureName[])[] = [
  ['own'],
  ['own', 'standardError'],
  ['own', 'best'],
  ['own', 'best', 'standardError'],
  ['knn', 'svm', 'forest', 'naiveBayes'],
  ['knn', 'svm', 'forest', 'naiveBayes', 'best', 'standardError'],
  ['enn', 'ib2'],
  ['own', 'enn', 'ib2'],
  ['knn', 'svm', 'forest', 'naiveBayes', 'best', 'standardError', 'enn', 'ib2'],
];

/** The unit in which errors are counted, so that intervals widen for few rows and for accuracies near a half. */
export function spreadOf(accuracy: number, { testedRows }: Measurements): number {
  // With one hit and one miss added, since a few rows without an error do not show that there are none.
  const smoothed = (accuracy * testedRows + 1) / (testedRows + 2);
  return Math.sqrt((smoothed * (1 - smoothed)) / testedRows + LEAST_SPREAD * LEAST_SPREAD);
}
