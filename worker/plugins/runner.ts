import type { Params } from '../../shared/methods/parameters.ts';
import type { LabelledPoints, Points } from '../../shared/numeric/points.ts';

/** What a selector returned, before it is checked. */
export type Answer =
  | { form: 'rows' | 'mask'; values: ArrayLike<number> }
  | { form: 'prototypes'; rows: number; columns: number; x: Float64Array; y: ArrayLike<number> };

/** A plug-in in one language. It works on copies, so it cannot alter the rows that other methods see. */
export interface Runner {
  isAlive(): boolean;
  select(train: LabelledPoints, seed: number, params: Params): Promise<Answer>;
  classify(train: LabelledPoints, test: Points, seed: number, params: Params): Promise<ArrayLike<number>>;
}
