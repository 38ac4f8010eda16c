// Lists of 32-bit ranks, four at a time. A list is followed by a vector of -1, which is below every rank when
// signed and above every rank when unsigned, so that no loop needs a tail. Writes may overrun by a vector.

/** For each 4-bit mask, the byte shuffle that moves the marked lanes to the front. */
const PACKINGS = memory.data(256, 16);
for (let mask = 0; mask < 16; mask++) {
  let to = PACKINGS + (mask << 4);
  for (let lane = 0; lane < 4; lane++) {
    if (!((mask >> lane) & 1)) continue;
    store<i32>(to, 0x03020100 + lane * 0x04040404);
    to += 4;
  }
}

/** The longest list that `sortIndices` takes. */
export const SHORT_LIST = 64;
export const INDEX_BITS = 6;
const KEYS = memory.data((SHORT_LIST + 8) * 4, 16);
const POSITIONS = memory.data((SHORT_LIST + 8) * 4, 16);

/** A span is two ranks in one value. */
export function lowOf(span: u64): i32 {
  return <i32>span;
}

export function highOf(span: u64): i32 {
  return <i32>(span >> 32);
}

function leastLane(lanes: v128): u64 {
  const pairs = i32x4.min_u(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return <u32>i32x4.extract_lane(i32x4.min_u(pairs, i32x4.shuffle(pairs, pairs, 1, 0, 3, 2)), 0);
}

function greatestLane(lanes: v128): u64 {
  const pairs = i32x4.max_s(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return <u32>i32x4.extract_lane(i32x4.max_s(pairs, i32x4.shuffle(pairs, pairs, 1, 0, 3, 2)), 0);
}

export function endList(ranks: usize, count: i32): void {
  v128.store(ranks + (count << 2), i32x4.splat(-1));
}

/** The ranks of `rows` in one column. `rows` holds byte offsets, and is followed by a vector of its own first item. */
export function gather(column: usize, rows: usize, count: i32, ranks: usize): u64 {
  let least = i32x4.splat(-1);
  let greatest = least;
  for (let to = ranks, from = rows, end = rows + (count << 2); from < end; from += 16, to += 16) {
    let four = v128.load32_zero(column + load<u32>(from));
    four = v128.load32_lane(column + load<u32>(from, 4), four, 1);
    four = v128.load32_lane(column + load<u32>(from, 8), four, 2);
    four = v128.load32_lane(column + load<u32>(from, 12), four, 3);
    v128.store(to, four);
    least = i32x4.min_u(least, four);
    greatest = i32x4.max_s(greatest, four);
  }
  endList(ranks, count);
  return leastLane(least) | (greatestLane(greatest) << 32);
}

export function spanOf(ranks: usize, count: i32): u64 {
  let least = i32x4.splat(-1);
  let greatest = least;
  for (let from = ranks, end = ranks + (count << 2); from < end; from += 16) {
    least = i32x4.min_u(least, v128.load(from));
    greatest = i32x4.max_s(greatest, v128.load(from));
  }
  return leastLane(least) | (greatestLane(greatest) << 32);
}

/** The greatest rank up to `cut`, and the least rank above it. */
export function gapAt(ranks: usize, count: i32, cut: i32): u64 {
  const cuts = i32x4.splat(cut);
  let above = i32x4.splat(-1);
  let below = above;
  for (let from = ranks, end = ranks + (count << 2); from < end; from += 16) {
    const four = v128.load(from);
    const isAbove = i32x4.gt_s(four, cuts);
    below = i32x4.max_s(below, v128.or(four, isAbove));
    above = i32x4.min_u(above, v128.or(four, v128.not(isAbove)));
  }
  return greatestLane(below) | (leastLane(above) << 32);
}

/** Writes the lanes of `items` that are marked in `marks` at `to`, and returns where they end. */
export function appendMarked(to: usize, items: v128, marks: v128): usize {
  const mask = i32x4.bitmask(marks);
  v128.store(to, i8x16.swizzle(items, v128.load(mask << 4, PACKINGS)));
  return to + (popcnt(mask) << 2);
}

/** Copies, in order, the items whose rank is from `low` to `high`, and counts them. `kept` may be `items` itself. */
export function keepBetween(ranks: usize, items: usize, count: i32, low: i32, high: i32, kept: usize): i32 {
  const tooLow = i32x4.splat(low - 1);
  const tooHigh = i32x4.splat(high + 1);
  let to = kept;
  for (let at: usize = 0, end: usize = count << 2; at < end; at += 16) {
    const four = v128.load(ranks + at);
    to = appendMarked(to, v128.load(items + at), v128.and(i32x4.gt_s(four, tooLow), i32x4.gt_s(tooHigh, four)));
  }
  return <i32>(to - kept) >> 2;
}

export function copyList(from: usize, count: i32, to: usize): void {
  for (let at: usize = 0, end: usize = count << 2; at < end; at += 16) v128.store(to + at, v128.load(from + at));
}

/**
 * Writes `rank << INDEX_BITS | index` for each item of a short list, in ascending order. An item's position is the
 * number of smaller keys: quadratic, but with no branch that depends on the data.
 */
export function sortIndices(ranks: usize, count: i32, sorted: usize): void {
  const end: usize = count << 2;
  const step = i32x4.splat(4);
  let indices = i32x4(0, 1, 2, 3);
  for (let at: usize = 0; at < end; at += 16) {
    v128.store(at, v128.or(i32x4.shl(v128.load(ranks + at), INDEX_BITS), indices), KEYS);
    indices = i32x4.add(indices, step);
  }
  for (let at: usize = 0; at < end; at += 32) {
    const first = v128.load(at, KEYS);
    const second = v128.load(at, KEYS + 16);
    let belowFirst = i32x4.splat(0);
    let belowSecond = belowFirst;
    for (let other: usize = 0; other < end; other += 4) {
      const key = v128.load32_splat(other, KEYS);
      belowFirst = i32x4.sub(belowFirst, i32x4.gt_s(first, key));
      belowSecond = i32x4.sub(belowSecond, i32x4.gt_s(second, key));
    }
    v128.store(at, i32x4.shl(belowFirst, 2), POSITIONS);
    v128.store(at, i32x4.shl(belowSecond, 2), POSITIONS + 16);
  }
  for (let at: usize = 0; at < end; at += 4) store<i32>(sorted + load<u32>(at, POSITIONS), load<i32>(at, KEYS));
}
