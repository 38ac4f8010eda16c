import { allRows, type Points } from '../points.ts';
import { type Progress, reportRow } from './progress.ts';
import { NO_ROW, RowIndex } from './row-index.ts';
import { maskOf } from './row-sets.ts';

/** Row i's nearest other rows start at `rows[i * depth]`, nearest first. `NO_ROW` pads a list that is too short. */
export interface NeighbourLists {
  depth: number;
  rows: Int32Array;
}

/** Lists that serve every selector's default settings. */
export const DEEP_LISTS = 24;

const shared = new WeakMap<Points, NeighbourLists>();

/** At least `k` neighbours of every row, or all other rows. The selectors of a training set share them. */
export function neighbourLists(points: Points, k: number, progress?: Progress): NeighbourLists {
  const known = shared.get(points);
  const possible = Math.max(1, points.rows - 1);
  if (known && known.depth >= Math.min(k, possible)) return known;
  // A second request means a sweep, in which more will follow.
  const depth = Math.min(known ? Math.max(k, DEEP_LISTS) : k, possible);
  const lists = { depth, rows: new Int32Array(points.rows * depth) };
  using index = new RowIndex(points, allRows(points.rows));
  searchInto(lists, index, index.membersByLocation(), progress);
  shared.set(points, lists);
  return lists;
}

/** Lists in which each of `queries` has its `k` nearest among `members`, which ascend. Other rows' lists are void. */
export function neighboursAmong(points: Points, members: Int32Array, queries: Int32Array, k: number): NeighbourLists {
  const depth = Math.min(k, points.rows);
  const lists = { depth, rows: new Int32Array(points.rows * depth) };
  const known = shared.get(points) ?? { depth: 0, rows: new Int32Array() };
  const isMember = maskOf(members, points.rows);
  const unanswered = queries.filter((row) => {
    let filled = 0;
    for (let place = row * known.depth; place < (row + 1) * known.depth && filled < depth; place++) {
      if (isMember[known.rows[place]]) lists.rows[row * depth + filled++] = known.rows[place];
    }
    return filled < depth;
  });
  if (unanswered.length === 0) return lists;
  using index = new RowIndex(points, members);
  searchInto(lists, index, unanswered);
  return lists;
}

function searchInto({ depth, rows }: NeighbourLists, index: RowIndex, queries: Int32Array, progress?: Progress): void {
  index.nearestToEach(queries, depth, (done, count) => {
    reportRow(progress, done, queries.length);
    const row = queries[done];
    for (let place = 0; place < depth; place++) rows[row * depth + place] = place < count ? index.found[place] : NO_ROW;
  });
}
