import { studentTail } from './distributions.ts';
import { TIE } from './ranks.ts';
import { mean, sum } from './sums.ts';

/** Pearson's r with its two-sided p, and the least-squares line of y on x. */
export interface Correlation {
  r: number;
  p: number;
  slope: number;
  intercept: number;
  /** Of the line, on the points that it was fitted to. */
  rmse: number;
}

/** Nothing for fewer than three points, or where x or y does not vary. */
export function correlate(x: readonly number[], y: readonly number[]): Correlation | undefined {
  const count = x.length;
  const [meanX, meanY] = [mean(x), mean(y)];
  const [dx, dy] = [x.map((value) => value - meanX), y.map((value) => value - meanY)];
  if (count < 3 || [dx, dy].some((gaps) => gaps.every((gap) => Math.abs(gap) <= TIE))) return undefined;
  const dot = (a: number[], b: number[]) => sum(a.map((value, index) => value * b[index]));
  const slope = dot(dx, dy) / dot(dx, dx);
  const residuals = dy.map((gap, index) => gap - slope * dx[index]);
  const squares = dot(residuals, residuals);
  const t = Math.abs(slope) * Math.sqrt((dot(dx, dx) * (count - 2)) / squares);
  return {
    r: Math.max(-1, Math.min(1, dot(dx, dy) / Math.sqrt(dot(dx, dx) * dot(dy, dy)))),
    p: 2 * studentTail(t, count - 2),
    slope,
    intercept: meanY - slope * meanX,
    rmse: Math.sqrt(squares / count),
  };
}
