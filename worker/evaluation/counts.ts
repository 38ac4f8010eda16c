import type { ClassScores, Predictions } from '../../shared/methods/classifiers/classifier.ts';
import { classSizes, type LabelledPoints } from '../../shared/numeric/points.ts';
import type { Counts } from '../../shared/study/records.ts';
import { areaUnderCurve } from './auc.ts';

export function emptyCounts(cells: number, classCount: number): Counts {
  const perClass = (): number[] => new Array(classCount).fill(0);
  const perCell = (): number[][] => Array.from({ length: cells }, perClass);
  return { actual: perClass(), correct: perCell(), predicted: perCell() };
}

export function addPredictions(counts: Counts, predictions: Predictions, { y }: LabelledPoints): void {
  for (const label of y) counts.actual[label]++;
  counts.correct.forEach((correct, cell) => {
    const predicted = counts.predicted[cell];
    const guesses = predictions[cell];
    for (let row = 0; row < y.length; row++) {
      const guess = guesses[row];
      if (!(guess >= 0 && guess < correct.length))
        throw new Error(`The classifier predicted ${guess}, which is no class.`);
      predicted[guess]++;
      if (guess === y[row]) correct[guess]++;
    }
  });
}

export function addAreas(counts: Counts, scores: ClassScores, { y, classCount }: LabelledPoints): void {
  const zeros = (): number[] => new Array(classCount).fill(0);
  counts.auc ??= { sets: zeros(), sums: scores.map(zeros) };
  const { sets, sums } = counts.auc;
  classSizes(y, classCount).forEach((rows, label) => {
    if (rows === 0 || rows === y.length) return;
    sets[label]++;
    for (const [cell, ofCell] of scores.entries()) sums[cell][label] += areaUnderCurve(ofCell, y, label);
  });
}
