import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pairedT } from '../../../coordinator/statistics/corrected-t.ts';
import { correlate } from '../../../coordinator/statistics/correlation.ts';
import { fitLine, valueOn } from '../../../coordinator/statistics/least-squares.ts';

const reference = JSON.parse(readFileSync(new URL('fixtures/reference.json', import.meta.url), 'utf8'));

test("r, p and the line are SciPy's", () => {
  for (const { x, y, expected } of reference.correlations) {
    const found = correlate(x, y);
    for (const name of Object.keys(expected)) expect(found[name] / expected[name], name).toBeCloseTo(1, 9);
  }
});

test('two points or a constant have no correlation, and a perfect line has p = 0', () => {
  expect(correlate([1, 2], [1, 3])).toBeUndefined();
  expect(correlate([0.1, 0.1, 0.1], [1, 3, 2])).toBeUndefined();
  expect(correlate([1, 3, 2], [0.7, 0.7, 0.7])).toBeUndefined();
  expect(correlate([1, 2, 3], [6, 4, 2])).toEqual({ r: -1, p: 0, slope: -2, intercept: 8, rmse: 0 });
});

test("the paired t-test is SciPy's", () => {
  for (const { differences, p } of reference.tTests) expect(pairedT(differences).p / p).toBeCloseTo(1, 9);
});

test("least squares on nearly collinear columns is NumPy's", () => {
  const { rows, targets, solution } = reference.leastSquares;
  const { intercept, weights } = fitLine(rows, targets);
  for (const [place, value] of [intercept, ...weights].entries()) expect(value).toBeCloseTo(solution[place], 6);
});

test('least squares bears a repeated and a constant column', () => {
  const line = fitLine(
    [0.1, 0.5, 0.8].map((x) => [x, x, 1]),
    [0.3, 1.1, 1.7],
  );
  expect(valueOn(line, [0.3, 0.3, 1])).toBeCloseTo(0.7, 6);
});
