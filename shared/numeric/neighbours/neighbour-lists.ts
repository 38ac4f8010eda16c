import { allRows, type Points } from '../points.ts';
import { asShared, sharedArray } from '../shared-arrays.ts';
import { pairScanRounds, suitsPairScan } from './pair-scan.ts';
import { type Progress, reportRow } from './progress.ts';
import { type NeighbourLists, NO_ROW, RowIndex } from './row-index.ts';
import { maskOf } from './row-sets.ts';
import { runSearchJob, type SearchThreads } from './search-jobs.ts';
import { treeSearchJobs } from './shared-tree.ts';

/** Lists that serve every selector's default settings. */
export const DEEP_LISTS = 24;

const shared = new WeakMap<Points, NeighbourLists>();

/** At least `k` neighbours of every row, or all other rows. The selectors of a training set share them. */
export function neighbourLists(points: Points, k: number, progress?: Progress): NeighbourLists {
  const known = shared.get(points);
  if (known && known.depth >= depthFor(points, k)) return known;
  // A second request means a sweep, in which more will follow.
  const depth = depthFor(points, known ? Math.max(k, DEEP_LISTS) : k);
  const lists = { depth, rows: new Int32Array(points.rows * depth) };
  if (suitsPairScan(points, depth)) {
    const jobs = pairScanRounds(points, lists, 1).flat();
    for (const [done, job] of jobs.entries()) {
      progress?.(done / jobs.length);
      runSearchJob(job);
    }
  } else {
    using index = new RowIndex(points, allRows(points.rows));
    searchInto(lists, index, index.membersByLocation(), progress);
  }
  shared.set(points, lists);
  return lists;
}

function depthFor({ rows }: Points, k: number): number {
  return Math.min(k, Math.max(1, rows - 1));
}

/** Finds on several threads what `neighbourLists` will then give at once. */
export async function prepareNeighbourLists(
  points: Points,
  k: number,
  threads: SearchThreads,
  progress?: Progress,
): Promise<void> {
  if (shared.has(points)) return;
  const depth = depthFor(points, k);
  const lists = { depth, rows: sharedArray(Int32Array, points.rows * depth) };
  const rounds = suitsPairScan(points, depth)
    ? pairScanRounds({ ...points, x: asShared(points.x) }, lists, threads.count)
    : [treeSearchJobs(points, lists, threads.count)];
  const total = rounds.flat().length;
  let done = 0;
  for (const jobs of rounds)
    await Promise.all(jobs.map((job) => threads.search(job).then(() => progress?.(++done / total))));
  shared.set(points, lists);
}

/** Lists in which each of `queries` has its `k` nearest among `members`, which ascend. Other rows' lists are void. */
export function neighboursAmong(points: Points, members: Int32Array, queries: Int32Array, k: number): NeighbourLists {
  const depth = Math.min(k, points.rows);
  const lists = { depth, rows: new Int32Array(points.rows * depth) };
  const known = shared.get(points) ?? { depth: 0, rows: new Int32Array() };
  const isMember = maskOf(members, points.rows);
  const unanswered = queries.filter((row) => {
    let filled = 0;
    for (let at = row * known.depth; at < (row + 1) * known.depth && filled < depth; at++) {
      if (isMember[known.rows[at]]) lists.rows[row * depth + filled++] = known.rows[at];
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
    for (let at = 0; at < depth; at++) rows[row * depth + at] = at < count ? index.found[at] : NO_ROW;
  });
}
