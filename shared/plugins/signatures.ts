type Seeded<Params> = Params & { seed: number };
type Eventually<Value> = Value | Promise<Value>;

/** Returns the numbers of the rows to keep, a mask of them, or constructed prototypes. */
export type SelectorPlugin<Params = object> = (
  X: number[][],
  y: number[],
  params: Seeded<Params>,
) => Eventually<Iterable<number> | boolean[] | { X: Iterable<number>[]; y: Iterable<number> }>;

/** Returns a class for each row of `testX`. */
export type ClassifierPlugin<Params = object> = (
  X: number[][],
  y: number[],
  testX: number[][],
  params: Seeded<Params>,
) => Eventually<Iterable<number>>;
