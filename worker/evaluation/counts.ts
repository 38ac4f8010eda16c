import type { Predictions } from '../../shared/methods/classifiers/classifier.ts';
import type { LabelledPoints } from '../../shared/numeric/points.ts';
import type { Counts } from '../../shared/study/records.ts';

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
