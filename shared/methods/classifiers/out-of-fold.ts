import { allRows, type LabelledPoints, takeRows } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import type { Params } from '../parameters.ts';
import { type Classifier, runClassifierWithScores, type ScoredPredictions } from './classifier.ts';

/**
 * Labels and class scores for every row of `points`, each from a fit on the other folds.
 * `foldOf` gives each row its fold, so the caller decides which rows stay together. It needs two folds or more.
 */
export async function outOfFoldScores(
  classifier: Classifier,
  points: LabelledPoints,
  foldOf: Int32Array,
  grid: readonly Params[],
  random: Random,
): Promise<ScoredPredictions> {
  const { classCount } = points;
  const folds = [...new Set(foldOf)].sort((a, b) => a - b);
  if (folds.length < 2) throw new RangeError('Out-of-fold scores need rows in at least two folds.');
  const rows = allRows(points.rows);
  const predictions = grid.map(() => new Int32Array(points.rows));
  const scores = grid.map(() => new Float64Array(points.rows * classCount));
  for (const fold of folds) {
    const trainRows = rows.filter((row) => foldOf[row] !== fold);
    const testRows = rows.filter((row) => foldOf[row] === fold);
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
