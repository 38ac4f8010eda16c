import { METRICS, type Metric } from '../../shared/study/analysis-settings.ts';
import { type DatasetSpec, isCrossValidated, type Manifest } from '../../shared/study/manifest.ts';
import type { FailureRecord, ResultRecord, SelectionRecord } from '../../shared/study/records.ts';
import { variesByClassifier } from '../../shared/study/variants.ts';
import type { DatasetResults, Outcome, PairRecord, RunResults } from '../results/run-results.ts';
import { mean, median, sum } from '../statistics/sums.ts';
import { positiveClass } from '../study/positive-class.ts';
import { isEmptyAt, variantAt } from './choices.ts';
import { chosenCells, countsAt, foldValues, overFolds, pooled } from './fold-metrics.ts';
import { meanRemoval, type NoiseRemoval, noiseLevels, noiseRemoval } from './noise-levels.ts';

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

/** AUC is there only if the study asked for it. */
export type Metrics = Record<Exclude<Metric, 'auc'>, number> & { auc?: number };

/** `value` and `folds` are in the study's metric. `folds` is what the tests on a single dataset compare. */
export interface Score extends Measured {
  metrics: Metrics;
  /** For each fold, the chosen cell: an index into `cellsOf` the pair. */
  cells: number[];
  /** By class, over all folds and repeats. A class without test rows has a recall of NaN. */
  recalls: number[];
  predicted: number[];
  /** Folds in which the selector left no rows. */
  emptyFolds: number;
  /** The median over the folds of what the classifier took in the sweep, for its whole grid. */
  seconds: number;
  /** What a tuned or guided selector kept for this classifier. The selector's own figures are means of these. */
  selected?: SelectionScores;
}

/** A class's training rows, as means over the folds. */
export interface ClassRows {
  before: number;
  after: number;
  /** Folds in which it had rows, and the selector left none. */
  emptiedFolds: number;
}

export interface SelectionScores {
  compression: Measured | Gap;
  /** By class. Absent unless every fold's selection stored them. */
  classRows?: ClassRows[];
  noise?: NoiseRemoval;
  /** Selection time, alone and uncached. */
  seconds: Measured | Gap;
}

export interface SelectorScores extends SelectionScores {
  /** By classifier. */
  scores: (Score | Gap)[];
}

/** The folds of one result that failed for one reason. */
export interface Failure extends Pick<FailureRecord, 'cause' | 'message'> {
  dataset: string;
  noise?: number;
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

function scoreOf(
  records: PairRecord[],
  { protocol, analysis }: Manifest,
  { folds }: DatasetSpec,
  positive: number,
): Score {
  const criterion = { metric: analysis.metric, positive };
  const cells = chosenCells(records, protocol.tuning, criterion, folds);
  const counts = countsAt(records, cells);
  const metrics = {} as Record<Metric, number>;
  for (const metric of METRICS)
    if (metric !== 'auc' || protocol.classScores) metrics[metric] = overFolds(counts, { metric, positive }, folds);
  const [actual, correct, predicted] = pooled(counts);
  return {
    status: 'complete',
    value: metrics[criterion.metric],
    folds: foldValues(counts, criterion, folds),
    metrics,
    cells,
    recalls: actual.map((rows, label) => correct[label] / rows),
    predicted,
    emptyFolds: records.filter((record, fold) => isEmptyAt(record, cells[fold])).length,
    seconds: median(records.map(({ ms }) => ms)) / 1000,
    ...(records[0].variants && { selected: selectedAt(records, cells) }),
  };
}

function selectedAt(records: PairRecord[], cells: number[]): SelectionScores {
  const chosen = records.flatMap((record, fold) => variantAt(record, cells[fold]) ?? []);
  const timings = chosen.map(({ timing }) => timing);
  return {
    compression: measured(chosen.map(({ selection }) => compressionOf(selection))),
    classRows: classRowsOf(chosen.map(({ selection }) => selection)),
    noise: noiseRemoval(chosen.map(({ selection }) => selection)),
    seconds: timings.every(isResult) ? measured(timings.map(({ ms }) => ms / 1000)) : { status: 'pending' },
  };
}

/** The mean over the classifiers of what was kept for each. `own` says why there is no figure, if there is none. */
function overClassifiers(own: SelectionScores, scores: (Score | Gap)[]): SelectionScores {
  const gap = scores.find((score): score is Gap => !isMeasured(score));
  const all = scores.filter(isMeasured).flatMap(({ selected }) => selected ?? []);
  const meanOf = (name: 'compression' | 'seconds'): Measured | Gap => {
    const whole = own[name];
    if (!isMeasured(whole) || gap) return gap && isMeasured(whole) ? gap : whole;
    const parts = all.map((selected) => selected[name]).filter(isMeasured);
    return measured(whole.folds.map((_, fold) => mean(parts.map(({ folds }) => folds[fold]))));
  };
  const classRows = (gap ? undefined : own.classRows)?.map(({ before }, label) => {
    const parts = all.flatMap((selected) => selected.classRows?.[label] ?? []);
    const emptiedFolds = Math.max(...parts.map((part) => part.emptiedFolds));
    return { before, after: mean(parts.map(({ after }) => after)), emptiedFolds };
  });
  const noise = gap ? undefined : meanRemoval(all.map((selected) => selected.noise));
  return { compression: meanOf('compression'), classRows, noise, seconds: meanOf('seconds') };
}

/** What a selector kept for one classifier. */
export function selectionFor(own: SelectorScores, classifier: number): SelectionScores {
  const score = own.scores[classifier];
  return (isMeasured(score) && score.selected) || own;
}

export function compressionOf({ before, after }: { before: number; after: number }): number {
  return (before - after) / before;
}

function measured(folds: number[]): Measured {
  return { status: 'complete', value: mean(folds), folds };
}

function classRowsOf(selections: Outcome<SelectionRecord>[]): ClassRows[] | undefined {
  const folds = selections.filter(isResult).flatMap(({ classes }) => classes ?? []);
  if (folds.length < selections.length) return undefined;
  return folds[0].before.map((_, label) => ({
    before: mean(folds.map(({ before }) => before[label])),
    after: mean(folds.map(({ after }) => after[label])),
    emptiedFolds: folds.filter(({ before, after }) => before[label] > 0 && after[label] === 0).length,
  }));
}

export function isMeasured<Cell extends Measured>(cell: Cell | Gap): cell is Cell {
  return cell.status === 'complete';
}

const NOT_ASKED: Gap = { status: 'not-asked' };

/** The index of the positive class. Which is the rarest is not known until every fold has some score. */
export function positiveOf(
  { analysis }: Manifest,
  dataset: DatasetSpec,
  { folds }: DatasetResults,
): number | undefined {
  const records = folds.flatMap(({ scores }) => scores.find((row) => row.some(isResult))?.find(isResult) ?? []);
  if (analysis.positive === undefined && records.length < folds.length) return undefined;
  const testRows = dataset.classes.map((_, label) => sum(records.map(({ outer }) => outer.actual[label])));
  return positiveClass(dataset, analysis.positive, testRows);
}

export function scoreDataset(run: RunScores, dataset: DatasetSpec, results: DatasetResults): SelectorScores[] {
  const { manifest, progress } = run;
  const { folds } = results;
  const positive = positiveOf(manifest, dataset, results);
  return manifest.selectors.map((selector, index) => {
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
        run.failures.push({
          dataset: dataset.name,
          noise: dataset.noise,
          selector: selector.label,
          step,
          cause,
          message,
          folds: count,
        });
      }
      return { status: failed.length > 0 ? 'failed' : 'pending' };
    }

    const selections = folds.map((fold) => fold.selections[index]);
    const timings = folds.map((fold) => fold.timings[index]);
    const own = {
      compression: summarise('selection', selections, (records) => measured(records.map(compressionOf))),
      classRows: classRowsOf(selections),
      noise: selections.every(isResult) ? noiseRemoval(selections) : undefined,
      seconds: manifest.measureTime
        ? summarise('timing', timings, (records) => measured(records.map(({ ms }) => ms / 1000)))
        : NOT_ASKED,
    };
    const scores = manifest.classifiers.map(({ label }, classifier) => {
      const outcomes = folds.map((fold) => fold.scores[index][classifier]);
      return summarise(label, outcomes, (records) => scoreOf(records, manifest, dataset, positive as number));
    });
    return { ...(variesByClassifier(selector) ? overClassifiers(own, scores) : own), scores };
  });
}

/** Sees each dataset's raw results, which are dropped afterwards. */
export type DatasetVisitor = (dataset: DatasetSpec, results: DatasetResults, scores: SelectorScores[]) => void;

export function unscored(manifest: Manifest): RunScores {
  return { manifest, datasets: [], failures: [], progress: { complete: 0, failed: 0, pending: 0 } };
}

/** Chooses each classifier's cell and sums up the folds. */
export async function scoreRun(results: RunResults, visit?: DatasetVisitor): Promise<RunScores> {
  const { manifest } = results;
  const run = unscored(manifest);
  for (const [index, dataset] of manifest.datasets.entries()) {
    const read = await results.readDataset(index);
    run.datasets.push(scoreDataset(run, dataset, read));
    visit?.(dataset, read, run.datasets[index]);
  }
  return run;
}

/** The run at each of its levels of noise. No rank or test ever mixes two. */
export function byNoiseLevel(run: RunScores): RunScores[] {
  const { manifest } = run;
  return noiseLevels(manifest).map((level) => {
    const isAtLevel = ({ noise = 0 }: { noise?: number }): boolean => noise === level;
    return {
      ...run,
      manifest: { ...manifest, datasets: manifest.datasets.filter(isAtLevel) },
      datasets: run.datasets.filter((_, dataset) => isAtLevel(manifest.datasets[dataset])),
      failures: run.failures.filter(isAtLevel),
    };
  });
}
