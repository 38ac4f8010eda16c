// Shortlists, for a row, the moving centres that may lie within a given distance. It decides nothing: 16-bit codes give
// only lower bounds, each with room for its rounding errors. The arrays are described in centres/centres.ts.

import { ROUNDER } from './arithmetic';
import { addProducts, codeWord, laneBits, slackFor } from './codes';

const BLOCK = 16;
/** Clamping brings no two points further apart, so bounds stay valid, and no sum of squares can overflow. */
const LARGEST: f64 = 1e15;
/** More than a distance can change when squares underflow. */
const UNDERFLOW: f64 = 1e-18;
/** Covers the few roundings in comparing a bound that is stored in single precision. */
const ROUND_UP: f64 = 1 + 8 * f64(f32.EPSILON);
/** The box of the codes reaches beyond the rows by this many times their range, since LVQ pushes centres outwards. */
const MARGIN: f64 = 1;
/** Above every squared distance between codes. Empty slots have it as their squared length. */
const FAR = 1 << 30;

let columns = 0;
/** Columns are coded two to a word. */
let pairs = 0;
let groups = 0;
let groupSize = 0;
/** Code steps per unit of distance, and its inverse. */
let scale: f64 = 0;
let step: f64 = 0;
let slack: f64 = 0;
/** For each pair of columns: two lows, then two highs. */
let box: usize = 0;
/** A code is its squared length, then its pairs. In `blocks`, the codes of 16 centres are interleaved word by word. */
let rowCodes: usize = 0;
let blocks: usize = 0;
let bounds: usize = 0;
let settled: usize = 0;
let strays: usize = 0;
let drifts: usize = 0;
let found: usize = 0;
/** The least squared distance between codes in the group that was scanned last. */
let groupLeast = 0;

export function setShape(columnCount: i32, groupCount: i32, slotsInGroup: i32): void {
  columns = columnCount;
  pairs = (columns + 1) / 2;
  groups = groupCount;
  groupSize = slotsInGroup;
  slack = slackFor(columns);
}

export function setRowArrays(boxAt: usize, rowCodesAt: usize, boundsAt: usize, foundAt: usize): void {
  box = boxAt;
  rowCodes = rowCodesAt;
  bounds = boundsAt;
  found = foundAt;
}

export function setGroupArrays(blocksAt: usize, settledAt: usize, straysAt: usize, driftsAt: usize): void {
  blocks = blocksAt;
  settled = settledAt;
  strays = straysAt;
  drifts = driftsAt;
  memory.fill(blocks, 0, groups * groupSize * (pairs + 1) * 4);
  for (let slot = 0; slot < groups * groupSize; slot++) store<i32>(codeOfSlot(slot), FAR);
}

function codeOfSlot(slot: i32): usize {
  return blocks + ((slot & -BLOCK) * (pairs + 1) + (slot & (BLOCK - 1))) * 4;
}

function clamp(values: v128, low: v128, high: v128): v128 {
  return f64x2.pmin(high, f64x2.pmax(low, values));
}

/**
 * Fits the box round the rows, but within `radius` of `middle`, and the scale to its diagonal. The column that pads an
 * odd count has no width.
 */
function fitBox(values: usize, rows: i32, middle: usize, radius: f64): void {
  const largest = f64x2.splat(LARGEST);
  let squares = f64x2.splat(0);
  for (let pair = 0; pair < pairs; pair++) {
    let low = largest;
    let high = f64x2.neg(largest);
    for (let row = 0; row < rows; row++) {
      const two = v128.load(values + row * columns * 8 + pair * 16);
      low = f64x2.pmin(low, two);
      high = f64x2.pmax(high, two);
    }
    low = f64x2.pmax(low, f64x2.neg(largest));
    high = f64x2.pmin(high, largest);
    if (2 * pair + 1 === columns) high = f64x2.shuffle(high, low, 0, 3);
    const margin = f64x2.mul(f64x2.sub(high, low), f64x2.splat(MARGIN));
    low = f64x2.sub(low, margin);
    high = f64x2.add(high, margin);
    const centre = v128.load(middle + pair * 16);
    low = clamp(f64x2.sub(centre, f64x2.splat(radius)), low, high);
    high = clamp(f64x2.add(centre, f64x2.splat(radius)), low, high);
    v128.store(box + pair * 32, low);
    v128.store(box + pair * 32, high, 16);
    squares = f64x2.add(squares, f64x2.mul(f64x2.sub(high, low), f64x2.sub(high, low)));
  }
  const diagonal = sqrt(f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1));
  scale = (f64(i16.MAX_VALUE) - slack) / (diagonal + UNDERFLOW);
  step = 1 / scale;
}

function encode(values: usize, code: usize, stride: i32): void {
  const scales = f64x2.splat(scale);
  let squares = i32x4.splat(0);
  for (let pair = 0; pair < pairs; pair++) {
    const low = v128.load(box + pair * 32);
    const inside = clamp(v128.load(values + pair * 16), low, v128.load(box + pair * 32, 16));
    const word = inline.always(codeWord(f64x2.mul(f64x2.sub(inside, low), scales)));
    v128.store32_lane(code + (pair + 1) * stride, word, 0);
    squares = addProducts(squares, word, word);
  }
  v128.store32_lane(code, squares, 0);
}

export function copyRows(values: usize, rows: i32, middleRow: i32, radius: f64): void {
  fitBox(values, rows, values + middleRow * columns * 8, radius);
  for (let row = 0; row < rows; row++) encode(values + row * columns * 8, rowCodes + row * (pairs + 1) * 4, 4);
}

function setStray(group: i32, stray: f64): void {
  store<f64>(strays + group * 8, stray);
  store<f32>(drifts + group * 4, f32((load<f64>(settled + group * 8) + stray) * ROUND_UP));
}

/** Copies a centre into its slot, and raises its group's drift if it is now the furthest from its anchor. */
export function copyCentre(values: usize, anchor: usize, slot: i32): void {
  inline.always(encode(values, codeOfSlot(slot), BLOCK * 4));
  let squares: f64 = 0;
  for (let column = 0; column < columns; column++) {
    const gap = load<f64>(values + column * 8) - load<f64>(anchor + column * 8);
    squares += gap * gap;
  }
  const group = slot / groupSize;
  setStray(group, max(sqrt(squares), load<f64>(strays + group * 8)));
}

/** Adds each group's stray to its settled drift. */
export function settle(): void {
  for (let group = 0; group < groups; group++) {
    store<f64>(settled + group * 8, load<f64>(settled + group * 8) + load<f64>(strays + group * 8));
    setStray(group, 0);
  }
}

/** sums += values - origin */
export function addOffsets(sums: usize, values: usize, origin: usize): void {
  const end = (columns & -2) * 8;
  for (let at = 0; at < end; at += 16) {
    const offsets = f64x2.sub(v128.load(values + at), v128.load(origin + at));
    v128.store(sums + at, f64x2.add(v128.load(sums + at), offsets));
  }
  if (columns & 1) store<f64>(sums + end, load<f64>(sums + end) + (load<f64>(values + end) - load<f64>(origin + end)));
}

/** |a - b|² = |a|² + |b|² - 2 a·b, which is exact in whole numbers. */
function squaredGaps(squaresOfA: v128, squaresOfB: v128, products: v128): v128 {
  return i32x4.sub(i32x4.add(squaresOfA, squaresOfB), i32x4.shl(products, 1));
}

/** Lists the group's slots whose codes' squared distance is under `limit`, and renews the row's bound on the group. */
function scanGroup(row: i32, group: i32, limit: v128, listed: i32): i32 {
  const code = rowCodes + row * (pairs + 1) * 4;
  const end = code + (pairs + 1) * 4;
  let least = i32x4.splat(FAR);
  for (let slot = group * groupSize; slot < (group + 1) * groupSize; slot += BLOCK) {
    const block = blocks + slot * (pairs + 1) * 4;
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = code + 4, words = block + BLOCK * 4; at < end; at += 4, words += BLOCK * 4) {
      const pair = v128.load32_splat(at);
      a = addProducts(a, pair, v128.load(words));
      b = addProducts(b, pair, v128.load(words, 16));
      c = addProducts(c, pair, v128.load(words, 32));
      d = addProducts(d, pair, v128.load(words, 48));
    }
    const squares = v128.load32_splat(code);
    a = squaredGaps(squares, v128.load(block), a);
    b = squaredGaps(squares, v128.load(block, 16), b);
    c = squaredGaps(squares, v128.load(block, 32), c);
    d = squaredGaps(squares, v128.load(block, 48), d);
    least = i32x4.min_s(least, i32x4.min_s(i32x4.min_s(a, b), i32x4.min_s(c, d)));
    let near = inline.always(
      laneBits(i32x4.lt_s(a, limit), i32x4.lt_s(b, limit), i32x4.lt_s(c, limit), i32x4.lt_s(d, limit)),
    );
    for (; near !== 0; near &= near - 1) store<i32>(found + 4 * ++listed, slot + ctz(near));
  }
  least = i32x4.min_s(least, i32x4.shuffle(least, least, 2, 3, 0, 1));
  least = i32x4.min_s(least, i32x4.shuffle(least, least, 1, 0, 3, 2));
  groupLeast = i32x4.extract_lane(least, 0);
  const fromAnchors = (f64(sqrt(f32(groupLeast))) - slack) * step - load<f64>(strays + group * 8);
  store<f32>(bounds + (row * groups + group) * 4, f32(fromAnchors + load<f64>(settled + group * 8)));
  return listed;
}

/** A slot that is roughly the nearest in these groups, of which there is at least one. */
export function guess(row: i32, first: i32, end: i32): i32 {
  let best = first;
  let least = FAR;
  for (let group = first; group < end; group++) {
    scanGroup(row, group, i32x4.splat(0), 0);
    best = groupLeast < least ? group : best;
    least = min(least, groupLeast);
  }
  scanGroup(row, best, i32x4.splat(least + 1), 0);
  return load<i32>(found, 4);
}

/**
 * Goes through the groups from `first` to `end`, and writes to `found` a count and then the slots that may be within
 * `squaredReach`. Once it has `enough`, it stops so that the caller can narrow the reach. Returns the next group.
 */
export function shortlist(row: i32, first: i32, end: i32, squaredReach: f64, enough: i32): i32 {
  const reach = sqrt(squaredReach) * ROUND_UP + UNDERFLOW;
  const codeReach = reach * scale + slack;
  const squaredLimit = f64x2.pmin(f64x2.splat(FAR), f64x2.splat(codeReach * codeReach + 1));
  const rounded = f64x2.add(squaredLimit, f64x2.splat(ROUNDER));
  const limit = i32x4.shuffle(rounded, rounded, 0, 0, 0, 0);
  const reaches = f32x4.splat(f32(reach));
  const rowBounds = bounds + row * groups * 4;
  let listed = 0;
  for (let four = first; four < end; four += 4) {
    const cleared = f32x4.gt(v128.load(rowBounds + four * 4), f32x4.add(v128.load(drifts + four * 4), reaches));
    for (let open = i32x4.bitmask(cleared) ^ 15; open !== 0; open &= open - 1) {
      const group = four + ctz(open);
      if (group >= end) break;
      listed = inline.always(scanGroup(row, group, limit, listed));
      if (listed < enough) continue;
      store<i32>(found, listed);
      return group + 1;
    }
  }
  store<i32>(found, listed);
  return end;
}
