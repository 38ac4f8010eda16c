import type { Metric } from '../../shared/study/analysis-settings.ts';
import type { ScoreRecord } from '../../shared/study/records.ts';
import { type Criterion, countsAt, foldValues, overFolds } from '../analysis/fold-metrics.ts';
import { studentQuantile } from '../statistics/distributions.ts';
import { deviation } from '../statistics/sums.ts';

/** Of a loss's interval. The limit is held against its upper end, which is passed one time in ten. */
export const CONFIDENCE = 0.8;
/** Where no test row shows a loss, one worth this many rows is still missed one time in ten: -ln 0.1. */
const UNSEEN_ROWS = 2.3;

/** In points, which are hundredths of the metric. A negative loss is a gain. */
export interface Loss {
  metric: Metric;
  /** The score after training on all rows. */
  before: number;
  loss: number;
  low: number;
  high: number;
}

/** The metric in one cell of the grid, in points: over all folds, and in each. */
export function scoreAt(records: ScoreRecord[], cell: number, criterion: Criterion) {
  const counts = countsAt(
    records,
    records.map(() => cell),
  );
  return {
    value: 100 * overFolds(counts, criterion, records.length),
    folds: foldValues(counts, criterion, records.length).map((value) => 100 * value),
  };
}

/**
 * Student's interval of the paired differences. Folds are its units, so it takes in groups and time, and the luck of
 * each fold's selection. `testedUnits` counts the independent test rows, or groups.
 */
export function lossOf(full: ScoreRecord[], reduced: ScoreRecord[], criterion: Criterion, testedUnits: number): Loss {
  const [before, after] = [full, reduced].map((records) => scoreAt(records, 0, criterion));
  const differences = before.folds.map((value, fold) => value - after.folds[fold]);
  const standardError = deviation(differences) / Math.sqrt(full.length);
  const seen = studentQuantile((1 - CONFIDENCE) / 2, full.length - 1) * standardError;
  const unseen = (100 * UNSEEN_ROWS) / testedUnits;
  const margin = Math.sqrt(seen * seen + unseen * unseen);
  const loss = before.value - after.value;
  return { metric: criterion.metric, before: before.value, loss, low: loss - margin, high: loss + margin };
}
