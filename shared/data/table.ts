export interface NumericAttribute {
  kind: 'numeric';
  name: string;
  /** Finite, or NaN where missing. */
  values: Float64Array;
}

export interface NominalAttribute {
  kind: 'nominal';
  name: string;
  /** Only those that occur, in natural order, so that the file format changes nothing. */
  symbols: string[];
  /** Places in `symbols`, or `MISSING_SYMBOL`. */
  values: Int32Array;
}

export type Attribute = NumericAttribute | NominalAttribute;

export const MISSING_SYMBOL = -1;

/** A dataset as parsed, before any encoding. */
export interface Table {
  rows: number;
  attributes: Attribute[];
  className: string;
  /** Only those that occur, in natural order (2 before 10). */
  classes: string[];
  /** Places in `classes`. */
  labels: Int32Array;
  /** Ready-made folds: for each row, the fold that tests it. They are numbered from 0, and none is empty. */
  folds?: Int32Array;
}
