import { classSizes, type LabelledPoints } from '../points.ts';
import type { ConvexFunction } from './lbfgs.ts';
import {
  addScaled,
  allocate,
  cholesky,
  dot,
  type Matrix,
  matrixPool,
  multiplyTransposed,
  roundUp,
  scaleRow,
  softmax,
  solveCholesky,
  transpose,
  upperGram,
} from './matrices.ts';

/** A class's Hessian is estimated from this many rows for each column. */
const SAMPLES_PER_COLUMN = 8;
/** Per row. It keeps a factor sound when columns are dependent and the penalty is next to nothing. */
const LEAST_CURVATURE = 1e-8;

/**
 * The summed cross-entropy of a linear model plus a ridge penalty. Every class must occur, and column 0 must hold ones:
 * its weight is the intercept, which has no penalty. A point holds `width` weights for each output. As in
 * scikit-learn, each class has an output, except that of two classes the second has the fixed score 0.
 */
export class LogisticLoss implements ConvexFunction, Disposable {
  readonly outputs: number;
  readonly width: number;
  /** The outputs whose gradient takes a matrix product. Of an odd number, the last has minus the sum of the others'. */
  readonly #multiplied: number;
  readonly #workspace = matrixPool.borrow();
  readonly #data: LabelledPoints;
  readonly #ridge: number;
  readonly #squaredLengths: Float64Array;
  readonly #byRow: Matrix;
  readonly #byColumn: Matrix;
  readonly #weights: Matrix;
  readonly #slopes: Matrix;
  #point: Float64Array = new Float64Array(0);
  /** For each output and row: its score, and then its probability less its target. */
  readonly #residuals: Matrix;
  readonly #tops: Matrix;
  readonly #ownScores: Float64Array;
  readonly #traces: Float64Array;
  readonly #sample: Matrix;
  readonly #sampleByColumn: Matrix;
  readonly #gram: Matrix;
  /** The Cholesky factor of each output's own block of the Hessian. */
  #factors: Float64Array[] = [];
  /** Factoring waits until the steps since the last one have cost as much as it does. Wide data converges sooner. */
  readonly #stepsPerFactoring: number;
  #steps = 0;

  constructor(data: LabelledPoints, ridge: number) {
    const { rows, columns, x, classCount } = data;
    this.#data = data;
    this.#ridge = ridge;
    this.#ownScores = new Float64Array(rows);
    this.#squaredLengths = new Float64Array(rows);
    this.#traces = new Float64Array(rows);
    this.outputs = classCount === 2 ? 1 : classCount;
    this.#multiplied = classCount === 2 ? 1 : roundUp(classCount - 1, 2);
    const [width, height, outputs] = [roundUp(columns, 4), roundUp(rows, 4), roundUp(this.outputs, 2)];
    const samples = Math.min(height, SAMPLES_PER_COLUMN * width);
    this.width = width;
    this.#stepsPerFactoring = 2 + Math.ceil((width * (samples + width)) / (4 * (height + 50)));
    [
      this.#byRow,
      this.#byColumn,
      this.#weights,
      this.#slopes,
      this.#residuals,
      this.#tops,
      this.#sample,
      this.#sampleByColumn,
      this.#gram,
    ] = allocate(this.#workspace, [
      [height, width],
      [width, height],
      [outputs, width],
      [outputs, width],
      [outputs, height],
      [1, height],
      [samples, width],
      [width, samples],
      [width, width],
    ]);
    const byRow = this.#byRow.values;
    for (let row = 0; row < rows; row++) {
      this.#squaredLengths[row] = dot(x, row * columns, x, row * columns, columns);
      for (let column = 0; column < columns; column++) byRow[row * width + column] = x[row * columns + column];
    }
    transpose(this.#byRow, this.#byColumn);
  }

  [Symbol.dispose](): void {
    this.#workspace[Symbol.dispose]();
  }

  /** The best point with intercepts alone. */
  start(): Float64Array {
    const logSizes = [...classSizes(this.#data.y, this.#data.classCount)].map(Math.log);
    const origin = this.outputs === 1 ? logSizes[1] : logSizes.reduce((sum, value) => sum + value) / this.outputs;
    const point = new Float64Array(this.outputs * this.width);
    for (let output = 0; output < this.outputs; output++) point[output * this.width] = logSizes[output] - origin;
    return point;
  }

  valueAt(point: Float64Array): number {
    this.#point = point;
    const { width, outputs } = this;
    const weights = this.#weights.values;
    weights.set(point);
    for (let at = 0; outputs > 1 && at < point.length; at++) weights[at] -= point[point.length - width + (at % width)];
    const { rows, y, classCount } = this.#data;
    // Scores are taken relative to the last class's.
    multiplyTransposed(this.#weights, classCount - 1, this.#byRow, this.#residuals);
    const { values: residuals, columns: height } = this.#residuals;
    residuals.fill(0, (classCount - 1) * height, outputs * height);
    const ownScores = this.#ownScores;
    // The second of two classes finds its score of 0 in the row that pads the outputs.
    for (let row = 0; row < rows; row++) ownScores[row] = residuals[y[row] * height + row];
    // The rows that pad the height add a constant.
    let value = softmax(this.#residuals, outputs, this.#tops);
    const tops = this.#tops.values;
    for (let row = 0; row < rows; row++) {
      value += tops[row] - ownScores[row];
      if (y[row] < outputs) residuals[y[row] * height + row] -= 1;
    }
    for (let start = 0; start < point.length; start += this.width) {
      value += (this.#ridge * dot(point, start + 1, point, start + 1, this.width - 1)) / 2;
    }
    return value;
  }

  gradient(): Float64Array {
    multiplyTransposed(this.#residuals, this.#multiplied, this.#byColumn, this.#slopes);
    const gradient = this.#slopes.values.slice(0, this.outputs * this.width);
    if (this.outputs > this.#multiplied) {
      const last = gradient.subarray(-this.width).fill(0);
      for (let output = 0; output < this.#multiplied; output++)
        addScaled(last, -1, gradient.subarray(output * this.width));
    }
    const weights = this.#point;
    for (let start = 0; start < gradient.length; start += this.width) {
      for (let at = start + 1; at < start + this.width; at++) gradient[at] += this.#ridge * weights[at];
    }
    if (++this.#steps % this.#stepsPerFactoring === 0) {
      this.#factors = Array.from({ length: this.outputs }, (_, output) => this.#factorHessian(output));
    }
    return gradient;
  }

  precondition(vector: Float64Array): Float64Array {
    const { width, outputs } = this;
    if (this.#factors.length === 0)
      return addScaled(new Float64Array(vector.length), 1 / (this.#data.rows + this.#ridge), vector);
    const result = vector.slice();
    this.#factors.forEach((factor, output) => {
      solveCholesky(factor, result.subarray(output * width, (output + 1) * width));
    });
    // A shift that all outputs share changes no probability and only adds to the penalty.
    for (let column = 0; outputs > 1 && column < width; column++) {
      let sum = 0;
      for (let at = column; at < result.length; at += width) sum += result[at];
      for (let at = column; at < result.length; at += width) result[at] -= sum / outputs;
    }
    return result;
  }

  /** Rows are sampled at even steps through their shares of the Hessian's trace, so that none that matters is missed. */
  #factorHessian(output: number): Float64Array {
    const { rows } = this.#data;
    const residuals = this.#residuals.values.subarray(output * this.#residuals.columns);
    const traces = this.#traces;
    const squaredLengths = this.#squaredLengths;
    let trace = 0;
    for (let row = 0; row < rows; row++) {
      const miss = Math.abs(residuals[row]);
      traces[row] = miss * (1 - miss) * squaredLengths[row];
      trace += traces[row];
    }
    const { values: sample, rows: samples, columns: width } = this.#sample;
    const stride = trace / samples;
    let taken = 0;
    for (let row = 0, carried = 0; row < rows && taken < samples; row++) {
      carried += traces[row];
      if (carried <= stride / 2) continue;
      const mass = Math.max(traces[row], stride);
      carried -= mass;
      scaleRow(this.#byRow, row, Math.sqrt(mass / squaredLengths[row]), this.#sample, taken++);
    }
    sample.fill(0, taken * width);
    transpose(this.#sample, this.#sampleByColumn);
    upperGram(this.#sampleByColumn, this.#gram);
    return cholesky(this.#gram, Math.max(this.#ridge, LEAST_CURVATURE * rows));
  }
}
