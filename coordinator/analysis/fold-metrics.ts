// From the counts that folds store to the numbers that are tuned, ranked and tested.

import type { Metric } from '../../shared/study/analysis-settings.ts';
import type { Protocol } from '../../shared/study/manifest.ts';
import type { Counts, ScoreRecord } from '../../shared/study/records.ts';
import { type ClassCounts, meanAuc, metricOf } from '../statistics/metrics.ts';
import { TIE } from '../statistics/ranks.ts';
import { mean } from '../statistics/sums.ts';

/** A metric, with the index of the dataset's positive class. */
export interface Criterion {
  metric: Metric;
  positive: number;
}

/** Called for every cell of every fold, where taking the counts apart by destructuring would show. */
function valueIn(counts: ClassCounts, { metric, positive }: Criterion): number {
  return metric === 'auc' ? meanAuc(counts[3], counts[4]) : metricOf[metric](counts[0], counts[1], counts[2], positive);
}

function countsOf({ actual, correct, predicted, auc }: Counts, cell: number): ClassCounts {
  return auc
    ? [actual, correct[cell], predicted[cell], auc.sets, auc.sums[cell]]
    : [actual, correct[cell], predicted[cell]];
}

export function cellMetric(counts: Counts, cell: number, criterion: Criterion): number {
  return valueIn(countsOf(counts, cell), criterion);
}

/** Ties go to the first cell. */
function bestCell(counts: Counts, scoreOf: (cell: number) => number): number {
  let best = 0;
  let highest = -Infinity;
  for (let cell = 0; cell < counts.correct.length; cell++) {
    const score = scoreOf(cell);
    if (score > highest + TIE) [best, highest] = [cell, score];
  }
  return best;
}

/** Each fold's counts in its cell. */
export function countsAt(records: ScoreRecord[], cells: number[]): ClassCounts[] {
  return records.map(({ outer }, fold) => countsOf(outer, cells[fold]));
}

function byRepeat(counts: ClassCounts[], folds: number): ClassCounts[][] {
  return Array.from({ length: counts.length / folds }, (_, at) => counts.slice(at * folds, (at + 1) * folds));
}

export function pooled(folds: ClassCounts[]): ClassCounts {
  const total = folds[0].map((counts) => counts.map(() => 0)) as ClassCounts;
  for (const fold of folds) {
    for (let part = 0; part < total.length; part++) {
      const sums = total[part];
      for (let label = 0; label < sums.length; label++) sums[label] += fold[part][label];
    }
  }
  return total;
}

/** Accuracy is a mean over folds. The other metrics pool each repeat's counts, since a fold may lack a class. */
export function overFolds(counts: ClassCounts[], criterion: Criterion, folds: number): number {
  const parts = criterion.metric === 'accuracy' ? counts : byRepeat(counts, folds).map(pooled);
  return mean(parts.map((part) => valueIn(part, criterion)));
}

/** What each fold adds to the pooled metric: its jackknife pseudo-value, centred so that they average to that metric. */
function contributions(repeat: ClassCounts[], criterion: Criterion): number[] {
  const total = pooled(repeat);
  const less = (fold: ClassCounts) =>
    total.map((counts, part) => counts.map((count, label) => count - fold[part][label])) as ClassCounts;
  const without = repeat.map((fold) => valueIn(less(fold), criterion));
  const [whole, centre] = [valueIn(total, criterion), mean(without)];
  return without.map((value) => whole + (repeat.length - 1) * (centre - value));
}

/**
 * A fold that lacks a class has a metric of other classes, or none, and a test of those can contradict the score.
 * Nor has a fold a precision if it never predicts the positive class, which differs between selectors.
 */
export function foldValues(counts: ClassCounts[], criterion: Criterion, folds: number): number[] {
  const { metric } = criterion;
  const hasAllClasses = counts.every(([actual]) => !actual.includes(0));
  const standAlone = folds === 1 || metric === 'accuracy' || (hasAllClasses && metric !== 'precision');
  if (standAlone) return counts.map((fold) => valueIn(fold, criterion));
  return byRepeat(counts, folds).flatMap((repeat) => contributions(repeat, criterion));
}

/** The cell that the inner folds favour. */
export function nestedCell({ inner }: ScoreRecord, criterion: Criterion): number {
  return inner ? bestCell(inner, (cell) => cellMetric(inner, cell, criterion)) : 0;
}

/** The cell of each fold. */
export function chosenCells(
  records: ScoreRecord[],
  tuning: Protocol['tuning'],
  criterion: Criterion,
  folds: number,
): number[] {
  if (tuning === 'nested') return records.map((record) => nestedCell(record, criterion));
  const everywhere = (cell: number) => records.map(() => cell);
  return everywhere(
    bestCell(records[0].outer, (cell) => overFolds(countsAt(records, everywhere(cell)), criterion, folds)),
  );
}
