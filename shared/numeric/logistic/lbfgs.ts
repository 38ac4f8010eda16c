import { addScaled, dot } from './matrices.ts';

export interface ConvexFunction {
  valueAt(point: Float64Array): number;
  /** At the point whose value was asked for last. */
  gradient(): Float64Array;
  /** A new vector: this one times a rough inverse of the Hessian. */
  precondition(vector: Float64Array): Float64Array;
}

/** One step, and the change in gradient that it made. */
interface Secant {
  step: Float64Array;
  change: Float64Array;
  curvature: number;
}

const MEMORY = 8;
const SUFFICIENT_DECREASE = 1e-4;

function inner(a: Float64Array, b: Float64Array): number {
  return dot(a, 0, b, 0, a.length);
}

/** The gradient times the estimated inverse Hessian, by the two-loop recursion. The newest secant comes first. */
function newtonStep(objective: ConvexFunction, gradient: Float64Array, secants: Secant[]): Float64Array {
  if (secants.length === 0) return objective.precondition(gradient);
  const rest = gradient.slice();
  const alphas = secants.map(({ step, change, curvature }) => {
    const alpha = inner(step, rest) / curvature;
    addScaled(rest, -alpha, change);
    return alpha;
  });
  const [newest] = secants;
  const scale = newest.curvature / inner(newest.change, objective.precondition(newest.change));
  const result = addScaled(new Float64Array(rest.length), scale, objective.precondition(rest));
  for (let age = secants.length - 1; age >= 0; age--) {
    const { step, change, curvature } = secants[age];
    addScaled(result, alphas[age] - inner(change, result) / curvature, step);
  }
  return result;
}

/** Limited-memory BFGS. It ends when no slope is above `tolerance`, or rounding leaves no way down. */
export function minimise(objective: ConvexFunction, start: Float64Array, tolerance: number): Float64Array {
  let point = start;
  let value = objective.valueAt(point);
  let gradient = objective.gradient();
  let secants: Secant[] = [];
  while (gradient.some((slope) => Math.abs(slope) > tolerance)) {
    const ascent = newtonStep(objective, gradient, secants);
    const slope = inner(ascent, gradient);
    let next = point;
    let nextValue = Infinity;
    for (let length = 1; !(nextValue < value - SUFFICIENT_DECREASE * length * slope); length /= 2) {
      if (!(value - length * slope < value) || length === 0) return point;
      next = addScaled(point.slice(), -length, ascent);
      nextValue = objective.valueAt(next);
    }
    const nextGradient = objective.gradient();
    const step = addScaled(next.slice(), -1, point);
    const change = addScaled(nextGradient.slice(), -1, gradient);
    const curvature = inner(step, change);
    if (curvature > 0) secants = [{ step, change, curvature }, ...secants].slice(0, MEMORY);
    [point, value, gradient] = [next, nextValue, nextGradient];
  }
  return point;
}
