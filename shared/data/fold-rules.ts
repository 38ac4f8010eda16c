import { classSizes, rowsByClass } from '../numeric/points.ts';
import { type Random, shuffle } from '../numeric/random.ts';
import { NEVER_TESTED } from './table.ts';

export function distinctCount(values: Int32Array): number {
  return new Set(values).size;
}

/** The rows that hold each value, in ascending order of the values, which may have gaps. */
export function rowsByValue(values: Int32Array): number[][] {
  const lists: number[][] = [];
  values.forEach((value, row) => {
    lists[value] ??= [];
    lists[value].push(row);
  });
  return Object.values(lists);
}

/**
 * The fold of each row. Rows are dealt out class after class without starting again at fold 0,
 * so that both the folds and each class's shares of them differ by one row at most.
 */
export function stratifiedFolds(labels: Int32Array, classCount: number, folds: number, random: Random): Int32Array {
  const foldOf = new Int32Array(labels.length);
  let dealt = 0;
  for (const rows of rowsByClass(labels, classCount)) {
    for (const row of shuffle(rows, random)) foldOf[row] = dealt++ % folds;
  }
  return foldOf;
}

/**
 * Each whole group joins the fold that so far holds the least of its classes; of equal folds, the smallest.
 * Large groups go first, so that small ones can even the folds out, but only roughly, so that repeats differ.
 */
export function groupFolds(
  labels: Int32Array,
  classCount: number,
  groups: Int32Array,
  folds: number,
  random: Random,
): Int32Array {
  const queue = rowsByValue(groups)
    .map((rows) => ({ rows, priority: rows.length * (1 + random.uniform()) }))
    .sort((a, b) => b.priority - a.priority);
  const totals = classSizes(labels, classCount);
  const held = Array.from({ length: folds }, () => new Int32Array(classCount));
  const sizes = new Int32Array(folds);
  const foldOf = new Int32Array(labels.length);
  for (const { rows } of queue) {
    let best = 0;
    let least = Infinity;
    for (let fold = 0; fold < folds; fold++) {
      let share = 0;
      for (const row of rows) share += held[fold][labels[row]] / totals[labels[row]];
      if (share < least || (share === least && sizes[fold] < sizes[best])) [best, least] = [fold, share];
    }
    sizes[best] += rows.length;
    for (const row of rows) {
      foldOf[row] = best;
      held[best][labels[row]]++;
    }
  }
  return foldOf;
}

/**
 * The blocks of scikit-learn's TimeSeriesSplit, of which the first is never tested. A border that would part
 * equal times moves to their nearer end, as far as that leaves every block a time.
 */
export function forwardFolds(times: Int32Array, folds: number): Int32Array {
  const blockRows = Math.floor(times.length / (folds + 1));
  const byTime = rowsByValue(times);
  const foldOf = new Int32Array(times.length);
  let fold = NEVER_TESTED;
  let earlier = 0;
  byTime.forEach((rows, time) => {
    const foldsLeft = folds - 1 - fold;
    const isDue = earlier + rows.length / 2 > times.length - foldsLeft * blockRows;
    if (time > 0 && foldsLeft > 0 && (isDue || byTime.length - time === foldsLeft)) fold++;
    for (const row of rows) foldOf[row] = fold;
    earlier += rows.length;
  });
  return foldOf;
}
