import type { Metric } from '../../shared/study/analysis-settings.ts';
import { sum } from './sums.ts';

/** Per class: test rows, true positives and rows predicted; with class scores, the folds that have an AUC and their sum. */
export type ClassCounts = [actual: number[], correct: number[], predicted: number[], ...auc: number[][]];

type MetricOf = (actual: number[], correct: number[], predicted: number[], positive: number) => number;

/** 0 / 0 counts as 0, as in scikit-learn. */
const share = (part: number, whole: number) => (whole === 0 ? 0 : part / whole);

function dot(a: number[], b: number[]): number {
  let total = 0;
  for (let label = 0; label < a.length; label++) total += a[label] * b[label];
  return total;
}

/** Over the classes that have test rows. */
function meanRecall(actual: number[], correct: number[]): number {
  let total = 0;
  let classes = 0;
  for (let label = 0; label < actual.length; label++) {
    if (actual[label] === 0) continue;
    total += correct[label] / actual[label];
    classes++;
  }
  return total / classes;
}

/** Newton's method, from above: a root taken with `pow` or `exp` could differ between Node versions. */
function geometricMeanRecall(actual: number[], correct: number[]): number {
  let root = meanRecall(actual, correct);
  for (;;) {
    let ratio = 1;
    let classes = 0;
    for (let label = 0; label < actual.length; label++) {
      if (actual[label] === 0) continue;
      if (correct[label] === 0) return 0;
      ratio *= correct[label] / actual[label] / root;
      classes++;
    }
    const next = root * (1 + (ratio - 1) / classes);
    if (!(next < root)) return root;
    root = next;
  }
}

/** Over the classes that occur or are predicted. */
const macroF1: MetricOf = (actual, correct, predicted) => {
  let total = 0;
  let classes = 0;
  for (let label = 0; label < actual.length; label++) {
    if (actual[label] + predicted[label] === 0) continue;
    total += (2 * correct[label]) / (actual[label] + predicted[label]);
    classes++;
  }
  return total / classes;
};

/** Kappa and MCC share a numerator. Where only one class is in play they are 0 / 0, which counts as no skill. */
function agreement(scale: (rowsSquared: number, actual: number[], predicted: number[]) => number): MetricOf {
  return (actual, correct, predicted) => {
    const rows = sum(actual);
    const denominator = scale(rows * rows, actual, predicted);
    return denominator === 0 ? 0 : (sum(correct) * rows - dot(actual, predicted)) / denominator;
  };
}

export const metricOf: Record<Exclude<Metric, 'auc'>, MetricOf> = {
  accuracy: (actual, correct) => sum(correct) / sum(actual),
  'balanced-accuracy': meanRecall,
  'macro-f1': macroF1,
  kappa: agreement((all, actual, predicted) => all - dot(actual, predicted)),
  mcc: agreement((all, actual, predicted) =>
    Math.sqrt((all - dot(actual, actual)) * (all - dot(predicted, predicted))),
  ),
  'g-mean': geometricMeanRecall,
  f1: (actual, correct, predicted, positive) => share(2 * correct[positive], actual[positive] + predicted[positive]),
  precision: (_, correct, predicted, positive) => share(correct[positive], predicted[positive]),
  recall: (actual, correct, _, positive) => share(correct[positive], actual[positive]),
};

/** One against the rest: each class's mean over the folds that hold it and another, and then the mean of the classes. */
export function meanAuc(sets: number[] = [], areas: number[] = []): number {
  return meanRecall(sets, areas);
}
