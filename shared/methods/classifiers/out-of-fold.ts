import { type Folds, rowsAt } from '../../data/folds.ts';
import { type LabelledPoints, takeRows } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import type { Params } from '../parameters.ts';
import { type Classifier, runClassifierWithScores, type ScoredPredictions } from './classifier.ts';

/**
 * Labels and class scores for every row of `points`, each from a fit on the other folds.
 * A row that is never tested, or whose fold has nothing to learn from, has the label -1 and the scores NaN.
 */
export async function outOfFoldScores(
  classifier: Classifier,
  points: LabelledPoints,
  folds: Folds,
  grid: readonly Params[],
  random: Random,
): Promise<ScoredPredictions> {
  const { classCount } = points;
  const predictions = grid.map(() => new Int32Array(points.rows).fill(-1));
  const scores = grid.map(() => new Float64Array(points.rows * classCount).fill(Number.NaN));
  for (let fold = 0; fold < folds.count; fold++) {
    const { train: trainRows, test: testRows } = rowsAt(folds, fold);
    if (trainRows.length === 0) continue;
    const train = takeRows(points, trainRows);
    const test = { rows: testRows.length, columns: points.columns, x: takeRows(points, testRows).x };
    const part = await runClassifierWithScores(classifier, { train, unselected: train, test }, grid, random);
    for (let cell = 0; cell < grid.length; cell++) {
      testRows.forEach((row, index) => {
        predictions[cell][row] = part.predictions[cell][index];
        scores[cell].set(part.scores[cell].subarray(index * classCount, (index + 1) * classCount), row * classCount);
      });
    }
  }
  return { predictions, scores };
}
