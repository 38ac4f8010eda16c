import { setSoftmax } from '../../numeric/class-scores.ts';
import { sumDeviations, sumSquaredDeviations } from '../../numeric/column-sums.ts';
import { minimise } from '../../numeric/logistic/lbfgs.ts';
import { LogisticLoss } from '../../numeric/logistic/loss.ts';
import { dot } from '../../numeric/logistic/matrices.ts';
import { allRows, argMax, type Points } from '../../numeric/points.ts';
import { number } from '../parameters.ts';
import { defineClassifier } from './classifier.ts';

/** The largest slope of the mean loss that counts as converged. scikit-learn's default is ten times as much. */
const TOLERANCE = 1e-5;
/** A column whose deviation is a smaller share of its mean varies by rounding alone. */
const LEAST_SPREAD = 1e-12;

/** Makes the function that turns rows into a column of ones, followed by the standardised columns that vary in `train`. */
function standardiser(train: Points): (points: Points) => Points {
  const rows = allRows(train.rows);
  // Summed as offsets from the first row, which makes the mean of a constant column exact.
  const means = sumDeviations(train, rows, train.x).map((sum, column) => train.x[column] + sum / train.rows);
  const deviations = sumSquaredDeviations(train, rows, means).map((sum) => Math.sqrt(sum / train.rows));
  const varying = [...means.keys()].filter((column) => deviations[column] > LEAST_SPREAD * Math.abs(means[column]));
  return (points) => standardised(points, Int32Array.from(varying), means, deviations);
}

function standardised(
  { rows, columns, x }: Points,
  kept: Int32Array,
  means: Float64Array,
  deviations: Float64Array,
): Points {
  const width = 1 + kept.length;
  const standard = new Float64Array(rows * width);
  for (let row = 0; row < rows; row++) {
    standard[row * width] = 1;
    for (let index = 1; index < width; index++) {
      const column = kept[index - 1];
      standard[row * width + index] = (x[row * columns + column] - means[column]) / deviations[column];
    }
  }
  return { rows, columns: width, x: standard };
}

export const glm = defineClassifier({
  name: 'glm',
  version: 1,
  about: 'Multinomial logistic regression on standardised columns, with a ridge penalty.',
  citation: {
    authors: 'le Cessie, S. and van Houwelingen, J. C.',
    year: 1992,
    title: 'Ridge estimators in logistic regression',
    venue: 'Applied Statistics 41(1), 191-201',
  },
  parameters: { C: number({ about: 'The inverse strength of the penalty.', default: 1, above: 0 }) },
  scores: 'probabilities',
  cost: ({ rows, columns, classes }, grid) => grid.length * 2e-8 * rows * classes * (20 + columns),
  predict(train, test, grid, _random, scores) {
    const standardise = standardiser(train);
    const data = { ...train, ...standardise(train) };
    const { rows, columns, x } = standardise(test);
    return grid.map(({ C }, cell) => {
      using loss = new LogisticLoss(data, 1 / C);
      const { outputs, width } = loss;
      const weights = minimise(loss, loss.start(), TOLERANCE * train.rows);
      const logits = new Float64Array(train.classCount);
      return Int32Array.from({ length: rows }, (_, row) => {
        for (let output = 0; output < outputs; output++) {
          logits[output] = dot(weights, output * width, x, row * columns, columns);
        }
        if (scores) setSoftmax(scores[cell], row, logits);
        return argMax(logits);
      });
    });
  },
});
