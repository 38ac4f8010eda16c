import type { ScoreKind } from '../../shared/methods/classifiers/classifier.ts';
import type { Params } from '../../shared/methods/parameters.ts';
import type { LabelledPoints, Points } from '../../shared/numeric/points.ts';
import type { Usage } from '../../shared/plugins/plugin.ts';

export interface Matrix {
  rows: number;
  columns: number;
  x: Float64Array;
}

/** What a selector returned, before it is checked. `floats` may be row numbers or scores. */
export type Answer =
  | { form: 'rows' | 'floats' | 'mask' | 'scores'; values: ArrayLike<number> }
  | ({ form: 'prototypes'; y: ArrayLike<number> } & Matrix);

/** What a classifier returned, before it is checked: labels, a row of class scores for each test row, or both. */
export interface Prediction {
  labels?: ArrayLike<number>;
  scores?: Matrix;
}

/** Told what the plug-in used, after its loading and after each call. It may throw. */
export type UsageListener = (usage: Usage) => void;

/** A plug-in in one language. It works on copies, so it cannot alter the rows that other methods see. */
export interface Runner {
  isAlive(): boolean;
  select(train: LabelledPoints, seed: number, params: Params): Promise<Answer>;
  classify(train: LabelledPoints, test: Points, seed: number, params: Params, wanted?: ScoreKind): Promise<Prediction>;
}
