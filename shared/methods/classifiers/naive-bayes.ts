import { setSoftmax } from '../../numeric/class-scores.ts';
import { sumDeviations, sumSquaredDeviations } from '../../numeric/column-sums.ts';
import { argMax, type LabelledPoints, rowsByClass } from '../../numeric/points.ts';
import { defineClassifier } from './classifier.ts';

/** A standard deviation of 0.001, as in RapidMiner. */
const LEAST_VARIANCE = 1e-6;

interface Gaussian {
  label: number;
  mean: Float64Array;
  precision: Float64Array;
  /** The log of prior x density at the mean, less a term that all classes share. */
  peak: number;
}

export function fitGaussian(points: LabelledPoints, rows: Int32Array, label: number): Gaussian {
  const mean = sumDeviations(points, rows, new Float64Array(points.columns)).map((sum) => sum / rows.length);
  const squares = sumSquaredDeviations(points, rows, mean);
  const precision = squares.map((sum) => 1 / Math.max(sum / Math.max(rows.length - 1, 1), LEAST_VARIANCE));
  const peak = precision.reduce((sum, value) => sum + Math.log(value) / 2, Math.log(rows.length));
  return { label, mean, precision, peak };
}

export function logPosterior({ mean, precision, peak }: Gaussian, x: Float64Array, start: number): number {
  let squares = 0;
  for (let column = 0; column < mean.length; column++) {
    const deviation = x[start + column] - mean[column];
    squares += deviation * deviation * precision[column];
  }
  return peak - squares / 2;
}

export const naiveBayes = defineClassifier({
  name: 'naive-bayes',
  version: 1,
  about: 'One normal distribution for each class and column.',
  citation: {
    authors: 'John, G. H. and Langley, P.',
    year: 1995,
    title: 'Estimating continuous distributions in Bayesian classifiers',
    venue: 'Proceedings of the Eleventh Conference on Uncertainty in Artificial Intelligence, 338-345',
  },
  parameters: {},
  scores: 'probabilities',
  cost: ({ rows, columns, classes }) => 1e-9 * rows * columns * (5 + classes / 5),
  predict(train, test, grid, _random, scores) {
    const gaussians = rowsByClass(train.y, train.classCount).map((rows, label) => fitGaussian(train, rows, label));
    const predicted = Int32Array.from({ length: test.rows }, (_, row) => {
      const logits = gaussians.map((gaussian) => logPosterior(gaussian, test.x, row * test.columns));
      if (scores) for (const cell of scores) setSoftmax(cell, row, logits);
      return argMax(logits);
    });
    return grid.map(() => predicted);
  },
});
