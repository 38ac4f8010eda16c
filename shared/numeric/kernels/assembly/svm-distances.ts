// Squared distances from a row to all rows of one class. Each gamma sweeps over much the same rows, so the caches keep
// the first that come and evict none. Distances have the same bits whether they were kept or made anew.

import { intAt, setInt } from './arrays';
import { squaredDistances, TILE_BYTES, TILE_ROWS } from './svm-rbf';

/** As `svm/pair-problem.ts` writes it. */
@unmanaged
export class ClassRows {
  count: usize;
  /** Where each row's values are. */
  points: usize;
  /** The same values in tiles. */
  tiles: usize;
  /** For each row, where its distances to its own class are kept, or 0. They serve every pair. */
  toOwnClass: usize;
  /** The same for the other class of the pair in hand. */
  toOtherClass: usize;
}

@unmanaged
class Cache {
  next: usize;
  end: usize;
}

const OWN_CLASS_CACHE = changetype<Cache>(memory.data(8, 4));
const OTHER_CLASS_CACHE = changetype<Cache>(memory.data(8, 4));

let columns: usize = 0;

/** Once for all pairs. */
export function useOwnClassCache(width: usize, room: usize, bytes: usize): void {
  columns = width;
  OWN_CLASS_CACHE.next = room;
  OWN_CLASS_CACHE.end = room + bytes;
}

/** Once for each pair. */
export function useOtherClassCache(first: ClassRows, second: ClassRows, room: usize, bytes: usize): void {
  memory.fill(first.toOtherClass, 0, first.count * 4);
  memory.fill(second.toOtherClass, 0, second.count * 4);
  OTHER_CLASS_CACHE.next = room;
  OTHER_CLASS_CACHE.end = room + bytes;
}

/** The address of the distances from a row of `source` to `target`, in whole tiles: in a cache, or else `spare`. */
export function distancesTo(source: ClassRows, row: usize, target: ClassRows, spare: usize): usize {
  const table = source === target ? source.toOwnClass : source.toOtherClass;
  if (intAt(table, row)) return intAt(table, row);
  const cache = source === target ? OWN_CLASS_CACHE : OTHER_CLASS_CACHE;
  const tileCount = (target.count + TILE_ROWS - 1) / TILE_ROWS;
  let address = spare;
  if (cache.next + tileCount * TILE_BYTES <= cache.end) {
    address = cache.next;
    cache.next += tileCount * TILE_BYTES;
    setInt(table, row, <i32>address);
  }
  squaredDistances(intAt(source.points, row), columns, target.tiles, tileCount, address);
  return address;
}
