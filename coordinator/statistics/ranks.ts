/** Scores this close are the same score, reached by other roundings. */
export const TIE = 1e-12;

/** `a - b`, and exactly 0 for a tie. */
export function difference(a: number, b: number): number {
  const size = Math.max(Math.abs(a), Math.abs(b));
  // The rounding error of large numbers outgrows TIE, so digits that neither number holds are dropped.
  const gap = size > 100 ? Number((a - b).toFixed(Math.max(0, 14 - Math.ceil(Math.log10(size))))) : a - b;
  return Math.abs(gap) <= TIE ? 0 : gap;
}

/** Rank 1 goes to the smallest value; ties share their mean rank. */
export function midRanks(values: readonly number[]): number[] {
  const order = values.map((_, index) => index).sort((a, b) => values[a] - values[b]);
  const ranks = new Array<number>(values.length);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]] - values[order[start]] <= TIE) end++;
    for (let index = start; index < end; index++) ranks[order[index]] = (start + 1 + end) / 2;
  }
  return ranks;
}
