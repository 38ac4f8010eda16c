import gammainc from '@stdlib/math-base-special-gammainc';
import fCdf from '@stdlib/stats-base-dists-f-cdf';

// Upper tails. None is taken as 1 - cdf, which is 0 below 1e-16.

/** Of a symmetric distribution, from the tail of its square. */
const oneSide = (value: number, bothSides: number) => (value < 0 ? 1 - bothSides / 2 : bothSides / 2);

export function normalTail(z: number): number {
  return oneSide(z, chiSquareTail(z * z, 1));
}

export function studentTail(t: number, degrees: number): number {
  return oneSide(t, fisherTail(t * t, 1, degrees));
}

export function chiSquareTail(x: number, degrees: number): number {
  return gammainc(x / 2, degrees / 2, true, true);
}

export function fisherTail(f: number, numeratorDegrees: number, denominatorDegrees: number): number {
  return fCdf(1 / f, denominatorDegrees, numeratorDegrees);
}

/** The chance that the range of `count` standard normal values is at most `range`, by the trapezoid rule. */
function rangeCdf(range: number, count: number): number {
  const step = 1 / 8;
  let total = 0;
  for (let lowest = -9; lowest <= 7; lowest += step) {
    const othersWithin = Math.pow(normalTail(lowest) - normalTail(lowest + range), count - 1);
    total += Math.exp((-lowest * lowest) / 2) * othersWithin;
  }
  return (count * total * step) / Math.sqrt(2 * Math.PI);
}

/** Where a falling `tail` meets `alpha`, between 0 and `most`, by bisection. */
function upperPoint(tail: (x: number) => number, alpha: number, most: number): number {
  let [low, high] = [0, most];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (tail(middle) > alpha) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** Every measure of a run asks for the same one. */
let lastRange: { alpha: number; count: number; point: number } | undefined;

/** The upper `alpha` point of the studentized range with infinitely many degrees of freedom. */
export function studentizedRange(alpha: number, count: number): number {
  if (lastRange?.alpha !== alpha || lastRange.count !== count)
    lastRange = { alpha, count, point: upperPoint((range) => 1 - rangeCdf(range, count), alpha, 16) };
  return lastRange.point;
}

/** The upper `alpha` point of Student's t. */
export function studentQuantile(alpha: number, degrees: number): number {
  return upperPoint((t) => studentTail(t, degrees), alpha, 1 / alpha);
}
