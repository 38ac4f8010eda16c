import type { LabelledPoints } from '../points.ts';
import type { Enemies } from './enemies.ts';
import { type Progress, reportRow } from './progress.ts';
import { RowIndex } from './row-index.ts';
import { groupByClass } from './row-sets.ts';

/**
 * Hands over each member's local set: the other members nearer than its nearest enemy, as the first `size` of `rows`.
 * Together the sets can hold n² rows, so none outlives its visit.
 */
export function forEachLocalSet(
  train: LabelledPoints,
  members: Int32Array,
  enemies: Enemies,
  visit: (row: number, rows: Int32Array, size: number) => void,
  progress?: Progress,
): void {
  let done = 0;
  for (const group of groupByClass(members, train).values()) {
    using index = new RowIndex(train, group);
    for (const row of index.membersByLocation()) {
      reportRow(progress, done++, members.length);
      visit(row, index.found, index.within(row, enemies.distances[row]));
    }
  }
}

/** By row number: `reach` is the size of its local set, and `cover` the number of local sets that hold it. */
export function countLocalSets(
  train: LabelledPoints,
  members: Int32Array,
  enemies: Enemies,
  progress?: Progress,
): { reach: Int32Array; cover: Int32Array } {
  const reach = new Int32Array(train.rows);
  const cover = new Int32Array(train.rows);
  const count = (row: number, rows: Int32Array, size: number): void => {
    reach[row] = size;
    for (let at = 0; at < size; at++) cover[rows[at]]++;
  };
  forEachLocalSet(train, members, enemies, count, progress);
  return { reach, cover };
}
