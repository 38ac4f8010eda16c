// Histograms of a leaf's rows, and the search for its best split. `trees/histogram-layout.ts` describes the layout.
//
// A row's gradient, hessian and count of 1 are whole numbers in one vector. One addition enters the row in a bin, and
// sums are exact in any order, so that a parent's histogram less a child's is exactly the other child's.

import { intAt, singleAt } from './arrays';

/** A line of a histogram: for a group's four columns, the gradients up to one bin, then the hessians, then the counts. */
const LINE_BYTES = 48;

@unmanaged
export class Leaf {
  /** Sums over its training rows, laid out as a row's vector is. */
  gradient: i32;
  hessian: i32;
  count: i32;
  /** Its list holds its training rows and then its test rows, `length` in all. */
  length: i32;
  rows: usize;
  histogram: usize;
  /** Of its best split, which sends the bins up to `bin` left. It is 0 if there is none. */
  gain: f64;
  column: i32;
  bin: i32;
  /** The address of the left side's gradient in the histogram. */
  leftSums: usize;
}

let rowCount = 0;
let blockCount = 0;
let blockEnds: usize = 0;
let groupLines: usize = 0;
let starts: usize = 0;
let entries: usize = 0;
let slots: usize = 0;
let leastRows = 0;
let leastHessian = 0;

const GAINS = memory.data(256 * 16, 16);
const BEST_GAINS = memory.data(16, 16);

export function setLayout(
  rows: i32,
  blocks: i32,
  blockEndsAt: usize,
  groupLinesAt: usize,
  startsAt: usize,
  entriesAt: usize,
  slotsAt: usize,
): void {
  rowCount = rows;
  blockCount = blocks;
  blockEnds = blockEndsAt;
  groupLines = groupLinesAt;
  starts = startsAt;
  entries = entriesAt;
  slots = slotsAt;
}

/** What each side of a split must hold. */
export function setLeast(rows: i32, hessian: i32): void {
  leastRows = rows;
  leastHessian = hessian;
}

export function canSplit(leaf: Leaf): bool {
  return leaf.count >> 1 >= leastRows && leaf.hessian >> 1 >= leastHessian;
}

function addTo(slot: usize, vector: v128): void {
  v128.store(slot, i32x4.add(v128.load(slot), vector));
}

/** Adds the leaf's rows to the slots of one block. */
function fillSlots(leaf: Leaf, block: i32, vectors: usize): void {
  const blockStarts = starts + <usize>block * rowCount * 4;
  const base = slots;
  const list = entries;
  for (let at = leaf.rows, end = at + leaf.count * 4; at < end; at += 4) {
    const row = load<usize>(at);
    const vector = v128.load(vectors + row * 16);
    const last = list + load<usize>(blockStarts + row * 4, 4) * 2;
    for (let entry = list + load<usize>(blockStarts + row * 4) * 2; entry < last; entry += 8) {
      addTo(base + load<u16>(entry), vector);
      addTo(base + load<u16>(entry, 2), vector);
      addTo(base + load<u16>(entry, 4), vector);
      addTo(base + load<u16>(entry, 6), vector);
    }
  }
}

/** Turns a group's slots into running sums, and empties them for the next use. */
function accumulate(slot: usize, line: usize, end: usize): void {
  const zero = i32x4.splat(0);
  let gradients = zero;
  let hessians = zero;
  let counts = zero;
  for (; line < end; line += LINE_BYTES, slot += 64) {
    const a = v128.load(slot);
    const b = v128.load(slot, 16);
    const c = v128.load(slot, 32);
    const d = v128.load(slot, 48);
    const front = i32x4.shuffle(a, b, 0, 4, 1, 5);
    const back = i32x4.shuffle(c, d, 0, 4, 1, 5);
    gradients = i32x4.add(gradients, i64x2.shuffle(front, back, 0, 2));
    hessians = i32x4.add(hessians, i64x2.shuffle(front, back, 1, 3));
    counts = i32x4.add(counts, i64x2.shuffle(i32x4.shuffle(a, b, 2, 6, 3, 7), i32x4.shuffle(c, d, 2, 6, 3, 7), 0, 2));
    v128.store(line, gradients);
    v128.store(line, hessians, 16);
    v128.store(line, counts, 32);
    v128.store(slot, zero);
    v128.store(slot, zero, 16);
    v128.store(slot, zero, 32);
    v128.store(slot, zero, 48);
  }
}

function subtract(line: usize, other: usize, end: usize): void {
  for (; line < end; line += LINE_BYTES, other += LINE_BYTES) {
    v128.store(line, i32x4.sub(v128.load(line), v128.load(other)));
    v128.store(line, i32x4.sub(v128.load(line, 16), v128.load(other, 16)), 16);
    v128.store(line, i32x4.sub(v128.load(line, 32), v128.load(other, 32)), 32);
  }
}

/** Which lanes are from `least` to `total - least`. Shifted so, one signed comparison tests both ends. */
function isBetween(sums: v128, least: i32, total: i32): v128 {
  const shifted = i32x4.add(sums, i32x4.splat(i32.MIN_VALUE - least));
  return i32x4.gt_s(i32x4.splat(i32.MIN_VALUE + total - 2 * least + 1), shifted);
}

/**
 * The gains of a line's cuts over the leaf's hessian H, or 0 where a side is too small. With sums g and h on the left,
 * the gain g²/h + (G - g)²/(H - h) - G²/H equals H (g - h G/H)² / (h (H - h)), which loses less to cancellation.
 */
function gainsAt(line: usize, ratio: v128, hessian: i32, count: i32, rows: i32, least: i32): v128 {
  const left = v128.load(line, 16);
  const hasRows = inline.always(isBetween(v128.load(line, 32), rows, count));
  const isAllowed = v128.and(hasRows, inline.always(isBetween(left, least, hessian)));
  const hessians = f32x4.convert_i32x4_s(left);
  const excess = f32x4.sub(f32x4.convert_i32x4_s(v128.load(line)), f32x4.mul(ratio, hessians));
  const product = f32x4.mul(hessians, f32x4.convert_i32x4_s(i32x4.sub(i32x4.splat(hessian), left)));
  return v128.and(f32x4.div(f32x4.mul(excess, excess), product), isAllowed);
}

/** Writes the gains of a group's cuts to `GAINS`, and keeps the best if it beats the leaf's. Of equals the first wins. */
function searchGroup(leaf: Leaf, group: i32, first: usize, end: usize): void {
  const ratio = f32x4.splat(<f32>leaf.gradient / <f32>leaf.hessian);
  const hessian = leaf.hessian;
  const count = leaf.count;
  const rows = leastRows;
  const least = leastHessian;
  let from = first;
  while (from < end && !v128.any_true(i32x4.ge_s(v128.load(from, 32), i32x4.splat(rows)))) from += LINE_BYTES;
  while (from < end && !v128.any_true(i32x4.le_s(v128.load(end - 16), i32x4.splat(count - rows)))) end -= LINE_BYTES;
  let best = f32x4.splat(0);
  for (let line = from, at: usize = 0; line < end; line += LINE_BYTES, at += 16) {
    const gains = inline.always(gainsAt(line, ratio, hessian, count, rows, least));
    v128.store(at, gains, GAINS);
    // Singles that are not negative compare as their bits do.
    best = i32x4.max_s(best, gains);
  }
  v128.store(BEST_GAINS, best);
  for (let lane = 0; lane < 4; lane++) {
    const gain = <f64>singleAt(BEST_GAINS, lane) * hessian;
    if (gain <= leaf.gain) continue;
    leaf.gain = gain;
    leaf.column = group * 4 + lane;
  }
  if (leaf.column >> 2 !== group || leaf.gain === 0) return;
  const lane = leaf.column & 3;
  let line = from;
  for (let at = lane; intAt(GAINS, at) !== intAt(BEST_GAINS, lane); at += 4) line += LINE_BYTES;
  leaf.bin = <i32>(line - first) / LINE_BYTES;
  leaf.leftSums = line + lane * 4;
}

/**
 * Makes the histogram of `leaf` from its rows, and finds its best split. A `sibling` comes with the histogram of
 * their parent, and gets its own by subtraction. Each group is searched while it is in the processor's nearest cache.
 */
export function findSplits(leaf: Leaf, sibling: Leaf | null, vectors: usize): void {
  const searchesLeaf = canSplit(leaf);
  let offset: usize = 0;
  for (let block = 0, group = 0; block < blockCount; block++) {
    fillSlots(leaf, block, vectors);
    for (let slot = slots; group < intAt(blockEnds, block); group++) {
      const lines = intAt(groupLines, group);
      const bytes = lines * LINE_BYTES;
      const own = leaf.histogram + offset;
      accumulate(slot, own, own + bytes);
      if (searchesLeaf) searchGroup(leaf, group, own, own + bytes);
      if (sibling) {
        const other = sibling.histogram + offset;
        subtract(other, own, other + bytes);
        if (canSplit(sibling)) searchGroup(sibling, group, other, other + bytes);
      }
      slot += lines * 64;
      offset += bytes;
    }
  }
}
