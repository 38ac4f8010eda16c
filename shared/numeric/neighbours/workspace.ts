import type { Arena } from '../kernels/arena.ts';
import { KernelPool, type Workspace } from '../kernels/pool.ts';
import type { Points } from '../points.ts';

/** The exports of `assembly/neighbour-codes.ts`. */
export interface CodingKernel {
  attachRows(columns: number, values: number, centre: number, codes: number, norms: number): void;
  fitCentre(rows: number): void;
  extentOf(rows: number): number;
  fitScale(extent: number): void;
  encodeRows(rows: number): void;
}

export interface NeighbourKernel extends CodingKernel {
  attachScratch(at: number): void;
  attachTree(members: number, slotOfRow: number, panels: number, nodes: number, keys: number, moments: number): void;
  attachResults(rows: number, ranks: number, distances: number, sortedSlots: number): void;
  attachShortlist(slots: number, scores: number): void;
  attachScores(termLists: number, table: number): void;
  encode(row: number): void;
  plant(rows: number, count: number): void;
  adopt(count: number): void;
  add(row: number): void;
  remove(row: number): void;
  rowAt(slot: number): number;
  nearest(row: number, k: number, skip: number, limit: number): number;
  scannedShare(): number;
  listTerms(couple: number, row: number, otherRow: number): void;
  scoreBatch(couples: number): void;
  nearestInBatch(index: number, row: number, k: number): number;
  within(row: number, radius: number): number;
  measureFrom(row: number, count: number): void;
}

/** The addresses of what searches only read. */
export interface TreeLayout {
  rows: Parameters<NeighbourKernel['attachRows']>;
  tree: Parameters<NeighbourKernel['attachTree']>;
  extent: number;
}

/** The addresses of what a search writes. */
export interface SearchLayout {
  scratch: number;
  results: Parameters<NeighbourKernel['attachResults']>;
  shortlist: Parameters<NeighbourKernel['attachShortlist']>;
  scores: Parameters<NeighbourKernel['attachScores']>;
}

/** What goes in and out of a kernel that has a set of points in its memory. */
interface Views {
  /** The rows after the last, for a batch of queries from outside. */
  guests: Float64Array;
  rows: Int32Array;
  distances: Float64Array;
}

const PANEL_SLOTS = 32;
const SCRATCH_BYTES = 304;
export const TERM_BYTES = 12;
/** One query that tries the tree, and twelve couples that may be scored together. */
export const BATCH = 25;
/** For the guests, and because the kernel works four entries at a time. */
const SPARE_ROWS = BATCH + 8;

export const neighbourPool = new KernelPool<NeighbourKernel>('neighbours', { keptBytes: Infinity });

/** The points that each instance was last given: successive indexes mostly search the same ones. */
const resident = new WeakMap<NeighbourKernel, WeakMap<Points, Views>>();

export function loadPoints(workspace: Workspace<NeighbourKernel>, points: Points): Views {
  const known = resident.get(workspace.kernel)?.get(points);
  if (known) return known;
  const views = layOut(workspace, points);
  resident.set(workspace.kernel, new WeakMap([[points, views]]));
  return views;
}

function layOut({ kernel, arena }: Workspace<NeighbourKernel>, points: Points): Views {
  const { rows, columns } = points;
  const tree = storePoints(kernel, arena, points);
  const search = reserveSearch(arena, columns, rows + SPARE_ROWS, BATCH * (rows + SPARE_ROWS + PANEL_SLOTS));
  attachSearch(kernel, search);
  return {
    guests: arena.f64(tree.rows[1] + 8 * rows * columns, BATCH * columns),
    rows: arena.i32(search.results[0], rows),
    distances: arena.f64(search.results[2], rows),
  };
}

/** Copies and codes the points, and makes room for a tree. */
export function storePoints(kernel: NeighbourKernel, arena: Arena, { rows, columns, x }: Points): TreeLayout {
  const room = rows + SPARE_ROWS;
  const pairs = Math.ceil(columns / 2);
  const panels = Math.ceil(room / PANEL_SLOTS);
  const perRow = (bytes: number): number => arena.reserve(room * bytes);

  const [values, codes, norms] = [perRow(8 * columns), perRow(4 * pairs), perRow(4)];
  const centre = arena.reserve(8 * columns);
  const [members, slotOfRow, keys] = [perRow(8), perRow(4), perRow(8)];
  const panelsAt = arena.reserve(panels * PANEL_SLOTS * 4 * (pairs + 1));
  const nodes = arena.reserve(panels * (16 + 32 * columns));
  const moments = arena.reserve(16 * columns);

  arena.f64(values, x.length).set(x);
  kernel.attachRows(columns, values, centre, codes, norms);
  kernel.fitCentre(rows);
  const layout: TreeLayout = {
    rows: [columns, values, centre, codes, norms],
    tree: [members, slotOfRow, panelsAt, nodes, keys, moments],
    extent: kernel.extentOf(rows),
  };
  attachTree(kernel, layout);
  kernel.encodeRows(rows);
  return layout;
}

export function attachTree(kernel: NeighbourKernel, { rows, tree, extent }: TreeLayout): void {
  kernel.attachRows(...rows);
  kernel.fitScale(extent);
  kernel.attachTree(...tree);
}

/** Room for lists of so many rows, and for a table of so many scores. */
export function reserveSearch(arena: Arena, columns: number, listed: number, scores: number): SearchLayout {
  const list = (bytes: number): number => arena.reserve(listed * bytes);
  return {
    scratch: arena.reserve(SCRATCH_BYTES),
    results: [list(4), list(4), list(8), list(4)],
    shortlist: [list(4), list(4)],
    scores: [arena.reserve(BATCH * TERM_BYTES * (Math.ceil(columns / 2) + 1)), arena.reserve(4 * scores)],
  };
}

export function attachSearch(kernel: NeighbourKernel, { scratch, results, shortlist, scores }: SearchLayout): void {
  kernel.attachScratch(scratch);
  kernel.attachResults(...results);
  kernel.attachShortlist(...shortlist);
  kernel.attachScores(...scores);
}
