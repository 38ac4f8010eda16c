/** Rough seconds to find a few neighbours among `rows` rows for each of `queries`. */
export function searchSeconds(queries: number, rows: number, columns: number): number {
  // The tree spares most rows when there are few columns.
  const scanned = Math.min(rows, 100 * Math.exp(0.4 * columns));
  return queries * (1e-6 + 4e-8 * columns + scanned * (columns + 4) * 3e-11);
}

/** Rough seconds to measure every row against every other. */
export function allPairsSeconds(rows: number, columns: number): number {
  return rows * rows * (2e-9 + 3e-10 * columns);
}
