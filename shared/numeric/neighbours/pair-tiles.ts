import type { Points } from '../points.ts';
import { squaredDistance } from './distance.ts';
import { pairPool, type RowRange, recordShape, TILE, tilesOf } from './pair-kernel.ts';
import type { NeighbourLists } from './row-index.ts';
import { TERM_BYTES } from './workspace.ts';

/** The nearest rows so far. They end the same in whatever order rows are offered. */
export interface GrowingLists extends NeighbourLists {
  distances: Float64Array;
}

/** Every pair of a query and a later member. The two blocks are the same, or the queries come first. */
export interface PairJob {
  kind: 'pairs';
  points: Points;
  records: Int32Array;
  extent: number;
  queries: RowRange;
  members: RowRange;
  lists: GrowingLists;
}

const STRIP = 16;

function precedes({ rows, distances }: GrowingLists, index: number, other: number, squared: number): boolean {
  return squared < distances[index] || (squared === distances[index] && other < rows[index]);
}

function offer(lists: GrowingLists, row: number, other: number, squared: number): void {
  const { depth, rows, distances } = lists;
  let index = (row + 1) * depth - 1;
  if (!precedes(lists, index, other, squared)) return;
  for (; index > row * depth && precedes(lists, index - 1, other, squared); index--) {
    rows[index] = rows[index - 1];
    distances[index] = distances[index - 1];
  }
  rows[index] = other;
  distances[index] = squared;
}

/** Sketches and then codes rule pairs out. The few that remain are measured in doubles, and offered to both rows. */
export function scanBlocks({ points, records, extent, queries, members, lists }: PairJob): void {
  using workspace = pairPool.borrow();
  const { kernel, arena } = workspace;
  const { pairs, sketchPairs, words } = recordShape(points.columns);
  const [recordsAt, limitsAt] = [4 * words, 4].map((bytes) => arena.reserve(2 * TILE * bytes));
  const [codeTerms, sketchTerms] = [pairs, sketchPairs].map((count) =>
    arena.reserve((TILE / 2) * (count + 1) * TERM_BYTES),
  );
  const [strip, listedAt] = [arena.reserve(4 * STRIP * (pairs + 1)), arena.reserve(12 * STRIP * TILE)];
  kernel.attachRows(points.columns, 0, 0, 0, 0);
  kernel.fitScale(extent);
  kernel.setRecordShape(sketchPairs, words);
  kernel.attachTiles(recordsAt, limitsAt, codeTerms, sketchTerms, strip, listedAt);
  const [limits, listed] = [arena.i32(limitsAt, 2 * TILE), arena.i32(listedAt, 3 * STRIP * TILE)];

  // The kernel has a slot for each row of two tiles.
  const rowAt = new Int32Array(2 * TILE);
  const lastOf = (slot: number): number => (rowAt[slot] + 1) * lists.depth - 1;
  const renewLimit = (slot: number): void => {
    limits[slot] = kernel.limitFor(lists.distances[lastOf(slot)]);
  };
  const load = ({ first, end }: RowRange, firstSlot: number): void => {
    arena.i32(recordsAt + 4 * words * firstSlot, TILE * words).set(records.subarray(first * words, end * words));
    for (let row = first, slot = firstSlot; row < end; row++, slot++) {
      rowAt[slot] = row;
      renewLimit(slot);
    }
  };
  // A row with a list full of its copies takes only an earlier copy.
  const mayTake = (slot: number, other: number, codeDistance: number): boolean =>
    codeDistance < limits[slot] && precedes(lists, lastOf(slot), rowAt[other], 0);
  const measureListed = (count: number): void => {
    for (let at = 0; at < 3 * count; at += 3) {
      const query = listed[at];
      const member = listed[at + 1];
      if (!mayTake(query, member, listed[at + 2]) && !mayTake(member, query, listed[at + 2])) continue;
      const squared = squaredDistance(points, rowAt[query], points, rowAt[member]);
      offer(lists, rowAt[query], rowAt[member], squared);
      offer(lists, rowAt[member], rowAt[query], squared);
      renewLimit(query);
      renewLimit(member);
    }
  };
  /** The first strip tries the sketches, and shows which way suits the others. */
  const scanSlots = (queryCount: number, first: number, end: number): void => {
    for (let slot = first, bySketch = true; slot < end; slot += STRIP) {
      measureListed(kernel.scanStrip(queryCount, slot, Math.min(STRIP, end - slot), bySketch));
      if (slot === first) bySketch = kernel.sketchesPaid(queryCount) !== 0;
    }
  };

  // Backwards, so that within one block a tile meets others only once they have limits of their own.
  for (const tile of tilesOf(queries).reverse()) {
    const count = tile.end - tile.first;
    load(tile, 0);
    kernel.takeQueries(count);
    if (tile.first >= members.first) scanSlots(count, 0, count);
    for (const other of tilesOf(members).filter(({ first }) => first > tile.first)) {
      load(other, TILE);
      scanSlots(count, TILE, TILE + other.end - other.first);
    }
  }
}
