import type { Manifest } from '../../shared/study/manifest.ts';
import type {
  DatasetRecord,
  FailureRecord,
  ScoreRecord,
  SelectionRecord,
  TimingRecord,
} from '../../shared/study/records.ts';

/** A result; its failure; or nothing, when it is not computed yet or the run does not ask for it. */
export type Outcome<Result> = Result | FailureRecord | undefined;

export interface VariantRecords extends Pick<ScoreRecord, 'empty'> {
  selection: SelectionRecord;
  timing: Outcome<TimingRecord>;
}

/** A selector under a classifier. If it is tuned or guided, what it kept depends on the cell, and stands in `variants`. */
export type PairRecord = ScoreRecord & { variants?: VariantRecords[] };

/** Lists follow the manifest's order. */
export interface FoldResults {
  repeat: number;
  fold: number;
  selections: Outcome<SelectionRecord>[];
  timings: Outcome<TimingRecord>[];
  /** By selector, then classifier. */
  scores: Outcome<PairRecord>[][];
}

export interface DatasetResults {
  /** By repeat, then fold. */
  folds: FoldResults[];
  /** For a meta-learning study: by selector (nothing for `none`), and by feature set. */
  compressions: Outcome<DatasetRecord>[];
  features: Outcome<DatasetRecord>[];
}

/** What analysis sees of a run. One dataset is read at a time, so that a large run never sits in memory whole. */
export interface RunResults {
  manifest: Manifest;
  readDataset(dataset: number): Promise<DatasetResults>;
}
