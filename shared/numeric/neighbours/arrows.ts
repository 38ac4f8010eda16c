import { allRows, type LabelledPoints } from '../points.ts';
import { neighboursAmong } from './neighbour-lists.ts';
import type { Progress } from './progress.ts';
import { NO_ROW } from './row-index.ts';
import { groupByClass, maskOf } from './row-sets.ts';

/** A hit and miss network: every member sends an arrow to its nearest other member in each class. */
export interface Arrows {
  /** By class, then by sending row: where the arrow ends, or `NO_ROW`. Classes with no member have no entry. */
  targets: Int32Array[];
  /** By row number: the arrows that reach it from its own class, and from the others. */
  hits: Int32Array;
  misses: Int32Array;
}

const shared = new WeakMap<LabelledPoints, Arrows>();

export function arrowsOf(train: LabelledPoints, progress?: Progress): Arrows {
  const arrows = shared.get(train) ?? arrowsWithin(train, allRows(train.rows), undefined, progress);
  shared.set(train, arrows);
  return arrows;
}

/** The network of `members` (ascending). An arrow `known` from a larger set stands if it ends at a member. */
export function arrowsWithin(
  train: LabelledPoints,
  members: Int32Array,
  known = shared.get(train),
  progress?: Progress,
): Arrows {
  const arrows: Arrows = { targets: [], hits: new Int32Array(train.rows), misses: new Int32Array(train.rows) };
  const isMember = maskOf(members, train.rows);
  const classes = groupByClass(members, train);
  let done = 0;
  for (const [label, group] of classes) {
    progress?.(done++ / classes.size);
    const before = known?.targets[label];
    const standing = (row: number): boolean =>
      before !== undefined && before[row] !== NO_ROW && isMember[before[row]] > 0;
    const moved = members.filter((row) => !standing(row));
    const targets = neighboursAmong(train, group, moved, 1).rows;
    for (const row of members) {
      if (before && standing(row)) targets[row] = before[row];
      if (targets[row] !== NO_ROW) (train.y[row] === label ? arrows.hits : arrows.misses)[targets[row]]++;
    }
    arrows.targets[label] = targets;
  }
  return arrows;
}

export function isReached({ hits, misses }: Arrows, row: number): boolean {
  return hits[row] + misses[row] > 0;
}
