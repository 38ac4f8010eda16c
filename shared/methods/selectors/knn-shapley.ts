import { allPairsSeconds } from '../../numeric/neighbours/cost.ts';
import { type Progress, reportRow } from '../../numeric/neighbours/progress.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { allRows, type LabelledPoints } from '../../numeric/points.ts';
import { RowSorter } from '../../numeric/row-sorter.ts';
import { keep } from './budget.ts';
import { votingNeighbours } from './neighbour-based.ts';
import { rankByScore } from './ranking.ts';
import { defineSelector } from './selector.ts';

/** For each row, its Shapley value to the k-NN vote for each other row, summed over those. */
export function shapleyValues(train: LabelledPoints, k: number, progress?: Progress): Float64Array {
  const { rows, y } = train;
  using index = new RowIndex(train, []);
  const everyRow = allRows(rows);
  const sorter = new RowSorter(rows);
  const weights = Float64Array.from({ length: rows }, (_, rank) => 1 / Math.max(k, rank));
  const values = new Float64Array(rows);
  for (let query = 0; query < rows; query++) {
    reportRow(progress, query, rows);
    sorter.values.set(index.measure(query, everyRow));
    // The query takes rank 0, also ahead of its duplicates, and is left out.
    sorter.values[query] = -Number.MIN_VALUE;
    sorter.sort();
    let [value, fartherAgrees] = [0, 0];
    for (let rank = rows - 1; rank > 0; rank--) {
      const row = sorter.order[rank];
      const agrees = Number(y[row] === y[query]);
      value += (agrees - fartherAgrees) * weights[rank];
      values[row] += value;
      fartherAgrees = agrees;
    }
  }
  return values;
}

export const knnShapley = defineSelector({
  name: 'knn-shapley',
  version: 1,
  family: 'sampler',
  about: 'Ranks the rows by their exact Shapley value to a k-NN vote.',
  citation: {
    authors:
      'Jia, R. and Dao, D. and Wang, B. and Hubis, F. A. and Gürel, N. M. and Li, B. and Zhang, C. and Spanos, C. and Song, D.',
    year: 2019,
    title: 'Efficient task-specific data valuation for nearest neighbor algorithms',
    venue: 'Proceedings of the VLDB Endowment 12(11), 1610-1623',
  },
  returns: 'ranking',
  budget: 'proportional',
  parameters: { keep, k: { ...votingNeighbours, default: 10 } },
  cost: ({ rows, columns }) => allPairsSeconds(rows, columns) + 2e-8 * rows * rows,
  select: (train, { k }, { progress }) => rankByScore(train, shapleyValues(train, k, progress)),
});
