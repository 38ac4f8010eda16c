import { normalTail } from './distributions.ts';
import { midRanks, TIE } from './ranks.ts';
import { sum } from './sums.ts';

/** With more non-zero differences than this, p comes from the normal approximation. */
export const MAX_EXACT_PAIRS = 200;

export interface PairedTest {
  /** Two-sided. Half of it is the one-sided p in the observed direction. */
  p: number;
  /** 1 when the differences lean to the positive side, -1 to the negative, 0 to neither. */
  direction: number;
}

/** The chance that a random subset of the ranks sums to at most `limit`. */
function exactTail(ranks: number[], limit: number): number {
  // Tied ranks may end in a half; doubling makes them whole.
  const scale = ranks.every(Number.isInteger) ? 1 : 2;
  const last = limit * scale;
  const subsets = new Float64Array(last + 1);
  subsets[0] = 1;
  let reached = 0;
  for (const rank of Int32Array.from(ranks, (value) => value * scale).sort()) {
    reached = Math.min(last, reached + rank);
    for (let total = reached; total >= rank; total--) subsets[total] += subsets[total - rank];
  }
  let count = 0;
  for (let total = 0; total <= last; total++) count += subsets[total];
  return ranks.reduce((chance) => chance / 2, count);
}

function approximateTail(ranks: number[], limit: number): number {
  const deviation = Math.sqrt(sum(ranks.map((rank) => rank * rank))) / 2;
  return normalTail((sum(ranks) / 2 - limit) / deviation);
}

/** Wilcoxon's signed-rank test. Zero differences are dropped, and p is exact with ties too. */
export function wilcoxon(differences: readonly number[]): PairedTest {
  const nonZero = differences.filter((value) => Math.abs(value) > TIE);
  const ranks = midRanks(nonZero.map(Math.abs));
  const positive = sum(ranks.filter((_, index) => nonZero[index] > 0));
  const negative = sum(ranks) - positive;
  const tail = ranks.length <= MAX_EXACT_PAIRS ? exactTail : approximateTail;
  return { p: Math.min(1, 2 * tail(ranks, Math.min(positive, negative))), direction: Math.sign(positive - negative) };
}

/** The two-sided p when every pair favours the same side. */
export function smallestWilcoxonP(pairs: number): number {
  return Math.min(1, 2 / Math.pow(2, pairs));
}
