import { InputError } from '../../errors.ts';
import { argMax, classSizes, type LabelledPoints, type Points, presentClasses } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import type { Method, Shape } from '../method.ts';
import type { Parameters, Params, ValuesOf } from '../parameters.ts';

/** For each cell of the grid, the predicted class of each test row. */
export type Predictions = Int32Array[];

/** For each cell of the grid, `classCount` numbers for each test row, row after row. Higher means more likely. */
export type ClassScores = Float64Array[];

/** A row's probabilities sum to 1. Decision values have no scale, but those of one class rank the rows. */
export type ScoreKind = 'probabilities' | 'decision values';

export interface Classifier<Declared extends Parameters = Parameters> extends Method<Declared> {
  /** The class scores that it gives on request. Without this it gives labels alone. */
  scores?: ScoreKind;
  /** Rough seconds on one core for the whole grid. It orders and batches tasks, and changes no result. */
  cost(shape: Shape, grid: readonly ValuesOf<Declared>[]): number;
  /** What it needs of a kernel's memory, which is bounded. A study that passes the bound is refused before any work. */
  kernelBytes?(train: Shape, testRows: number): number;
  /**
   * `train` has at least two classes, and a row of each. The grid comes whole and in any order, so that its cells can
   * share work. No prediction may depend on the other test rows.
   * `scores`, all zero, is given only when they are wanted. Fill it from the same fit, and predict the same labels.
   */
  predict(
    train: LabelledPoints,
    test: Points,
    grid: readonly ValuesOf<Declared>[],
    random: Random,
    scores?: ClassScores,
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

export interface ScoredPredictions {
  predictions: Predictions;
  scores: ClassScores;
}

/** The classes that may be predicted, in ascending order. */
function candidateClasses({ train, unselected }: Problem): number[] {
  if (train.rows > 0) return presentClasses(train.y, train.classCount);
  return [argMax(classSizes(unselected.y, unselected.classCount))];
}

/** The classifier sees `classes` numbered from 0 without a gap, and `scores` is laid out so. */
async function predictAmong(
  classes: readonly number[],
  classifier: Classifier,
  { train, test }: Problem,
  grid: readonly Params[],
  random: Random,
  scores?: ClassScores,
): Promise<Predictions> {
  if (classes.length < 2 || test.rows === 0) {
    for (const cell of scores ?? []) cell.fill(1);
    return grid.map(() => new Int32Array(test.rows).fill(classes[0]));
  }
  if (classes.length === train.classCount) return classifier.predict(train, test, grid, random, scores);
  const indexOf = new Int32Array(train.classCount);
  for (const [index, label] of classes.entries()) indexOf[label] = index;
  const renumbered = { ...train, y: train.y.map((label) => indexOf[label]), classCount: classes.length };
  const predictions = await classifier.predict(renumbered, test, grid, random, scores);
  // A number that is no class stays none, for the checks to find.
  return predictions.map((predicted) => predicted.map((index) => classes[index] ?? -1));
}

/** The way to call a classifier: it holds the rules for training sets that lack some classes, or all. */
export function runClassifier(
  classifier: Classifier,
  problem: Problem,
  grid: readonly Params[],
  random: Random,
): Promise<Predictions> {
  return predictAmong(candidateClasses(problem), classifier, problem, grid, random);
}

/**
 * The labels of `runClassifier`, and the class scores of the same fit. A class that training lacks has a probability
 * of 0, or a decision value of -Infinity.
 */
export async function runClassifierWithScores(
  classifier: Classifier,
  problem: Problem,
  grid: readonly Params[],
  random: Random,
): Promise<ScoredPredictions> {
  if (!classifier.scores) throw new InputError(`The classifier ${classifier.name} gives no class scores.`);
  const { rows } = problem.test;
  const { classCount } = problem.train;
  const classes = candidateClasses(problem);
  const scores = grid.map(() => new Float64Array(rows * classes.length));
  const predictions = await predictAmong(classes, classifier, problem, grid, random, scores);
  if (classes.length === classCount) return { predictions, scores };
  const lowest = classifier.scores === 'probabilities' ? 0 : -Infinity;
  const widen = (narrow: Float64Array): Float64Array => {
    const wide = new Float64Array(rows * classCount).fill(lowest);
    for (let row = 0; row < rows; row++) {
      for (let index = 0; index < classes.length; index++) {
        wide[row * classCount + classes[index]] = narrow[row * classes.length + index];
      }
    }
    return wide;
  };
  return { predictions, scores: scores.map(widen) };
}
