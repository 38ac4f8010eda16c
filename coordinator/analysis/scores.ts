import {
  type DatasetSpec,
  isCrossValidated,
  type Manifest,
  METRICS,
  type Metric,
} from '../../shared/study/manifest.ts';
import type { Counts, FailureRecord, ResultRecord, ScoreRecord } from '../../shared/study/records.ts';
import type { DatasetResults, Outcome, RunResults } from '../results/run-results.ts';
import { metricOf } from '../statistics/metrics.ts';
import { TIE } from '../statistics/ranks.ts';
import { mean } from '../statistics/sums.ts';

/** Why there is no number: some fold failed, some fold is not computed yet, or the run does not ask for it. */
export interface Gap {
  status: 'failed' | 'pending' | 'not-asked';
}

export interface Measured {
  status: 'complete';
  value: number;
  /** By repeat, then fold. */
  folds: number[];
}

/** `value` and `folds` are in the study's metric. `folds` is what the tests on a single dataset compare. */
export interface Score extends Measured {
  metrics: Record<Metric, number>;
  /** For each fold, the chosen place in the classifier's grid. */
  cells: number[];
  /** Folds in which the selector left no rows. */
  emptyFolds: number;
}

export interface SelectorScores {
  compression: Measured | Gap;
  /** Selection time, alone and uncached. */
  seconds: Measured | Gap;
  /** By classifier. */
  scores: (Score | Gap)[];
}

/** The folds of one result that failed for one reason. */
export interface Failure extends Pick<FailureRecord, 'cause' | 'message'> {
  dataset: string;
  selector: string;
  /** A classifier's label, `selection` or `timing`. */
  step: string;
  folds: number;
}

export interface RunScores {
  manifest: Manifest;
  /** By dataset, then selector, in the manifest's order. */
  datasets: SelectorScores[][];
  failures: Failure[];
  /** Counts of the per-fold results that the run asks for. */
  progress: { complete: number; failed: number; pending: number };
}

export function isResult<Result extends ResultRecord>(outcome: Outcome<Result>): outcome is Result {
  return outcome !== undefined && outcome.kind !== 'failure';
}

export function cellMetric({ actual, correct, predicted }: Counts, cell: number, metric: Metric): number {
  return metricOf[metric](actual, correct[cell], predicted[cell]);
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

/** A fold's counts in one cell: per class, the test rows, the true positives and the rows predicted. */
type Tally = Parameters<(typeof metricOf)[Metric]>;

function talliesOf(records: ScoreRecord[], cells: number[]): Tally[] {
  return records.map(({ outer }, fold) => [outer.actual, outer.correct[cells[fold]], outer.predicted[cells[fold]]]);
}

function byRepeat(tallies: Tally[], folds: number): Tally[][] {
  return Array.from({ length: tallies.length / folds }, (_, at) => tallies.slice(at * folds, (at + 1) * folds));
}

function pooled(tallies: Tally[]): Tally {
  const total = tallies[0].map((counts) => counts.map(() => 0)) as Tally;
  for (const tally of tallies) {
    for (let part = 0; part < total.length; part++) {
      for (let label = 0; label < total[part].length; label++) total[part][label] += tally[part][label];
    }
  }
  return total;
}

/** Accuracy is a mean over folds. The other metrics pool each repeat's counts, since a fold may lack a class. */
function overFolds(tallies: Tally[], metric: Metric, folds: number): number {
  const parts = metric === 'accuracy' ? tallies : byRepeat(tallies, folds).map(pooled);
  return mean(parts.map((tally) => metricOf[metric](...tally)));
}

/** What each fold adds to the pooled metric: its jackknife pseudo-value, centred so that they average to that metric. */
function contributions(repeat: Tally[], metric: Metric): number[] {
  const total = pooled(repeat);
  const less = (tally: Tally) =>
    total.map((counts, part) => counts.map((count, at) => count - tally[part][at])) as Tally;
  const without = repeat.map((tally) => metricOf[metric](...less(tally)));
  const [whole, centre] = [metricOf[metric](...total), mean(without)];
  return without.map((value) => whole + (repeat.length - 1) * (centre - value));
}

/** A fold that lacks a class has a metric of other classes, or none, and a test of those can contradict the score. */
function foldValues(tallies: Tally[], metric: Metric, folds: number): number[] {
  const standAlone = metric === 'accuracy' || tallies.every(([actual]) => !actual.includes(0));
  if (standAlone) return tallies.map((tally) => metricOf[metric](...tally));
  return byRepeat(tallies, folds).flatMap((repeat) => contributions(repeat, metric));
}

/** The cell that the inner folds favour. */
export function nestedCell({ inner }: ScoreRecord, metric: Metric): number {
  return inner ? bestCell(inner, (cell) => cellMetric(inner, cell, metric)) : 0;
}

function scoreOf(records: ScoreRecord[], { protocol, analysis: { metric } }: Manifest, dataset: DatasetSpec): Score {
  const everywhere = (cell: number) => records.map(() => cell);
  const scoreOfCell = (cell: number) => overFolds(talliesOf(records, everywhere(cell)), metric, dataset.folds);
  const cells =
    protocol.tuning === 'nested'
      ? records.map((record) => nestedCell(record, metric))
      : everywhere(bestCell(records[0].outer, scoreOfCell));
  const tallies = talliesOf(records, cells);
  const metrics = {} as Record<Metric, number>;
  for (const name of METRICS) metrics[name] = overFolds(tallies, name, dataset.folds);
  return {
    status: 'complete',
    value: metrics[metric],
    folds: foldValues(tallies, metric, dataset.folds),
    metrics,
    cells,
    emptyFolds: records.filter((record) => record.empty).length,
  };
}

export function compressionOf({ before, after }: { before: number; after: number }): number {
  return (before - after) / before;
}

function measured(folds: number[]): Measured {
  return { status: 'complete', value: mean(folds), folds };
}

const NOT_ASKED: Gap = { status: 'not-asked' };

function scoreDataset(run: RunScores, dataset: DatasetSpec, { folds }: DatasetResults): SelectorScores[] {
  const { manifest, progress } = run;
  return manifest.selectors.map((selector, place) => {
    if (!isCrossValidated(manifest, dataset, selector)) {
      return { compression: NOT_ASKED, seconds: NOT_ASKED, scores: manifest.classifiers.map(() => NOT_ASKED) };
    }

    /** A number is given only when every fold is there: a mean of some folds would not pair with the others. */
    function summarise<Result extends ResultRecord, Summary>(
      step: string,
      outcomes: Outcome<Result>[],
      summaryOf: (records: Result[]) => Summary,
    ): Summary | Gap {
      const records = outcomes.filter(isResult);
      const failed = outcomes.filter((outcome): outcome is FailureRecord => outcome?.kind === 'failure');
      progress.complete += records.length;
      progress.failed += failed.length;
      progress.pending += outcomes.length - records.length - failed.length;
      if (records.length === outcomes.length) return summaryOf(records);
      for (const [message, cause] of new Map(failed.map((failure) => [failure.message, failure.cause]))) {
        const count = failed.filter((failure) => failure.message === message).length;
        run.failures.push({ dataset: dataset.name, selector: selector.label, step, cause, message, folds: count });
      }
      return { status: failed.length > 0 ? 'failed' : 'pending' };
    }

    const selections = folds.map((fold) => fold.selections[place]);
    const timings = folds.map((fold) => fold.timings[place]);
    return {
      compression: summarise('selection', selections, (records) => measured(records.map(compressionOf))),
      seconds: manifest.measureTime
        ? summarise('timing', timings, (records) => measured(records.map(({ ms }) => ms / 1000)))
        : NOT_ASKED,
      scores: manifest.classifiers.map(({ label }, classifier) => {
        const outcomes = folds.map((fold) => fold.scores[place][classifier]);
        return summarise(label, outcomes, (records) => scoreOf(records, manifest, dataset));
      }),
    };
  });
}

/** Sees each dataset's raw results, which are dropped afterwards. */
export type DatasetVisitor = (dataset: DatasetSpec, results: DatasetResults, scores: SelectorScores[]) => void;

/** Chooses each classifier's cell and sums up the folds. */
export async function scoreRun(results: RunResults, visit?: DatasetVisitor): Promise<RunScores> {
  const { manifest } = results;
  const run: RunScores = { manifest, datasets: [], failures: [], progress: { complete: 0, failed: 0, pending: 0 } };
  for (const [place, dataset] of manifest.datasets.entries()) {
    const read = await results.readDataset(place);
    run.datasets.push(scoreDataset(run, dataset, read));
    visit?.(dataset, read, run.datasets[place]);
  }
  return run;
}
