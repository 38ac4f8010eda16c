import { argMax, classSizes, type LabelledPoints, type Points, presentClasses } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import type { Method, Shape } from '../method.ts';
import type { Parameters, Params, ValuesOf } from '../parameters.ts';

/** For each cell of the grid, the predicted class of each test row. */
export type Predictions = Int32Array[];

export interface Classifier<Declared extends Parameters = Parameters> extends Method<Declared> {
  /** Rough seconds on one core for the whole grid. It orders and batches tasks, and changes no result. */
  cost(shape: Shape, grid: readonly ValuesOf<Declared>[]): number;
  /**
   * `train` holds at least two classes. The grid comes whole and in any order, so that its cells can share work.
   * No prediction may depend on the other test rows, or on a class that `train` lacks.
   */
  predict(
    train: LabelledPoints,
    test: Points,
    grid: readonly ValuesOf<Declared>[],
    random: Random,
  ): Predictions | Promise<Predictions>;
}

export function defineClassifier<Declared extends Parameters>(classifier: Classifier<Declared>): Classifier<Declared> {
  return classifier;
}

export interface Problem {
  /** What the selector left. */
  train: LabelledPoints;
  /** The training set before selection, whose majority is predicted when nothing is left. */
  unselected: LabelledPoints;
  test: Points;
}

/** The way to call a classifier: it holds the rules for training sets that nothing can be learned from. */
export async function runClassifier(
  classifier: Classifier,
  { train, unselected, test }: Problem,
  grid: readonly Params[],
  random: Random,
): Promise<Predictions> {
  const classes = presentClasses(train.y, train.classCount);
  if (classes.length >= 2 && test.rows > 0) return classifier.predict(train, test, grid, random);
  const only = classes[0] ?? argMax(classSizes(unselected.y, unselected.classCount));
  return grid.map(() => new Int32Array(test.rows).fill(only));
}
