import { chiSquareTail, fisherTail, studentizedRange } from './distributions.ts';
import { sum } from './sums.ts';

export interface Statistic {
  statistic: number;
  p: number;
}

/** Friedman's test with the tie correction, and Iman and Davenport's F. `ranks` is by dataset, then method. */
export function friedman(ranks: readonly number[][]): { friedman: Statistic; imanDavenport: Statistic } {
  const datasets = ranks.length;
  const degrees = ranks[0].length - 1;
  const centre = degrees / 2 + 1;
  const squares = (values: number[]) => sum(values.map((value) => value * value));
  const between = squares(ranks[0].map((_, method) => sum(ranks.map((row) => row[method] - centre))));
  const total = sum(ranks.map((row) => squares(row.map((rank) => rank - centre))));
  if (between === 0) return { friedman: { statistic: 0, p: 1 }, imanDavenport: { statistic: 0, p: 1 } };

  const chiSquare = (degrees * between) / total;
  // Infinite when every dataset gives the same order.
  const f = ((datasets - 1) * between) / (datasets * total - between);
  const p = Number.isFinite(f) ? fisherTail(f, degrees, degrees * (datasets - 1)) : unanimousP(ranks);
  return {
    friedman: { statistic: chiSquare, p: chiSquareTail(chiSquare, degrees) },
    imanDavenport: { statistic: f, p },
  };
}

/** The exact chance that all datasets repeat the first one's order. The F distribution would claim 0. */
function unanimousP(ranks: readonly number[][]): number {
  const seen = new Map<number, number>();
  let sameOrder = 1;
  for (const [index, rank] of ranks[0].entries()) {
    const tied = (seen.get(rank) ?? 0) + 1;
    seen.set(rank, tied);
    sameOrder *= tied / (index + 1);
  }
  return Math.pow(sameOrder, ranks.length - 1);
}

/** Nemenyi: two mean ranks differ significantly when they are further apart than this. */
export function criticalDifference(methods: number, datasets: number, alpha: number): number {
  return studentizedRange(alpha, methods) * Math.sqrt((methods * (methods + 1)) / (12 * datasets));
}

/** The longest runs of ordered mean ranks that span no more than `critical`, as first and last index. */
export function indistinctRuns(orderedRanks: readonly number[], critical: number): [number, number][] {
  const runs: [number, number][] = [];
  let last = 0;
  for (const [first, rank] of orderedRanks.entries()) {
    const before = Math.max(last, first);
    last = before;
    while (last + 1 < orderedRanks.length && Math.abs(orderedRanks[last + 1] - rank) <= critical) last++;
    if (last > before) runs.push([first, last]);
  }
  return runs;
}
