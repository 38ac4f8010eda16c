import type { LabelledPoints, Points } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import { boosting } from '../classifiers/boosting.ts';
import { type Classifier, runClassifierWithScores } from '../classifiers/classifier.ts';
import { glm } from '../classifiers/glm.ts';
import { knn } from '../classifiers/knn.ts';
import { randomForest } from '../classifiers/random-forest.ts';
import { svm } from '../classifiers/svm.ts';
import type { Params } from '../parameters.ts';

export interface Member {
  classifier: Classifier;
  /** It learns from a sample of about this many rows, so that the whole takes linear time. */
  maxRows: number;
  params(train: Points): Params;
}

/** Added to a probability before its logarithm is taken: a vote's 0 is no certainty. */
const SMOOTHING = 0.02;
/** A decision value counts as at most this far below the row's highest. */
const WIDEST_MARGIN = 3;
const FEWEST_OF_A_CLASS = 100;

function totalVariance({ rows, columns, x }: Points): number {
  const sums = new Float64Array(columns);
  let squares = 0;
  for (let index = 0; index < x.length; index++) {
    sums[index % columns] += x[index];
    squares += x[index] * x[index];
  }
  return (squares - sums.reduce((total, sum) => total + (sum * sum) / rows, 0)) / rows;
}

/** Small, untuned and unlike each other. The slowest come first, so that threads end together. */
export const ensemble: readonly Member[] = [
  { classifier: randomForest, maxRows: 50_000, params: () => ({ trees: 40 }) },
  { classifier: svm, maxRows: 2_500, params: (train) => ({ C: 1, gamma: 2 / Math.max(totalVariance(train), 1e-5) }) },
  { classifier: boosting, maxRows: 200_000, params: () => ({ trees: 20, rate: 0.2, leaves: 15, minLeafRows: 20 }) },
  { classifier: glm, maxRows: 10_000, params: () => ({ C: 0.1 }) },
  { classifier: knn, maxRows: 10_000, params: () => ({ k: 20 }) },
];

/** The first of the shuffled rows, and enough of each rare class that its rows do not all look wrong. */
export function sampleFor({ maxRows }: Member, rows: Int32Array, labels: Int32Array, classCount: number): Int32Array {
  const least = Math.min(FEWEST_OF_A_CLASS, maxRows / classCount);
  const seen = new Int32Array(classCount);
  return rows.filter((row, index) => seen[labels[row]]++ < least || index < maxRows);
}

/** A member's class scores for the test rows, on a scale on which they can be weighted and added. */
export async function memberLogits(
  { classifier, params }: Member,
  train: LabelledPoints,
  test: Points,
  random: Random,
): Promise<Float32Array> {
  const problem = { train, unselected: train, test };
  const [scores] = (await runClassifierWithScores(classifier, problem, [params(train)], random)).scores;
  if (classifier.scores === 'probabilities')
    return new Float32Array(scores.map((share) => Math.log(share + SMOOTHING)));
  const logits = new Float32Array(scores.length);
  for (let start = 0; start < scores.length; start += train.classCount) {
    const end = start + train.classCount;
    let top = -Infinity;
    for (let index = start; index < end; index++) top = Math.max(top, scores[index]);
    for (let index = start; index < end; index++) logits[index] = Math.max(scores[index] - top, -WIDEST_MARGIN);
  }
  return logits;
}
