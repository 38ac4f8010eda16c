import { KernelPool, type Workspace } from '../kernels/pool.ts';
import type { Points } from '../points.ts';

interface NeighbourKernel {
  attachRows(rows: number, columns: number, values: number, centre: number, codes: number, norms: number): void;
  attachTree(members: number, slotOfRow: number, panels: number, nodes: number, keys: number, moments: number): void;
  attachResults(rows: number, ranks: number, distances: number, sortedSlots: number): void;
  attachShortlist(slots: number, scores: number): void;
  attachScores(termLists: number, table: number): void;
  encode(row: number): void;
  plant(rows: number, count: number): void;
  add(row: number): void;
  remove(row: number): void;
  rowAt(slot: number): number;
  nearest(row: number, k: number, skip: number, limit: number): number;
  scannedShare(): number;
  listTerms(couple: number, row: number, otherRow: number): void;
  scoreBatch(couples: number): void;
  nearestInBatch(place: number, row: number, k: number): number;
  within(row: number, radius: number): number;
  measureFrom(row: number, count: number): void;
}

/** What goes in and out of a kernel that has a set of points in its memory. */
interface Views {
  /** The rows after the last, for a batch of queries from outside. */
  guests: Float64Array;
  rows: Int32Array;
  distances: Float64Array;
}

const PANEL_SLOTS = 32;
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

function layOut({ kernel, arena }: Workspace<NeighbourKernel>, { rows, columns, x }: Points): Views {
  const room = rows + SPARE_ROWS;
  const pairs = Math.ceil(columns / 2);
  const panels = Math.ceil(room / PANEL_SLOTS);
  const perRow = (bytes: number): number => arena.reserve(room * bytes);

  const [values, codes, norms] = [perRow(8 * columns), perRow(4 * pairs), perRow(4)];
  const [foundRows, foundRanks, foundDistances] = [perRow(4), perRow(4), perRow(8)];
  const centre = arena.reserve(8 * columns);
  kernel.attachResults(foundRows, foundRanks, foundDistances, perRow(4));
  kernel.attachShortlist(perRow(4), perRow(4));
  kernel.attachScores(arena.reserve(BATCH * 12 * (pairs + 1)), arena.reserve(BATCH * panels * PANEL_SLOTS * 4));
  const [members, slotOfRow, keys] = [perRow(8), perRow(4), perRow(8)];
  const panelsAt = arena.reserve(panels * PANEL_SLOTS * 4 * (pairs + 1));
  const nodes = arena.reserve(panels * (16 + 32 * columns));
  const moments = arena.reserve(16 * columns);

  arena.f64(values, x.length).set(x);
  kernel.attachRows(rows, columns, values, centre, codes, norms);
  kernel.attachTree(members, slotOfRow, panelsAt, nodes, keys, moments);
  return {
    guests: arena.f64(values + 8 * rows * columns, BATCH * columns),
    rows: arena.i32(foundRows, rows),
    distances: arena.f64(foundDistances, rows),
  };
}
