import fc from 'fast-check';
import { expect, test } from 'vitest';
import { difference, midRanks } from '../../../coordinator/statistics/ranks.ts';
import { MAX_EXACT_PAIRS, wilcoxon } from '../../../coordinator/statistics/wilcoxon.ts';

/** Twice each mid-rank, and twice the smaller of the two rank sums, straight from the definition. */
function doubledRanks(differences) {
  const nonZero = differences.filter((value) => value !== 0);
  const count = (holds) => nonZero.map(Math.abs).filter(holds).length;
  const ranks = nonZero
    .map(Math.abs)
    .map((size) => 2 * count((other) => other < size) + count((other) => other === size) + 1);
  const sumWhere = (sign) => ranks.reduce((total, rank, place) => total + (sign * nonZero[place] > 0 ? rank : 0), 0);
  return { ranks, smaller: Math.min(sumWhere(1), sumWhere(-1)) };
}

test('p equals the share of all sign patterns that are as extreme, with ties and zeros', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: -4, max: 6 }), { maxLength: 16, size: 'max' }),
    (differences) => {
      const { ranks, smaller } = doubledRanks(differences);
      const sums = ranks.reduce((all, rank) => all.concat(all.map((total) => total + rank)), [0]);
      const extreme = sums.filter((total) => Math.min(total, sums.at(-1) - total) <= smaller);
      expect(wilcoxon(differences).p).toBe(extreme.length / sums.length);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([60, MAX_EXACT_PAIRS])('p equals a count in big integers for %d tied pairs', (length) => {
  const differences = Array.from({ length }, (_, place) => ((place * 37) % 23) - 8.5);
  const { ranks, smaller } = doubledRanks(differences);
  let ways = [1n, ...Array(smaller).fill(0n)];
  for (const rank of ranks) ways = ways.map((count, total) => count + (total >= rank ? ways[total - rank] : 0n));
  const expected = (2 * Number(ways.reduce((a, b) => a + b))) / Number(1n << BigInt(length));
  expect(wilcoxon(differences).p / expected).toBeCloseTo(1, 12);
});

test('ties keep p exact', () => {
  expect(wilcoxon([1, 1, 2, 2, 3, -1, 4, 4])).toEqual({ p: 0.03125, direction: 1 });
});

test('a far tail does not underflow', () => {
  expect(wilcoxon(Array.from({ length: 60 }, (_, place) => place + 1)).p).toBe(2 ** -59);
});

test('zero differences are dropped', () => {
  expect(wilcoxon([...Array(4).fill(1), ...Array(4).fill(-1), ...Array(30).fill(0)]).p).toBe(1);
  expect(wilcoxon([0, 1e-15, 0])).toEqual({ p: 1, direction: 0 });
});

test('rounding breaks no tie, in small numbers or large', () => {
  expect(midRanks([0.3 - 0.2, 0.2 - 0.1, 0.5])).toEqual([1.5, 1.5, 3]);
  expect(midRanks([difference(100000.3, 100000.2), difference(0.2, 0.1)])).toEqual([1.5, 1.5]);
});
