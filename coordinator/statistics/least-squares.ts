import { mean } from './sums.ts';

export interface Line {
  intercept: number;
  weights: number[];
}

/** Just enough for constant or repeated columns of values near 1 to have a solution. */
const RIDGE = 1e-10;

/** Ordinary least squares, by Gauss-Jordan elimination of the centred normal equations. */
export function fitLine(rows: readonly (readonly number[])[], targets: readonly number[]): Line {
  const width = rows[0].length;
  const centres = rows[0].map((_, column) => mean(rows.map((row) => row[column])));
  const level = mean(targets);
  const equations = centres.map(() => new Float64Array(width + 1));
  equations.forEach((equation, column) => {
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const gap = row[column] - centres[column];
      for (let other = 0; other < width; other++) equation[other] += gap * (row[other] - centres[other]);
      equation[width] += gap * (targets[index] - level);
    }
    equation[column] += RIDGE;
  });
  equations.forEach((pivot, column) => {
    for (const equation of equations) {
      if (equation === pivot) continue;
      const factor = equation[column] / pivot[column];
      for (let other = column; other <= width; other++) equation[other] -= factor * pivot[other];
    }
  });
  const weights = equations.map((equation, column) => equation[width] / equation[column]);
  return { intercept: level - valueOn({ intercept: 0, weights }, centres), weights };
}

export function valueOn({ intercept, weights }: Line, row: readonly number[]): number {
  return weights.reduce((total, weight, column) => total + weight * row[column], intercept);
}

export function rootMeanSquare(errors: readonly number[]): number {
  return Math.sqrt(mean(errors.map((error) => error * error)));
}
