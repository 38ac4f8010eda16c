import { midpoint } from '../../../../shared/numeric/kernels/assembly/midpoint.ts';
import { argMax } from '../../../../shared/numeric/points.ts';
import { xLogXTable } from '../../../../shared/numeric/trees/entropy.ts';

function splitMix(seed, index) {
  let bits = BigInt.asUintN(64, seed + BigInt(index + 1) * 0x9e3779b97f4a7c15n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

const below = (seed, index, bound) => Number(((splitMix(seed, index) >> 32n) * BigInt(bound)) >> 32n);

/** One whole tree by the definition: rows are copied, and every threshold of every drawn column is scored. */
export function plainTree({ x, y, rows, columns, classCount }, treeSeed) {
  const xLogX = xLogXTable(rows);
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const entropy = (sizes) => xLogX[sum(sizes)] - sum(sizes.map((size) => xLogX[size]));

  function grow(sample, seed) {
    const sizes = Array(classCount).fill(0);
    for (const row of sample) sizes[y[row]]++;
    const order = [...Array(columns).keys()];
    let best = null;
    for (let draw = 0; draw < columns && !sizes.includes(sample.length); draw++) {
      if (best && draw > Math.floor(Math.log2(columns))) break;
      const other = draw + below(seed, draw + 2, columns - draw);
      [order[draw], order[other]] = [order[other], order[draw]];
      const column = order[draw];
      const value = (row) => x[row * columns + column];
      const sorted = sample.toSorted((a, b) => value(a) - value(b));
      const left = sizes.map(() => 0);
      for (let cut = 1; cut < sorted.length; cut++) {
        left[y[sorted[cut - 1]]]++;
        const [low, high] = [value(sorted[cut - 1]), value(sorted[cut])];
        if (low === high) continue;
        const loss = entropy(left) + entropy(sizes.map((size, label) => size - left[label]));
        if (!best || loss < best.loss) best = { loss, column, threshold: midpoint(low, high), sorted, cut };
      }
    }
    if (!best) return () => argMax(sizes);
    const left = grow(best.sorted.slice(0, best.cut), splitMix(seed, 0));
    const right = grow(best.sorted.slice(best.cut), splitMix(seed, 1));
    return (point) => (point[best.column] <= best.threshold ? left : right)(point);
  }

  const byClass = [...y.keys()].sort((a, b) => y[a] - y[b]);
  const bagSeed = splitMix(BigInt(treeSeed), 0);
  const bag = byClass.map((_, draw) => byClass[below(bagSeed, draw, rows)]);
  const classify = grow(bag, splitMix(BigInt(treeSeed), 1));
  return { bag, predict: (points, row) => classify(points.x.subarray(row * columns, (row + 1) * columns)) };
}

export function plainVotes(trees, points, row, classCount) {
  const votes = Array(classCount).fill(0);
  for (const tree of trees) votes[tree.predict(points, row)]++;
  return votes;
}
