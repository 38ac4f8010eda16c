/** Holm's step-down adjustment of one family of p-values, in the order given. */
export function holm(ps: readonly number[]): number[] {
  const order = ps.map((_, index) => index).sort((a, b) => ps[a] - ps[b]);
  const adjusted = new Array<number>(ps.length);
  let highest = 0;
  for (const [step, index] of order.entries()) {
    highest = Math.max(highest, Math.min(1, (ps.length - step) * ps[index]));
    adjusted[index] = highest;
  }
  return adjusted;
}
