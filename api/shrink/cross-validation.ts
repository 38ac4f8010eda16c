import { type Criterion, countsAt, pooled } from '../../coordinator/analysis/fold-metrics.ts';
import { isResult } from '../../coordinator/analysis/scores.ts';
import type { RunFolder } from '../../coordinator/results/run-folder.ts';
import { measureLoss, scoreAt } from '../../coordinator/shrinking/loss.ts';
import { type Fit, REFERENCE, type Stage, type Trial } from '../../coordinator/shrinking/search.ts';
import { median, sum } from '../../coordinator/statistics/sums.ts';
import type { ResolvedStudy } from '../../coordinator/study/resolve.ts';
import { resolveSelectors } from '../../coordinator/study/selectors.ts';
import { argumentSource } from '../../coordinator/study/study-source.ts';
import { mostFolds } from '../../shared/data/folds.ts';
import type { Table } from '../../shared/data/table.ts';
import { OperationError } from '../../shared/errors.ts';
import { silentLog } from '../../shared/log.ts';
import { findClassifier } from '../../shared/methods/classifiers/registry.ts';
import { defaultsOf } from '../../shared/methods/parameters.ts';
import { argMax } from '../../shared/numeric/points.ts';
import { runId } from '../../shared/study/keys.ts';
import type { ClassifierSpec, Protocol, SelectorSpec } from '../../shared/study/manifest.ts';
import type { ScoreRecord } from '../../shared/study/records.ts';
import type { Slot } from '../../worker/pool/slot.ts';
import { sweepTable } from '../sweep/one-table.ts';

/** A grid is tuned on a sample of at most this many rows. */
const TUNING_ROWS = 4_000;
/** The defaults are what the kept rows will most likely meet, so another cell must lead them by this many points. */
const LEAD_OVER_DEFAULTS = 1;
/** Tuning and searching only choose, so they have fewer folds than the study. */
const CHOOSING_FOLDS = 3;
/** On smaller tables the confirmation is repeated, to even out the luck of its fits. */
const ROWS_FOR_ONE_REPEAT = 20_000;
/** Where the progress stands after each stage. The rest is for selecting from all rows. */
export const STAGE_ENDS = { tuning: 0.1, searching: 0.35, confirming: 0.8, comparing: 0.95 };

export interface Setting {
  study: ResolvedStudy;
  folder: RunFolder;
  criteria: Criterion[];
  table: Table;
  /** The classes that a selector keeps whole. */
  protect: string[];
  /** They serve all rounds, so that threads and plug-ins start once. */
  slots: Slot[];
  signal?: AbortSignal;
  onProgress?(fraction: number, stage: string): void;
}

function fitOf(records: ScoreRecord[]): Fit {
  const [actual, correct] = pooled(countsAt(records, new Array(records.length).fill(0)));
  const recalls = actual.map((rows, label) => (100 * correct[label]) / rows);
  return { recalls, seconds: median(records.map(({ ms }) => ms)) / 1_000 };
}

/** Runs each round of a search as a study of its own. All share one store. */
export class CrossValidation {
  /** Why some candidates have no result. */
  readonly failures = new Set<string>();
  classifier: ClassifierSpec;
  readonly #setting: Setting;
  #done = 0;

  constructor(setting: Setting) {
    this.#setting = setting;
    [this.classifier] = setting.study.manifest.classifiers;
  }

  /** Leaves the classifier one cell: a user trains the same model on the kept rows as on all. */
  async tune(): Promise<void> {
    const { grid, method, plugin } = this.classifier;
    if (grid.length === 1) return;
    const [records] = await this.#sweep('tuning', [this.#resolve({ method: REFERENCE, rows: TUNING_ROWS })]);
    const defaults = plugin ? {} : defaultsOf(findClassifier(method).parameters);
    const varied = Object.keys(grid[0]).filter((name) => grid.some((cell) => cell[name] !== grid[0][name]));
    const scores = grid.map((cell, index) => {
      const { value } = scoreAt(
        this.#required(records),
        index,
        this.#setting.criteria[0],
        this.#designOf('tuning').folds,
      );
      return varied.every((name) => cell[name] === defaults[name]) ? value + LEAD_OVER_DEFAULTS : value;
    });
    this.classifier = { ...this.classifier, grid: [grid[argMax(scores)]] };
  }

  selector(method: string, size: { keep: number } | { rows: number }): SelectorSpec {
    const { protect } = this.#setting;
    return this.#resolve({ method, ...size, ...(protect.length > 0 && { protect }) });
  }

  async evaluate(stage: Stage, methods: string[], keeps: number[]): Promise<Trial[]> {
    const { criteria, table } = this.#setting;
    const { folds } = this.#designOf(stage);
    const asked = methods.flatMap((method) => keeps.map((keep) => ({ method, keep })));
    const selectors = asked.map(({ method, keep }) => this.selector(method, { keep }));
    const [unselected, ...selected] = await this.#sweep(stage, [this.#resolve('none'), ...selectors]);
    const full = this.#required(unselected);
    const testedRows = sum(full.slice(0, folds).flatMap(({ outer }) => outer.actual));
    const units = (testedRows * mostFolds({ groups: table.groups }, table.rows)) / table.rows;
    return selected.flatMap((records, index) => {
      if (!records) return [];
      const measured = criteria.map((criterion) => measureLoss(full, records, criterion, { folds, units }));
      return { ...asked[index], measured, fits: [fitOf(full), fitOf(records)] };
    });
  }

  failure(): OperationError {
    return new OperationError(`${this.classifier.label} failed: ${[...this.failures].at(-1)}`);
  }

  #required(records: ScoreRecord[] | undefined): ScoreRecord[] {
    if (!records) throw this.failure();
    return records;
  }

  #resolve(entry: unknown): SelectorSpec {
    return resolveSelectors({ source: argumentSource, classifiers: [this.classifier] }, [entry])[0].spec;
  }

  #designOf(stage: Stage | 'tuning'): Pick<Protocol, 'folds' | 'repeats' | 'seed'> {
    const { protocol, datasets } = this.#setting.study.manifest;
    const [{ folds, readyMadeFolds, rows }] = datasets;
    if (stage === 'tuning' || stage === 'searching')
      return { folds: readyMadeFolds ? folds : CHOOSING_FOLDS, repeats: 1, seed: protocol.seed };
    return { folds, repeats: rows < ROWS_FOR_ONE_REPEAT ? 2 : 1, seed: (protocol.seed + 1) >>> 0 };
  }

  /** By selector: each fold's record, or nothing if one failed. */
  async #sweep(stage: Stage | 'tuning', selectors: SelectorSpec[]): Promise<(ScoreRecord[] | undefined)[]> {
    const { study, table, folder, slots, signal, onProgress } = this.#setting;
    const { protocol, datasets } = study.manifest;
    const design = this.#designOf(stage);
    // Early blocks of time have little to train on, and say little of the whole table: only the later ones count.
    const isForward = datasets[0].split === 'time';
    const early = isForward ? Math.min(design.folds - 1, mostFolds(table, table.rows) - design.folds) : 0;
    const cut = early + design.folds;
    const content = {
      ...study.manifest,
      protocol: { ...protocol, ...design, folds: cut },
      datasets: [{ ...datasets[0], folds: cut }],
      selectors,
      classifiers: [this.classifier],
    };
    // The number of rounds is not known, so each takes most of what is left of its stage.
    const [start, span] = [this.#done, 0.7 * (STAGE_ENDS[stage] - this.#done)];
    this.#done += span;
    const results = await sweepTable(
      { ...study, manifest: { ...content, id: runId(content) } },
      folder,
      { slots },
      { log: silentLog, stop: signal, onStatus: ({ fraction }) => onProgress?.(start + span * fraction, stage) },
    );
    const folds = (await results.readDataset(0)).folds.filter(({ fold }) => fold >= early);
    return selectors.map((_, selector) => {
      const outcomes = folds.flatMap(({ selections, scores }) => [selections[selector], scores[selector][0]]);
      const failure = outcomes.find((outcome) => outcome?.kind === 'failure');
      if (failure) this.failures.add(failure.message);
      const records = folds.map(({ scores }) => scores[selector][0]);
      return records.every(isResult) ? records : undefined;
    });
  }
}
