// Neighbour lists from one tree that several threads search.
import { Arena, type KernelMemory } from '../kernels/arena.ts';
import { instantiate, sharedKernelMemory } from '../kernels/pool.ts';
import { allRows, type Points } from '../points.ts';
import { type NeighbourLists, NO_ROW } from './row-index.ts';
import {
  attachSearch,
  attachTree,
  type NeighbourKernel,
  reserveSearch,
  type SearchLayout,
  storePoints,
  type TreeLayout,
} from './workspace.ts';

/** The queries in the tree's slots from `first` up to `end`, which lie close together. */
export interface TreeJob {
  kind: 'tree';
  memory: KernelMemory;
  tree: TreeLayout;
  search: SearchLayout;
  size: number;
  first: number;
  end: number;
  lists: NeighbourLists;
}

/** Many short jobs let the threads finish together. */
const JOBS_PER_THREAD = 32;
/** The most members in a leaf. A shortlist holds one leaf, or twice the neighbours wanted and one more panel. */
const LEAF_SLOTS = 256;

/** Builds the tree. Its jobs can all run at once. */
export function treeSearchJobs(points: Points, lists: NeighbourLists, threads: number): TreeJob[] {
  const { rows: size, columns } = points;
  const memory = sharedKernelMemory();
  const kernel = instantiate<NeighbourKernel>('shared-tree', memory);
  const arena = new Arena(memory);
  const tree = storePoints(kernel, arena, points);
  kernel.plant(arena.store(allRows(size)), size);
  const count = JOBS_PER_THREAD * threads;
  return Array.from({ length: count }, (_, job) => {
    const search = reserveSearch(arena, columns, 2 * (lists.depth + LEAF_SLOTS), LEAF_SLOTS);
    const [first, end] = [job, job + 1].map((edge) => Math.floor((edge * size) / count));
    return { kind: 'tree', memory, tree, search, size, first, end, lists };
  });
}

export function searchTree({ memory, tree, search, size, first, end, lists: { depth, rows } }: TreeJob): void {
  const kernel = instantiate<NeighbourKernel>('shared-tree', memory);
  attachTree(kernel, tree);
  attachSearch(kernel, search);
  kernel.adopt(size);
  const found = new Arena(memory).i32(search.results[0], depth);
  for (let slot = first; slot < end; slot++) {
    const row = kernel.rowAt(slot);
    const count = kernel.nearest(row, depth, row, Infinity);
    for (let rank = 0; rank < depth; rank++) rows[row * depth + rank] = rank < count ? found[rank] : NO_ROW;
  }
}
