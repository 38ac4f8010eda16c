import { argMax, type LabelledPoints } from '../../numeric/points.ts';
import type { ScoredPredictions } from '../classifiers/classifier.ts';
import { outOfFoldScores } from '../classifiers/out-of-fold.ts';
import type { Shape } from '../method.ts';
import { integer } from '../parameters.ts';
import type { Guide, SelectionContext } from './selector.ts';

export const guideFolds = integer({ about: 'Folds for the out-of-fold scores.', default: 5, min: 2 });

export function fitsPerFold(_: Shape, { folds }: { folds: number }): { times: number; share: number } {
  return { times: folds, share: 1 - 1 / folds };
}

export function guideIn({ guide }: SelectionContext): Guide {
  if (!guide) throw new Error('This selector was given no classifier.');
  return guide;
}

/** The class scores of the cell that gets the most of the labels `y` right. */
export function bestCellScores({ predictions, scores }: ScoredPredictions, y: Int32Array): Float64Array {
  const hits = predictions.map((predicted) => predicted.reduce((sum, label, row) => sum + Number(label === y[row]), 0));
  return scores[argMax(hits)];
}

/** The guide's class scores for each training row, from fits that did not see it. NaN where there is no such fit. */
export async function heldOutScores(
  train: LabelledPoints,
  folds: number,
  context: SelectionContext,
): Promise<Float64Array> {
  const { random } = context;
  const guide = guideIn(context);
  const predicted = await outOfFoldScores(guide.classifier, train, guide.folds(folds, random), guide.grid, random);
  return bestCellScores(predicted, train.y);
}

/** By how much the highest score leads the second. */
export function marginOf(scores: Float64Array): number {
  const top = argMax(scores);
  return (
    scores[top] - scores.reduce((second, score, label) => (label === top ? second : Math.max(second, score)), -Infinity)
  );
}
