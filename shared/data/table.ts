/** Numbers take 4 bytes each where their file proves that nothing is lost. */
export type Numbers = Float64Array | Float32Array;

export interface NumericAttribute {
  kind: 'numeric';
  name: string;
  /** Finite, or NaN where missing. */
  values: Numbers;
}

export interface NominalAttribute {
  kind: 'nominal';
  name: string;
  /** Only those that occur, in natural order, so that the file format changes nothing. */
  symbols: string[];
  /** Indices in `symbols`, or `MISSING_SYMBOL`. */
  values: Int32Array;
}

export type Attribute = NumericAttribute | NominalAttribute;

/** Larger numbers would overflow in ranges and squared distances. */
export const LARGEST_NUMBER = 1e150;

export const MISSING_SYMBOL = -1;

/** The fold of a row that is only ever trained on. */
export const NEVER_TESTED = -1;

/** A dataset as parsed, before any encoding. */
export interface Table {
  rows: number;
  attributes: Attribute[];
  className: string;
  /** Only those that occur, in natural order (2 before 10). */
  classes: string[];
  /** Indices in `classes`. */
  labels: Int32Array;
  /**
   * Ready-made folds: for each row, the fold that tests it, or `NEVER_TESTED`. They are numbered from 0, and none is
   * empty. A fixed split is one fold.
   */
  folds?: Int32Array;
  /**
   * Where each ready-made fold has training rows of its own, as KEEL's noisy sets do: for each row, the one fold that
   * trains on it, or -1 for the tested rows, which come first.
   */
  trainingFolds?: Int32Array;
  /** For each row, its group, numbered from 0 in order of first appearance. A group never spans training and test rows. */
  groups?: Int32Array;
  /** For each row, the rank of its time among the distinct times, from 0. Training rows precede test rows. */
  times?: Int32Array;
}
