/** Entropies are counted in whole units of 2^-24 bit. Their sums are then exact, and no order of adding breaks a tie. */
export const UNITS_PER_BIT = 1 << 24;

/** x log2 x in those units, for x from 0 to `most`. */
export function xLogXTable(most: number): Float64Array {
  const table = new Float64Array(most + 1);
  for (let x = 2; x <= most; x++) table[x] = Math.round(x * Math.log2(x) * UNITS_PER_BIT);
  return table;
}
