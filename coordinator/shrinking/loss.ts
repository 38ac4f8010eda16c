import type { Metric } from '../../shared/study/analysis-settings.ts';
import type { ScoreRecord } from '../../shared/study/records.ts';
import { type Criterion, countsAt, foldValues, overFolds } from '../analysis/fold-metrics.ts';
import { studentQuantile } from '../statistics/distributions.ts';
import { rootMeanSquare } from '../statistics/least-squares.ts';
import { deviation } from '../statistics/sums.ts';

/** Of a loss's interval. The limit is held against its upper end, which is passed one time in ten. */
export const CONFIDENCE = 0.8;
/** Where no test row shows a loss, one worth this many rows is still missed one time in ten: -ln 0.1. */
const UNSEEN_ROWS = 2.3;

/** One set's loss departs from its method's mean by about this share of it, however many rows test it. */
const SET_DEVIATION = 0.25;

/** In points, which are hundredths of the metric. A negative loss is a gain. */
export interface Loss {
  metric: Metric;
  /** The score after training on all rows. */
  before: number;
  loss: number;
  low: number;
  high: number;
}

export interface Design {
  /** In one repeat. */
  folds: number;
  /** The independent rows, or groups, that they test. */
  units: number;
}

/** A loss as cross-validation measured it. */
export interface MeasuredLoss extends Pick<Loss, 'metric' | 'before' | 'loss'>, Design {
  /** By repeat, then fold. */
  byFold: number[];
}

/** The metric in one cell of the grid, in points. */
export function scoreAt(records: ScoreRecord[], cell: number, criterion: Criterion, folds: number) {
  const counts = countsAt(records, new Array(records.length).fill(cell));
  return {
    value: 100 * overFolds(counts, criterion, folds),
    byFold: foldValues(counts, criterion, folds).map((value) => 100 * value),
  };
}

export function measureLoss(
  full: ScoreRecord[],
  reduced: ScoreRecord[],
  criterion: Criterion,
  design: Design,
): MeasuredLoss {
  const [before, after] = [full, reduced].map((records) => scoreAt(records, 0, criterion, design.folds));
  const byFold = before.byFold.map((value, fold) => value - after.byFold[fold]);
  return { metric: criterion.metric, before: before.value, loss: before.value - after.value, byFold, ...design };
}

/**
 * Takes half of a size's loss, and a quarter of each neighbour's, which evens out the luck of single sets. Losses fall
 * ever more slowly with size, so this errs upwards.
 */
export function smoothed(smaller: MeasuredLoss, own: MeasuredLoss, larger = own): MeasuredLoss {
  const mixed = (read: (size: MeasuredLoss) => number): number => (read(smaller) + 2 * read(own) + read(larger)) / 4;
  const byFold = own.byFold.map((_, fold) => mixed((size) => size.byFold[fold]));
  return { ...own, loss: mixed(({ loss }) => loss), byFold };
}

/**
 * Student's interval for the loss of one more set. Folds are its units, so it takes in groups and time.
 * Repeats test the same rows again: they steady the estimate and its spread, but count as no further folds.
 */
export function withInterval({ metric, before, loss, byFold, folds, units }: MeasuredLoss): Loss {
  const repeats = byFold.length / folds;
  const spreads = Array.from({ length: repeats }, (_, at) => deviation(byFold.slice(at * folds, (at + 1) * folds)));
  const [spread, ofOneSet] = [rootMeanSquare(spreads), SET_DEVIATION * loss];
  const standardError = Math.sqrt((spread * spread) / folds + ofOneSet * ofOneSet);
  const seen = studentQuantile((1 - CONFIDENCE) / 2, repeats * (folds - 1)) * standardError;
  const unseen = (100 * UNSEEN_ROWS) / units;
  const margin = Math.sqrt(seen * seen + unseen * unseen);
  return { metric, before, loss, low: loss - margin, high: loss + margin };
}
