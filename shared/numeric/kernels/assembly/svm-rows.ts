// The kernel matrix of one pair of classes, a row at a time. A row has the same bits whether it was kept or made anew.

import { intAt, setInt } from './svm-arrays';
import { exponentiate, setGamma, squaredDistances, TILE_ROWS } from './svm-rbf';

/** The rows of the pair, padded to whole tiles. */
export let rowCount: usize = 0;
let columns: usize = 0;
let points: usize = 0;
let tiles: usize = 0;

// Each gamma sweeps over much the same distance rows, so the first that come are kept and none is evicted.
let distanceOfRow: usize = 0;
let nextDistance: usize = 0;
let distancesEnd: usize = 0;

let slotOfRow: usize = 0;
let rowOfSlot: usize = 0;
let lastUseOfSlot: usize = 0;
let slots: usize = 0;
let slotCount: usize = 0;
let hand: usize = 0;
let clock: i32 = 0;

/** `pointAddresses` holds where each row's values are, and `tiledPoints` the same values in tiles. */
export function useRows(count: usize, width: usize, pointAddresses: usize, tiledPoints: usize): void {
  rowCount = count;
  columns = width;
  points = pointAddresses;
  tiles = tiledPoints;
}

/** `tables` has room for four integers a row. The kernel rows need room for 16 rows at least. */
export function useCaches(
  tables: usize,
  distances: usize,
  distanceBytes: usize,
  kernels: usize,
  kernelBytes: usize,
): void {
  const rowBytes = rowCount * 4;
  distanceOfRow = tables;
  slotOfRow = tables + rowBytes;
  rowOfSlot = tables + 2 * rowBytes;
  lastUseOfSlot = tables + 3 * rowBytes;
  memory.fill(distanceOfRow, 0, rowBytes);
  nextDistance = distances;
  distancesEnd = distances + distanceBytes;
  slots = kernels;
  slotCount = min(kernelBytes / rowBytes, rowCount);
}

export function useGamma(gamma: f64): void {
  setGamma(gamma);
  memory.fill(slotOfRow, 0xff, rowCount * 8);
  hand = 0;
}

function distanceRow(row: usize, spare: usize): usize {
  let address = <usize>intAt(distanceOfRow, row);
  if (address) return address;
  address = spare;
  if (nextDistance + rowCount * 4 <= distancesEnd) {
    address = nextDistance;
    nextDistance += rowCount * 4;
    setInt(distanceOfRow, row, <i32>address);
  }
  squaredDistances(<usize>intAt(points, row), columns, tiles, rowCount / TILE_ROWS, address);
  return address;
}

/** The next slot that is empty, or was not among the last `slotCount / 2` to be used. */
function freeSlot(): usize {
  while (true) {
    const slot = hand;
    hand = slot + 1 === slotCount ? 0 : slot + 1;
    const owner = intAt(rowOfSlot, slot);
    if (owner < 0) return slot;
    if (<usize>(clock - intAt(lastUseOfSlot, slot)) < slotCount / 2) continue;
    setInt(slotOfRow, owner, -1);
    return slot;
  }
}

/** The address of a row of the kernel matrix. It stays valid during the next seven calls. */
export function kernelRow(row: usize): usize {
  const kept = intAt(slotOfRow, row);
  const slot = kept < 0 ? freeSlot() : <usize>kept;
  const address = slots + slot * rowCount * 4;
  setInt(lastUseOfSlot, slot, ++clock);
  if (kept < 0) {
    setInt(slotOfRow, row, <i32>slot);
    setInt(rowOfSlot, slot, <i32>row);
    exponentiate(distanceRow(row, address), rowCount * 4, address);
  }
  return address;
}
