export interface Block {
  methods: number[];
  datasets: number[];
}

/**
 * Ranks need every method on every dataset, so gaps cost either a dataset or a method. Datasets go, unless the
 * methods with the most gaps would take more than half of them along: then those methods go, one by one.
 * `present` is by method, then dataset.
 */
export function completeBlock(present: readonly boolean[][]): Block {
  const counts = present.map((row) => row.filter(Boolean).length);
  const fullestFirst = [...present.keys()].filter((method) => counts[method] > 0).sort((a, b) => counts[b] - counts[a]);
  if (fullestFirst.length === 0) return { methods: [], datasets: [] };

  const needed = counts[fullestFirst[0]] / 2;
  const methods: number[] = [];
  let datasets = [...present[0].keys()];
  for (const method of fullestFirst) {
    const shared = datasets.filter((dataset) => present[method][dataset]);
    if (shared.length < needed) continue;
    methods.push(method);
    datasets = shared;
  }
  return { methods: methods.sort((a, b) => a - b), datasets };
}
