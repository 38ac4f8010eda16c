import { LazyGreedy } from '../../numeric/lazy-greedy.ts';
import { NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { classSizes, type LabelledPoints, type Points } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import { RowSorter } from '../../numeric/row-sorter.ts';
import type { Validation } from './guided-teacher.ts';

const NEIGHBOURS = 8;
/** A student learns a row itself more surely than its neighbours, and seldom unlearns what it has right. */
const WEIGHTS = { self: 2, loss: 0.6 };

/** Draws `count` of the rows without replacement, in proportion to their weights (Efraimidis and Spirakis, 2006). */
export function drawByWeight(rows: Int32Array, weights: Float64Array, count: number, random: Random): Int32Array {
  const sorter = new RowSorter(rows.length);
  for (let at = 0; at < rows.length; at++) {
    sorter.values[at] = Math.log((Number.EPSILON - Math.log(1 - random.uniform())) / (weights[at] + Number.EPSILON));
  }
  sorter.sort();
  return sorter.order.slice(0, count).map((at) => rows[at]);
}

/** For each column, the root of the Gini gain of its best split, over its standard deviation. */
export function relevanceScales({ rows, columns, x, y, classCount }: LabelledPoints): Float64Array {
  const sizes = classSizes(y, classCount);
  const sorter = new RowSorter(rows);
  const { values, order } = sorter;
  return Float64Array.from({ length: columns }, (_, column) => {
    for (let row = 0; row < rows; row++) values[row] = x[row * columns + column];
    sorter.sort();
    const below = new Int32Array(classCount);
    let gain = 0;
    for (let count = 1; count < rows; count++) {
      below[y[order[count - 1]]]++;
      if (values[order[count - 1]] === values[order[count]]) continue;
      let squares = 0;
      for (let label = 0; label < classCount; label++) {
        const excess = below[label] - (sizes[label] * count) / rows;
        squares += excess * excess;
      }
      gain = Math.max(gain, squares / count / (rows - count));
    }
    const mean = values.reduce((sum, value) => sum + value) / rows;
    const variance = values.reduce((sum, value) => sum + (value - mean) * (value - mean), 0) / rows;
    return variance > 0 && variance < Infinity ? Math.sqrt(gain) / Math.sqrt(variance) : 0;
  });
}

/** For each candidate, the rows that it is nearer to than any kept row, and its rank among their neighbours. */
function cellsOf(space: Points, kept: Int32Array, candidates: Int32Array): { rows: number[]; ranks: number[] }[] {
  const cells = Array.from(candidates, () => ({ rows: [] as number[], ranks: [] as number[] }));
  const candidateAt = new Int32Array(space.rows).fill(NO_ROW);
  for (const [candidate, row] of candidates.entries()) candidateAt[row] = candidate;
  using index = new RowIndex(space, [...kept, ...candidates]);
  index.nearestToPoints(space, NEIGHBOURS, (row, count) => {
    for (let rank = 0; rank < count && candidateAt[index.found[rank]] !== NO_ROW; rank++) {
      const cell = cells[candidateAt[index.found[rank]]];
      cell.rows.push(row);
      cell.ranks.push(rank);
    }
  });
  return cells;
}

/**
 * Picks the candidates that promise the student most, without fitting it: a new row is supposed to give its class to
 * the rows whose nearest kept row it becomes. `space` holds the validation rows in the metric for that.
 */
export function mostPromising(
  { y, classCount, rewards }: Validation,
  space: Points,
  { kept, candidates, earned }: { kept: Int32Array; candidates: Int32Array; earned: Float64Array },
  count: number,
): Int32Array {
  const cells = cellsOf(space, kept, candidates);
  const expected = earned.slice();
  const nearestRank = new Int32Array(space.rows).fill(NEIGHBOURS);
  const gainOf = (candidate: number): number => {
    const { rows, ranks } = cells[candidate];
    const own = candidates[candidate];
    let gain = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      if (ranks[at] > nearestRank[row]) continue;
      const change = rewards[row * classCount + y[own]] - expected[row];
      gain += change * (change < 0 ? WEIGHTS.loss : 1) * (row === own ? WEIGHTS.self : 1);
    }
    return gain;
  };
  const greedy = new LazyGreedy(candidates.length, NO_ROW);
  return Int32Array.from({ length: count }, () => {
    const candidate = greedy.take(gainOf);
    const { rows, ranks } = cells[candidate];
    for (const [at, row] of rows.entries()) {
      if (ranks[at] > nearestRank[row]) continue;
      nearestRank[row] = ranks[at];
      expected[row] = rewards[row * classCount + y[candidates[candidate]]];
    }
    return candidates[candidate];
  });
}
