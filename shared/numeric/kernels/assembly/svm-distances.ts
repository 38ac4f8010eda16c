// Rows of squared distances within one pair of classes. Each gamma sweeps over much the same rows, so the caches keep
// the first that come and evict none. A row has the same bits whether it was kept or made anew.

import { intAt, setInt } from './arrays';
import { squaredDistances, TILE_BYTES, TILE_ROWS } from './svm-rbf';

/** The rows of the pair, padded to whole tiles. */
export let rowCount: usize = 0;
let firstCount: usize = 0;
let secondCount: usize = 0;
let columns: usize = 0;
let points: usize = 0;
let tiles: usize = 0;

let keptOfRow: usize = 0;
let nextKept: usize = 0;
let keptEnd: usize = 0;

// A row's distances to its own class are the same in every pair, and outlive this one.
let ownOfFirst: usize = 0;
let ownOfSecond: usize = 0;
let nextOwn: usize = 0;
let ownEnd: usize = 0;

/** `pointAddresses` holds where each row's values are, and `tiledPoints` the same values in tiles. */
export function useRows(first: usize, second: usize, width: usize, pointAddresses: usize, tiledPoints: usize): void {
  firstCount = first;
  secondCount = second;
  rowCount = (first + second + TILE_ROWS - 1) & ~(TILE_ROWS - 1);
  columns = width;
  points = pointAddresses;
  tiles = tiledPoints;
}

/** Each table holds an address for each row: of the pair, and of its two classes. The last two begin as zeros. */
export function useDistanceCache(table: usize, firstTable: usize, secondTable: usize, room: usize, bytes: usize): void {
  keptOfRow = table;
  memory.fill(table, 0, rowCount * 4);
  ownOfFirst = firstTable;
  ownOfSecond = secondTable;
  nextKept = room;
  keptEnd = room + bytes;
}

/** Once for all pairs. */
export function useOwnClassCache(room: usize, bytes: usize): void {
  nextOwn = room;
  ownEnd = room + bytes;
}

/** The distances from `row` to at least the rows from `start` up to `end`. */
function measureRange(row: usize, start: usize, end: usize, out: usize): void {
  const skipped = start / TILE_ROWS;
  const count = (end + TILE_ROWS - 1) / TILE_ROWS - skipped;
  squaredDistances(
    intAt(points, row),
    columns,
    tiles + skipped * columns * TILE_BYTES,
    count,
    out + skipped * TILE_BYTES,
  );
}

function measureRow(row: usize, out: usize): void {
  const isFirst = row < firstCount;
  const entry = isFirst ? ownOfFirst + row * 4 : ownOfSecond + (row - firstCount) * 4;
  const ownPart = isFirst ? out : out + firstCount * 4;
  const ownBytes = (isFirst ? firstCount : secondCount) * 4;
  const own = load<usize>(entry);
  if (own) {
    // The padding must not be left with old bits, which might read as NaN.
    memory.fill(out + rowCount * 4 - TILE_BYTES, 0, TILE_BYTES);
    measureRange(row, isFirst ? firstCount : 0, isFirst ? rowCount : firstCount, out);
    memory.copy(ownPart, own, ownBytes);
    return;
  }
  measureRange(row, 0, rowCount, out);
  if (nextOwn + ownBytes > ownEnd) return;
  memory.copy(nextOwn, ownPart, ownBytes);
  store<usize>(entry, nextOwn);
  nextOwn += ownBytes;
}

/** The address of a row's distances: in the cache, or else `spare`. */
export function distanceRow(row: usize, spare: usize): usize {
  let address = <usize>intAt(keptOfRow, row);
  if (address) return address;
  address = spare;
  if (nextKept + rowCount * 4 <= keptEnd) {
    address = nextKept;
    nextKept += rowCount * 4;
    setInt(keptOfRow, row, <i32>address);
  }
  measureRow(row, address);
  return address;
}
