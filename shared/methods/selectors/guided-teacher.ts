import { argMax, classSizes, type LabelledPoints, takeRows } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import type { Classifier } from '../classifiers/classifier.ts';
import { outOfFoldScores } from '../classifiers/out-of-fold.ts';
import { randomForest } from '../classifiers/random-forest.ts';
import { drawRows } from './budget.ts';
import { quotas } from './quotas.ts';
import type { Guide } from './selector.ts';

export const TEACHER = { trees: 50, folds: 3, rows: 30_000 };
/** The weight of a row's own label against the teacher's opinion. */
const LABEL_WEIGHT = 0.35;

/** Rows on which a student is judged. */
export interface Validation extends LabelledPoints {
  /** For each row and class, what predicting that class there is worth. */
  readonly rewards: Float64Array;
}

/** A stratified sample, if there are more rows than `size`. */
export function atMost(size: number, points: LabelledPoints, random: Random): LabelledPoints {
  if (points.rows <= size) return points;
  const shares = quotas(classSizes(points.y, points.classCount), Math.max(size, points.classCount));
  return takeRows(points, drawRows(points, { quotas: shares }, random));
}

/** The fourth root of a class's rarity: between accuracy (1) and balanced accuracy (the rarity itself). */
export function classWeights({ rows, y, classCount }: LabelledPoints): Float64Array {
  return Float64Array.from(classSizes(y, classCount), (size) => (size === 0 ? 0 : Math.sqrt(Math.sqrt(rows / size))));
}

const sampledForest: Classifier = {
  ...randomForest,
  predict: (train, test, _, random, scores) =>
    randomForest.predict(atMost(TEACHER.rows, train, random), test, [TEACHER], random, scores),
};

/**
 * Asks a forest that has not seen it about each row. A row's learnability is 1 where that forest agrees with its
 * label, and falls to 0 with the share of the votes that the label gets.
 */
export async function consultTeacher(
  train: LabelledPoints,
  guide: Guide,
  random: Random,
): Promise<{ rewards: Float64Array; learnability: Float64Array }> {
  const { y, classCount } = train;
  const { scores } = await outOfFoldScores(sampledForest, train, guide.folds(TEACHER.folds, random), [{}], random);
  const [rewards] = scores;
  const weights = classWeights(train);
  const learnability = Float64Array.from(y, (own, row) => {
    const votes = rewards.subarray(row * classCount, (row + 1) * classCount);
    // A row that no fold tests is taken at its word.
    if (Number.isNaN(votes[own])) votes.fill(0)[own] = 1;
    for (let label = 0; label < classCount; label++) votes[label] *= (1 - LABEL_WEIGHT) * weights[label];
    const agreement = votes[own] / votes[argMax(votes)];
    votes[own] += LABEL_WEIGHT * weights[own];
    return agreement * agreement * agreement;
  });
  return { rewards, learnability };
}
