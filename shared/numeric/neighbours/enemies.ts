import { allRows, type LabelledPoints } from '../points.ts';
import { type Progress, reportRow } from './progress.ts';
import { NO_ROW, RowIndex } from './row-index.ts';
import { groupByClass, maskOf } from './row-sets.ts';

/** By row number: the nearest row of another class and its distance, or `NO_ROW` and infinity. */
export interface Enemies {
  rows: Int32Array;
  distances: Float64Array;
}

const shared = new WeakMap<LabelledPoints, Enemies>();

export function enemiesOf(train: LabelledPoints, progress?: Progress): Enemies {
  const enemies = shared.get(train) ?? enemiesWithin(train, allRows(train.rows), undefined, progress);
  shared.set(train, enemies);
  return enemies;
}

/** The enemies of `members` (ascending) among themselves. Those `known` from a larger set stand if they are members. */
export function enemiesWithin(
  train: LabelledPoints,
  members: Int32Array,
  known = shared.get(train),
  progress?: Progress,
): Enemies {
  const rows = new Int32Array(train.rows).fill(NO_ROW);
  const distances = new Float64Array(train.rows).fill(Infinity);
  const isMember = maskOf(members, train.rows);
  const doubtful = members.filter((row) => {
    if (!known || known.rows[row] === NO_ROW || !isMember[known.rows[row]]) return true;
    rows[row] = known.rows[row];
    distances[row] = known.distances[row];
    return false;
  });

  const classes = groupByClass(members, train);
  let done = 0;
  for (const [label, group] of classes) {
    const queries = doubtful.filter((row) => train.y[row] !== label);
    if (queries.length === 0) continue;
    using index = new RowIndex(train, group);
    for (const row of queries) {
      reportRow(progress, done++, doubtful.length * (classes.size - 1));
      if (index.nearest(row, 1, row, distances[row]) === 0) continue;
      if (rows[row] !== NO_ROW && index.distances[0] === distances[row] && index.found[0] > rows[row]) continue;
      rows[row] = index.found[0];
      distances[row] = index.distances[0];
    }
  }
  return { rows, distances };
}
