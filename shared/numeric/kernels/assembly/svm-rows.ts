// The kernel matrix of one pair of classes, a row at a time. A row has the same bits whether it was kept or made anew.
// biome-ignore-all lint/style/useImportType: AssemblyScript has no type imports
import { intAt, setInt } from './arrays';
import { ClassRows, distancesTo } from './svm-distances';
import { exponentiate, setGamma, TILE_BYTES, TILE_ROWS } from './svm-rbf';

/** The rows of the pair, padded to whole tiles. */
export let rowCount: usize = 0;
let first = changetype<ClassRows>(0);
let second = changetype<ClassRows>(0);

let slotOfRow: usize = 0;
let rowOfSlot: usize = 0;
let lastUseOfSlot: usize = 0;
let slots: usize = 0;
let slotCount: usize = 0;
let hand: usize = 0;
let clock: i32 = 0;

export function usePair(firstClass: ClassRows, secondClass: ClassRows): void {
  first = firstClass;
  second = secondClass;
  rowCount = (first.count + second.count + TILE_ROWS - 1) & ~(TILE_ROWS - 1);
}

/** A slot has a tile to spare, since the second class's part of a row is written in whole tiles. */
function slotBytes(): usize {
  return rowCount * 4 + TILE_BYTES;
}

/** `tables` has room for three integers a row, and `room` for 16 slots at least. */
export function useKernelCache(tables: usize, room: usize, bytes: usize): void {
  const rowBytes = rowCount * 4;
  slotOfRow = tables;
  rowOfSlot = tables + rowBytes;
  lastUseOfSlot = tables + 2 * rowBytes;
  slots = room;
  slotCount = min(bytes / slotBytes(), rowCount);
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

function computeRow(row: usize, out: usize): void {
  const source = row < first.count ? first : second;
  const index = row < first.count ? row : row - first.count;
  const secondPart = out + first.count * 4;
  exponentiate(distancesTo(source, index, first, out), first.count * 4, out);
  exponentiate(distancesTo(source, index, second, secondPart), second.count * 4, secondPart);
  // The padding must not be left with old bits, which might read as NaN.
  const padding = secondPart + second.count * 4;
  for (let at: usize = 0; at < TILE_BYTES; at += 16) v128.store(padding + at, f32x4.splat(0));
}

/** The address of a row of the kernel matrix. It stays valid during the next seven calls. */
export function kernelRow(row: usize): usize {
  const kept = intAt(slotOfRow, row);
  const slot = kept < 0 ? freeSlot() : <usize>kept;
  const address = slots + slot * slotBytes();
  setInt(lastUseOfSlot, slot, ++clock);
  if (kept < 0) {
    setInt(slotOfRow, row, <i32>slot);
    setInt(rowOfSlot, slot, <i32>row);
    computeRow(row, address);
  }
  return address;
}
