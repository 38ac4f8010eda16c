type Seeded<Params> = Params & { seed: number };
type Eventually<Value> = Value | Promise<Value>;

/** Returns the numbers of the rows to keep, a mask of them, a score for each row, or constructed prototypes. */
export type SelectorPlugin<Params = object> = (
  X: number[][],
  y: number[],
  params: Seeded<Params>,
) => Eventually<
  Iterable<number> | boolean[] | { scores: Iterable<number> } | { X: Iterable<number>[]; y: Iterable<number> }
>;

/** Returns a class for each row of `testX`. */
export type ClassifierPlugin<Params = object> = (
  X: number[][],
  y: number[],
  testX: number[][],
  params: Seeded<Params>,
) => Eventually<Iterable<number>>;

/** Returns a score for each class, for each row of `testX`. The highest is its prediction. */
export interface ScoringClassifierPlugin<Params = object> {
  (X: number[][], y: number[], testX: number[][], params: Seeded<Params>): Eventually<Iterable<number>[]>;
  returns: 'probabilities' | 'decision values';
}
