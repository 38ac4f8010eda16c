import type { Params } from '../../shared/methods/parameters.ts';
import type { Loss } from './loss.ts';

/** Recalls are cross-validated, in percent. A class that is never tested has none. */
export interface ShrunkClass {
  label: string;
  before: number;
  after: number;
  recallBefore?: number;
  recallAfter?: number;
}

export interface LossCurve {
  selector: string;
  /** Whether it comes from the folds that picked the method, and not from those that gave the figures. */
  searching: boolean;
  /** `rows` is what the size comes to on the whole table. */
  points: { rows: number; losses: Loss[] }[];
}

export interface ShrinkResult {
  /** With `too-few-rows`, the intervals are too wide to show that any size keeps the limit. */
  outcome: 'shrunk' | 'nothing-to-drop' | 'too-few-rows';
  /** The kept rows' numbers in the file or in `X`, ascending from 0. All of them, unless it was shrunk. */
  rows: number[];
  compression: number;
  selector: string;
  classifier: string;
  /** The classifier's, the same for all rows and for the kept ones. */
  parameters: Params;
  /** Absent where a number of rows was asked for. */
  maxLoss?: number;
  /** The class of f1, precision and recall. */
  positive?: string;
  confidence: number;
  /** Unless it was shrunk, those of the largest set that was tried. */
  losses: Loss[];
  classes: ShrunkClass[];
  /** The smallest random sample that does as well. Absent if none does. */
  randomRows?: number;
  /** To train and test in one fold: the median, as the search met it. */
  fitSeconds?: { before: number; after: number };
  curves: LossCurve[];
}
