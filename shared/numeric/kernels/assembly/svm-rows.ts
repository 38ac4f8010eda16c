// The kernel matrix of one pair of classes, a row at a time. A row has the same bits whether it was kept or made anew.

import { intAt, setInt } from './arrays';
import { distanceRow, rowCount } from './svm-distances';
import { exponentiate, setGamma } from './svm-rbf';

let slotOfRow: usize = 0;
let rowOfSlot: usize = 0;
let lastUseOfSlot: usize = 0;
let slots: usize = 0;
let slotCount: usize = 0;
let hand: usize = 0;
let clock: i32 = 0;

/** `tables` has room for three integers a row, and `room` for 16 kernel rows at least. */
export function useKernelCache(tables: usize, room: usize, bytes: usize): void {
  const rowBytes = rowCount * 4;
  slotOfRow = tables;
  rowOfSlot = tables + rowBytes;
  lastUseOfSlot = tables + 2 * rowBytes;
  slots = room;
  slotCount = min(bytes / rowBytes, rowCount);
}

export function useGamma(gamma: f64): void {
  setGamma(gamma);
  memory.fill(slotOfRow, 0xff, rowCount * 4);
  memory.fill(rowOfSlot, 0xff, rowCount * 4);
  hand = 0;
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
