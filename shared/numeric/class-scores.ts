import { argMax } from './points.ts';

/** Writes the probabilities whose logarithms are `logits`, but for a constant, to row `row` of `scores`. */
export function setSoftmax(scores: Float64Array, row: number, logits: ArrayLike<number>): void {
  const top = logits[argMax(logits)];
  const start = row * logits.length;
  let sum = 0;
  for (let label = 0; label < logits.length; label++) {
    // An infinite top less itself would be NaN.
    scores[start + label] = logits[label] < top ? Math.exp(logits[label] - top) : 1;
    sum += scores[start + label];
  }
  for (let label = 0; label < logits.length; label++) scores[start + label] /= sum;
}

/** Writes each class's share of `counts` to row `row` of `scores`. */
export function setShares(scores: Float64Array, row: number, counts: Int32Array): void {
  let sum = 0;
  for (let label = 0; label < counts.length; label++) sum += counts[label];
  for (let label = 0; label < counts.length; label++) scores[row * counts.length + label] = counts[label] / sum;
}

/**
 * A class's score from its contests with each other class, as in scikit-learn's `decision_function`: its votes, with
 * the sum of its decision values squeezed into less than half a vote. Of two classes, the decision value itself.
 */
export function oneAgainstOneScore(votes: number, decisionSum: number, classCount: number): number {
  return classCount === 2 ? decisionSum : votes + decisionSum / (3 * (Math.abs(decisionSum) + 1));
}
