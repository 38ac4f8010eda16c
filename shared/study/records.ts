import type { PackedSelection } from './packed-selections.ts';

/** Per class: the test rows; and per cell of the grid and class, the true positives and the rows predicted. */
export interface Counts {
  actual: number[];
  correct: number[][];
  predicted: number[][];
  /** With class scores. Per class: the test sets that held both it and another; and per cell too, the sum of their AUCs. */
  auc?: { sets: number[]; sums: number[][] };
}

/** What a result cost the sweep. Shared work makes this unfit for comparing methods. */
interface Cost {
  ms: number;
  host: string;
  /** Where Python plug-ins had a part: the versions of Python and of all that they load. */
  packages?: Record<string, string>;
}

export interface ScoreRecord extends Cost {
  kind: 'score';
  outer: Counts;
  /** Summed over the inner folds. Present under nested tuning when the grid has several cells. */
  inner?: Counts;
  /** The selector left no rows, so the training majority was predicted. */
  empty?: true;
}

export interface SelectionRecord extends Cost {
  kind: 'selection';
  before: number;
  after: number;
  /** For each class, its rows before and after. The first release did not store them. */
  classes?: { before: number[]; after: number[] };
  /** Under label noise, for real rows: the training rows that were changed, and those of them that it removed. */
  noise?: { changed: number; removed: number };
  fingerprint: string;
  /** Absent for prototypes that are cheaper to make again, and in what the first release stored. */
  kept?: PackedSelection;
  /** For each inner fold, once a classifier has been tuned on them. */
  innerKept?: PackedSelection[];
}

/** A selector's `compression` of all rows, or the values of one set of meta-features. */
export interface DatasetRecord extends Cost {
  kind: 'dataset';
  values: Record<string, number>;
}

/** One selector on one fold, alone and uncached: these times can be compared. */
export interface TimingRecord extends Cost {
  kind: 'timing';
}

/** Stands under a result's key until a retry clears it or a success replaces it. */
export interface FailureRecord extends Cost {
  kind: 'failure';
  cause: 'error' | 'timeout' | 'crash';
  message: string;
  stack?: string;
  /** The limit that a time-out ran into. */
  timeoutSeconds?: number;
}

export type ResultRecord = ScoreRecord | SelectionRecord | DatasetRecord | TimingRecord | FailureRecord;
