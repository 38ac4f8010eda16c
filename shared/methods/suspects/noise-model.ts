// A row's true class follows a softmax of the classifiers' weighted scores, and its label is that class passed through
// a matrix of mistakes. Both are fitted to the given labels at once, as a latent-class model.

import { setSoftmax } from '../../numeric/class-scores.ts';
import { type ConvexFunction, minimise } from '../../numeric/logistic/lbfgs.ts';
import { classSizes } from '../../numeric/points.ts';

/** What classifiers say of rows that they were not trained on. */
export interface Evidence {
  labels: Int32Array;
  classCount: number;
  /** For each classifier, a logit for each class, row after row. */
  logits: Float32Array[];
}

/**
 * Each parameter's square is charged this much. Overlapping classes can fit as well as mistakes do, so mistakes cost
 * more the more rows there are, and those between one pair of classes more than those that strike all alike.
 */
const PENALTY = { weight: 1, bias: 0.3, noise: 1, pairNoise: 3 };
/** The wrong labels that are assumed before any is seen. It keeps rows ranked where the data cannot tell how many are. */
const PRIOR_MISTAKES = 2;
/** The rows of each class that are assumed to be right. Else a rare class that is hard to predict could pass for mistakes. */
const PRIOR_RIGHT = 3;
const START = { weight: 0.2, noise: 0.3, pairNoise: 0.1 };
/** The largest slope, per row, that counts as converged. */
const TOLERANCE = 1e-3;

/** Views of the one vector that is optimised. The odds of a mistake are sums of squares, and so never negative. */
function partsOf(vector: Float64Array, { logits, classCount }: Evidence) {
  const noiseAt = logits.length + classCount;
  return {
    weights: vector.subarray(0, logits.length),
    biases: vector.subarray(logits.length, noiseAt),
    noise: vector.subarray(noiseAt, noiseAt + 1),
    pairNoise: vector.subarray(noiseAt + 1),
  };
}

function filledVector(evidence: Evidence, weight: number, bias: number, noise: number, pair: number): Float64Array {
  const { logits, classCount } = evidence;
  const vector = new Float64Array(logits.length + classCount + 1 + classCount * classCount);
  const parts = partsOf(vector, evidence);
  parts.weights.fill(weight);
  parts.biases.fill(bias);
  parts.noise.fill(noise);
  parts.pairNoise.fill(pair);
  return vector;
}

export class NoiseModel {
  /** Of the latest row: each class's probability of being the true one, before and after its label is seen. */
  readonly prior: Float64Array;
  readonly posterior: Float64Array;
  /** At `truth * classCount + label`: the probability of that label for a row of that class. */
  readonly transitions: Float64Array;
  readonly #evidence: Evidence;
  readonly #parts: ReturnType<typeof partsOf>;

  constructor(evidence: Evidence, vector: Float64Array) {
    const { classCount } = evidence;
    this.#evidence = evidence;
    this.#parts = partsOf(vector, evidence);
    this.prior = new Float64Array(classCount);
    this.posterior = new Float64Array(classCount);
    const { noise, pairNoise } = this.#parts;
    this.transitions = pairNoise.map((pair) => (noise[0] * noise[0]) / (classCount - 1) + pair * pair);
    for (let truth = 0; truth < classCount; truth++) {
      const odds = this.transitions.subarray(truth * classCount, (truth + 1) * classCount);
      odds[truth] = 1;
      const total = odds.reduce((sum, value) => sum + value);
      for (let label = 0; label < classCount; label++) odds[label] /= total;
    }
  }

  /** Sets `prior` and `posterior`, and gives the likelihood of the row's label. */
  infer(row: number): number {
    const { labels, classCount, logits } = this.#evidence;
    const { weights, biases } = this.#parts;
    const { prior, posterior, transitions } = this;
    for (let truth = 0; truth < classCount; truth++) {
      let logit = biases[truth];
      for (let index = 0; index < logits.length; index++)
        logit += weights[index] * logits[index][row * classCount + truth];
      posterior[truth] = logit;
    }
    setSoftmax(prior, 0, posterior);
    let likelihood = 0;
    for (let truth = 0; truth < classCount; truth++) {
      posterior[truth] = prior[truth] * transitions[truth * classCount + labels[row]];
      likelihood += posterior[truth];
    }
    for (let truth = 0; truth < classCount; truth++) posterior[truth] /= likelihood;
    return likelihood;
  }
}

/** The negative log-likelihood of the rows' labels. Its slopes are added to `gradient`. */
function labelLoss(evidence: Evidence, rows: Int32Array, vector: Float64Array, gradient: Float64Array): number {
  const { labels, classCount, logits } = evidence;
  const model = new NoiseModel(evidence, vector);
  const slopes = partsOf(gradient, evidence);
  const counts = new Float64Array(classCount * classCount);
  const sizes = classSizes(
    rows.map((row) => labels[row]),
    classCount,
  );
  let loss = 0;
  for (const row of rows) {
    const label = labels[row];
    const trust = PRIOR_RIGHT / sizes[label];
    loss -= Math.log(model.infer(row)) + trust * Math.log(model.prior[label]);
    for (let truth = 0; truth < classCount; truth++) {
      counts[truth * classCount + label] += model.posterior[truth];
      const slope = (1 + trust) * model.prior[truth] - model.posterior[truth] - (truth === label ? trust : 0);
      slopes.biases[truth] += slope;
      for (let index = 0; index < logits.length; index++)
        slopes.weights[index] += slope * logits[index][row * classCount + truth];
    }
  }
  const { noise, pairNoise } = partsOf(vector, evidence);
  for (let truth = 0; truth < classCount; truth++) {
    const start = truth * classCount;
    const size = counts.subarray(start, start + classCount).reduce((sum, count) => sum + count);
    for (let cell = start; cell < start + classCount; cell++) {
      if (cell === start + truth) continue;
      const byOdds = model.transitions[start + truth] * (size - counts[cell] / model.transitions[cell]);
      slopes.noise[0] += (2 * noise[0] * byOdds) / (classCount - 1);
      slopes.pairNoise[cell] += 2 * pairNoise[cell] * byOdds;
    }
  }
  slopes.noise[0] -= (2 * PRIOR_MISTAKES) / noise[0];
  return loss - PRIOR_MISTAKES * Math.log(noise[0] * noise[0]);
}

/** The loss is not convex. From its fixed start, it finds the optimum in which most labels are right. */
export function fitNoiseModel(evidence: Evidence, rows: Int32Array): NoiseModel {
  const { classCount } = evidence;
  const root = Math.sqrt(rows.length);
  const penalties = filledVector(
    evidence,
    PENALTY.weight,
    PENALTY.bias,
    PENALTY.noise * root,
    PENALTY.pairNoise * root,
  );
  const roughCurvatures = filledVector(evidence, 0.3, 0.1 / classCount, 4, 2 / classCount);
  let gradient = new Float64Array();
  const objective: ConvexFunction = {
    valueAt(vector) {
      gradient = vector.map((value, index) => 2 * penalties[index] * value);
      const penalty = vector.reduce((sum, value, index) => sum + penalties[index] * value * value, 0);
      return penalty + labelLoss(evidence, rows, vector, gradient);
    },
    gradient: () => gradient,
    precondition: (vector) =>
      vector.map((value, index) => value / (rows.length * roughCurvatures[index] + 2 * penalties[index])),
  };
  const start = filledVector(evidence, START.weight, 0, START.noise, START.pairNoise / Math.sqrt(classCount));
  return new NoiseModel(evidence, minimise(objective, start, TOLERANCE * rows.length));
}
