import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compareScores } from '../../../coordinator/analysis/compare.ts';
import { bayesianSignedRank } from '../../../coordinator/statistics/bayesian.ts';
import { bayesianCorrelatedT, correctedT } from '../../../coordinator/statistics/corrected-t.ts';
import { studentizedRange } from '../../../coordinator/statistics/distributions.ts';
import { metricOf } from '../../../coordinator/statistics/metrics.ts';
import { wilcoxon } from '../../../coordinator/statistics/wilcoxon.ts';

const reference = JSON.parse(readFileSync(new URL('fixtures/reference.json', import.meta.url), 'utf8'));

/** By ratio, so that a p of 1e-60 is checked as closely as one of 0.5. */
function expectAlike(found, expected, digits = 9) {
  expect(found).toHaveLength(expected.length);
  for (const [place, value] of expected.entries()) expect(found[place] / value).toBeCloseTo(1, digits);
}

describe('against recorded values', () => {
  test.each(reference.metrics)(
    'metrics agree with scikit-learn, case %#',
    ({ actual, correct, predicted, expected }) => {
      for (const metric of Object.keys(metricOf))
        expect(metricOf[metric](actual, correct, predicted, 1), metric).toBeCloseTo(expected[metric], 13);
    },
  );

  test.each(reference.tables)('ranks and tests agree with SciPy and statsmodels, table %#', (table) => {
    const { scores } = table;
    const names = (list) => list.map((_, place) => `n${place}`);
    const found = compareScores({ methods: names(scores[0]), datasets: names(scores), scores });
    expectAlike(Object.values(found.ranks), table.ranks);
    expectAlike([found.friedman.statistic, found.friedman.p], table.friedman);
    expectAlike([found.imanDavenport.statistic, found.imanDavenport.p], table.imanDavenport);
    expectAlike([found.criticalDifference], [table.criticalDifference], 7);
    if (!table.p) return;
    expectAlike(
      found.pairs.map(({ p }) => p),
      table.p,
    );
    expectAlike(
      found.pairs.map(({ adjustedP }) => adjustedP),
      table.holm,
    );
  });

  test("past the exact range, Wilcoxon's p is SciPy's approximation", () => {
    expectAlike([wilcoxon(reference.approximate.differences).p], [reference.approximate.p]);
  });

  test.each(reference.ranges)('the studentized range at alpha %d for %d methods', (alpha, count, expected) => {
    expect(studentizedRange(alpha, count)).toBeCloseTo(expected, 6);
  });

  test.each(reference.bayesian)('the Bayesian signed-rank test, case %#', ({ differences, rope, expected }) => {
    const { better, equal, worse } = bayesianSignedRank(differences, rope);
    for (const [place, found] of [better, equal, worse].entries())
      expect(Math.abs(found - expected[place])).toBeLessThan(0.015);
  });

  test.each(reference.corrected)('the corrected t-tests, case %#', ({ differences, folds, rope, p, expected }) => {
    expectAlike([correctedT(differences, folds).p], [p]);
    const { better, equal, worse } = bayesianCorrelatedT(differences, folds, rope);
    expect([better, equal, worse]).toEqual(expected.map((value) => expect.closeTo(value, 10)));
  });
});

describe('degenerate input', () => {
  test('a fold with one class gives a number for every metric', () => {
    const values = Object.values(metricOf).map((measure) => measure([3, 0], [3, 0], [3, 0], 1));
    expect(values).toEqual([1, 1, 1, 0, 0, 1, 0, 0, 0]);
  });

  test('folds without any variance', () => {
    expect(correctedT([0, 0, 0], 3)).toEqual({ p: 1, direction: 0 });
    expect(correctedT([0.02, 0.02, 0.02], 3)).toEqual({ p: 0.25, direction: 1 });
    expect(bayesianCorrelatedT([0, 0, 0], 3, 0.01)).toEqual({ better: 0, equal: 1, worse: 0 });
    expect(bayesianCorrelatedT([-0.5, -0.5, -0.5], 3, 0.01)).toEqual({ better: 0, equal: 0, worse: 1 });
  });

  test('a difference of exactly the rope counts as equal, on either side', () => {
    expect(bayesianSignedRank(Array(9).fill(0.81 - 0.8), 0.01).equal).toBe(1);
    expect(bayesianSignedRank(Array(9).fill(0.8 - 0.81), 0.01).equal).toBe(1);
  });
});
