/**
 * Shares `total` rows among classes of these sizes. Each class gets one, the larger first if they run out,
 * and each further row goes to the class that is furthest below its proportion.
 */
export function quotas(sizes: Int32Array, total: number): Int32Array {
  const rows = sizes.reduce((sum, size) => sum + size, 0);
  const firstClaims: { label: number; shortfall: number }[] = [];
  const furtherClaims: typeof firstClaims = [];
  sizes.forEach((size, label) => {
    // Shortfalls are multiplied by the row count, so that they are whole numbers and ties are exact.
    for (let held = 0; held < size && held * rows <= total * size; held++) {
      (held === 0 ? firstClaims : furtherClaims).push({ label, shortfall: total * size - held * rows });
    }
  });
  const claims = [firstClaims, furtherClaims].flatMap((list) => list.sort((a, b) => b.shortfall - a.shortfall));
  const granted = new Int32Array(sizes.length);
  for (const { label } of claims.slice(0, total)) granted[label]++;
  return granted;
}

/** The same number for each class. What a small class cannot fill goes to the others, and an odd row to a larger one. */
export function equalQuotas(sizes: Int32Array, total: number): Int32Array {
  const granted = new Int32Array(sizes.length);
  const smallestFirst = [...sizes.keys()].sort((a, b) => sizes[a] - sizes[b] || b - a);
  let left = total;
  smallestFirst.forEach((label, done) => {
    granted[label] = Math.min(sizes[label], Math.floor(left / (sizes.length - done)));
    left -= granted[label];
  });
  return granted;
}
