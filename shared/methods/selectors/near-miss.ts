import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { groupByClass, maskOf, rowsOf, sortedBy } from '../../numeric/neighbours/row-sets.ts';
import { allRows, type LabelledPoints } from '../../numeric/points.ts';
import { integer } from '../parameters.ts';
import { searches } from './neighbour-based.ts';
import { minorityClass } from './protect.ts';
import { defineSelector } from './selector.ts';

function sumOfRoots(squares: Float64Array, count: number): number {
  let sum = 0;
  for (let rank = 0; rank < count; rank++) sum += Math.sqrt(squares[rank]);
  return sum;
}

/** For each of `rows`, the sum of its distances to the `k` nearest of `rare`. */
function toNearest(train: LabelledPoints, rows: Int32Array, rare: Int32Array, k: number): Float64Array {
  using index = new RowIndex(train, rare);
  const sums = new Float64Array(train.rows);
  index.nearestToEach(rows, k, (query, count) => {
    sums[rows[query]] = sumOfRoots(index.distances, count);
  });
  return sums;
}

function toFarthest(train: LabelledPoints, rows: Int32Array, rare: Int32Array, k: number): Float64Array {
  using index = new RowIndex(train, []);
  const sums = new Float64Array(train.rows);
  const farthest = new Float64Array(Math.min(k, rare.length));
  for (const row of rows) {
    const distances = index.measure(row, rare);
    farthest.fill(0);
    for (let at = 0; at < rare.length; at++) {
      if (distances[at] <= farthest[0]) continue;
      let rank = 1;
      for (; rank < farthest.length && farthest[rank] < distances[at]; rank++) farthest[rank - 1] = farthest[rank];
      farthest[rank - 1] = distances[at];
    }
    sums[row] = sumOfRoots(farthest, farthest.length);
  }
  return sums;
}

/** Those of `rows` that are among the `k` nearest to some row of `rare`. */
function surrounding(train: LabelledPoints, rows: Int32Array, rare: Int32Array, k: number): Int32Array {
  using index = new RowIndex(train, rows);
  const isNear = new Uint8Array(train.rows);
  index.nearestToEach(rare, k, (_, count) => {
    for (let rank = 0; rank < count; rank++) isNear[index.found[rank]] = 1;
  });
  return rowsOf(isNear);
}

export const nearMiss = defineSelector({
  name: 'near-miss',
  version: 1,
  family: 'undersampler',
  about: "Cuts each other class to the rarest one's size, by its rows' distances to that class.",
  citation: {
    authors: 'Zhang, J. and Mani, I.',
    year: 2003,
    title: 'kNN approach to unbalanced data distributions: a case study involving information extraction',
    venue: 'Proceedings of the ICML Workshop on Learning from Imbalanced Datasets',
  },
  parameters: {
    version: integer({
      about:
        '1 keeps the rows nearest to their k nearest rare rows, and 2 to their k farthest. 3 takes the k nearest to each rare row, and keeps the farthest of those.',
      default: 1,
      min: 1,
      max: 3,
    }),
    k: integer({ about: 'Rare rows whose distances count.', default: 3, min: 1 }),
  },
  cost: searches(0.5),
  select(train, { version, k }) {
    const minority = minorityClass(train);
    const classes = groupByClass(allRows(train.rows), train);
    const rare = classes.get(minority) ?? new Int32Array();
    const isKept = maskOf(rare, train.rows);
    for (const [label, members] of classes) {
      if (label === minority) continue;
      const candidates = version === 3 ? surrounding(train, members, rare, k) : members;
      const distances = (version === 2 ? toFarthest : toNearest)(train, candidates, rare, k);
      const order = sortedBy(candidates, distances, version === 3 ? 'descending' : 'ascending');
      for (const row of order.subarray(0, rare.length)) isKept[row] = 1;
    }
    return rowsOf(isKept);
  },
});
