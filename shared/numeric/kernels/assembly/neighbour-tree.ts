// A k-d tree over some of the rows, its members. Each member has a rank, which settles equal distances, and a slot.
// A panel holds the codes of 32 slots, 16 to a half, column pair by column pair. A node is a run of panels, and is known
// by the panel at which it splits. Members added since the tree was built follow it in unsorted panels.

import { centred, codeOf, columns, normOf, pairs, valuesOf } from './neighbour-codes';

export const PANEL_SLOTS = 32;
/** The scores of one panel. */
export const SCORES_BYTES = 4 * PANEL_SLOTS;
/** Each half of a panel is a run of lines, with four bytes for each of its slots. The first line holds the norms. */
export const LINE_BYTES = 64;
/** With a code of zeros, this norm puts a slot beyond every limit. */
const EMPTY_NORM = i32.MAX_VALUE;
const REMOVED = -1;
const SAMPLED_ROWS = 24;

export let slots = 0;
export let treePanels = 0;
export let leafPanels = 1;
/** For each slot, its member's row and then its rank. */
let members: usize = 0;
let slotOfRow: usize = 0;
let panels: usize = 0;
let nodes: usize = 0;
let keys: usize = 0;
let moments: usize = 0;
let nextRank = 0;
let removed = 0;
let pivotState: u32 = 1;

export function rowAt(slot: i32): i32 {
  return load<i32>(members + (slot << 3));
}

export function rankAt(slot: i32): i32 {
  return load<i32>(members + (slot << 3), 4);
}

export function panelCount(): i32 {
  return (slots + PANEL_SLOTS - 1) / PANEL_SLOTS;
}

export function halfBytes(): usize {
  return <usize>(pairs + 1) * LINE_BYTES;
}

export function panelAt(panel: i32): usize {
  return panels + <usize>panel * 2 * halfBytes();
}

/** Both children side by side: their least ranks in 16 bytes, then for each column two lows and two highs. */
export function nodeAt(middle: i32): usize {
  return nodes + <usize>middle * (16 + (columns << 5));
}

export function attachTree(
  membersAt: usize,
  slotOfRowAt: usize,
  panelsAt: usize,
  nodesAt: usize,
  keysAt: usize,
  momentsAt: usize,
): void {
  members = membersAt;
  slotOfRow = slotOfRowAt;
  panels = panelsAt;
  nodes = nodesAt;
  keys = keysAt;
  moments = momentsAt;
  // Boxes prune less in more columns, and large leaves need fewer of them.
  leafPanels = min(max(1, columns / 3), 8);
}

/** Starts again with the `count` rows listed at `rows`, ranked in that order. */
export function plant(rows: usize, count: i32): void {
  for (let slot = 0; slot < count; slot++) setMember(slot, load<i32>(rows + (slot << 2)), slot);
  slots = nextRank = count;
  rebuild();
}

/** In place of `plant`, for a tree that another thread has built in the same memory. */
export function adopt(count: i32): void {
  slots = count;
  treePanels = slots / PANEL_SLOTS;
}

export function add(row: i32): void {
  setMember(slots, row, nextRank++);
  fillSlot(slots++);
  const unsorted = slots - treePanels * PANEL_SLOTS;
  if (unsorted > 64 + 6 * <i32>Math.sqrt(slots)) rebuild();
}

export function remove(row: i32): void {
  const slot = load<i32>(slotOfRow + (row << 2));
  setMember(slot, REMOVED, rankAt(slot));
  emptySlot(slot);
  if (++removed * 4 > slots + 256) rebuild();
}

function setMember(slot: i32, row: i32, rank: i32): void {
  store<i32>(members + (slot << 3), row);
  store<i32>(members + (slot << 3), rank, 4);
}

function laneOf(slot: i32): usize {
  return panels + <usize>(slot >> 4) * halfBytes() + ((slot & 15) << 2);
}

function emptySlot(slot: i32): void {
  const lane = laneOf(slot);
  store<i32>(lane, EMPTY_NORM);
  for (let pair = 1; pair <= pairs; pair++) store<i32>(lane + pair * LINE_BYTES, 0);
}

function emptyHalf(half: usize): void {
  for (let at = 0; at < LINE_BYTES; at += 16) v128.store(half + at, i32x4.splat(EMPTY_NORM));
  memory.fill(half + LINE_BYTES, 0, pairs * LINE_BYTES);
}

function fillSlot(slot: i32): void {
  const row = rowAt(slot);
  const lane = laneOf(slot);
  if ((slot & 31) === 0) {
    emptyHalf(lane);
    emptyHalf(lane + halfBytes());
  }
  store<i32>(slotOfRow + (row << 2), slot);
  inline.always(fillLane(lane, normOf(row), codeOf(row), pairs));
}

/** Stores |p|^2 and -2p, to which a query adds its products. */
export function fillLane(lane: usize, norm: i32, code: usize, pairCount: i32): void {
  store<i32>(lane, norm);
  for (let at = code, end = code + (pairCount << 2), line = lane + LINE_BYTES; at < end; at += 4, line += LINE_BYTES) {
    v128.store32_lane(line, i16x8.shl(i16x8.neg(v128.load32_zero(at)), 1), 0);
  }
}

function rebuild(): void {
  let live = 0;
  for (let slot = 0; slot < slots; slot++) if (rowAt(slot) !== REMOVED) setMember(live++, rowAt(slot), rankAt(slot));
  slots = live;
  removed = 0;
  // Only full panels enter the tree, so that later members can go on filling the last one.
  treePanels = slots / PANEL_SLOTS;
  split(0, treePanels);
  for (let slot = 0; slot < slots; slot++) fillSlot(slot);
}

function split(first: i32, end: i32): void {
  if (end - first <= leafPanels) return;
  const middle = (first + end) >> 1;
  const from = first * PANEL_SLOTS;
  const to = end * PANEL_SLOTS;
  const column = widestColumn(from, to);
  for (let slot = from; slot < to; slot++) store<i64>(keys + (slot << 3), sortKey(slot, column));
  partitionAt(middle * PANEL_SLOTS, from, to);
  split(first, middle);
  split(middle, end);
  enclose(nodeAt(middle), first, middle);
  enclose(nodeAt(middle) + 8, middle, end);
}

/** The column of most variance in a sample. Any choice gives the same neighbours. */
function widestColumn(from: i32, to: i32): i32 {
  const step = max(1, (to - from) / SAMPLED_ROWS);
  const origin = valuesOf(rowAt(from));
  let count: f64 = 0;
  memory.fill(moments, 0, columns << 4);
  for (let slot = from; slot < to; slot += step, count++) {
    const row = valuesOf(rowAt(slot));
    for (let column = 0; column < columns; column++) {
      const value = load<f64>(row + (column << 3)) - load<f64>(origin + (column << 3));
      const at = moments + (column << 4);
      v128.store(at, f64x2.add(v128.load(at), f64x2(value, value * value)));
    }
  }
  let widest = 0;
  let most: f64 = 0;
  for (let column = 0; column < columns; column++) {
    const sum = load<f64>(moments + (column << 4));
    const spread = load<f64>(moments + (column << 4), 8) - (sum * sum) / count;
    if (spread > most) {
      most = spread;
      widest = column;
    }
  }
  return widest;
}

/** Orders by value and then by rank: keys are distinct, and the first of many duplicates stay together. */
function sortKey(slot: i32, column: i32): i64 {
  const bits = reinterpret<i32>(<f32>centred(rowAt(slot), column));
  return ((<i64>(bits ^ ((bits >> 31) >>> 1))) << 32) | rankAt(slot);
}

function swap(array: usize, a: i32, b: i32): void {
  const held = load<i64>(array + (a << 3));
  store<i64>(array + (a << 3), load<i64>(array + (b << 3)));
  store<i64>(array + (b << 3), held);
}

/** Quickselect, with a loop that does not branch on the keys. */
function partitionAt(target: i32, from: i32, to: i32): void {
  while (from < target && target < to) {
    pivotState = pivotState * 1664525 + 1013904223;
    const chosen = from + <i32>((<u64>pivotState * <u64>(to - from)) >> 32);
    const pivot = load<i64>(keys + (chosen << 3));
    let lower = from;
    for (let slot = from; slot < to; slot++) {
      const isLower = load<i64>(keys + (slot << 3)) <= pivot;
      swap(keys, slot, lower);
      swap(members, slot, lower);
      lower += <i32>isLower;
    }
    if (lower <= target) from = lower;
    else to = lower;
  }
}

/** Writes the box and the least rank of a run of panels into one side of its parent. */
function enclose(side: usize, first: i32, end: i32): void {
  if (end - first > leafPanels) {
    const node = nodeAt((first + end) >> 1);
    store<i32>(side, min(load<i32>(node), load<i32>(node, 8)));
    for (let at: usize = 16, last = (<usize>columns) << 5; at < last; at += 32) {
      store<f64>(side + at, min(load<f64>(node + at), load<f64>(node + at, 8)));
      store<f64>(side + at, max(load<f64>(node + at, 16), load<f64>(node + at, 24)), 16);
    }
    return;
  }
  const from = first * PANEL_SLOTS;
  const to = end * PANEL_SLOTS;
  let leastRank = i32.MAX_VALUE;
  for (let slot = from; slot < to; slot++) leastRank = min(leastRank, rankAt(slot));
  store<i32>(side, leastRank);
  for (let column = 0; column < columns; column += 2) {
    let low = f64x2.splat(Infinity);
    let high = f64x2.splat(-Infinity);
    for (let slot = from; slot < to; slot++) {
      const two = v128.load(valuesOf(rowAt(slot)) + (column << 3));
      low = f64x2.pmin(low, two);
      high = f64x2.pmax(high, two);
    }
    const at = side + 16 + (column << 5);
    v128.store64_lane(at, low, 0);
    v128.store64_lane(at + 16, high, 0);
    if (column + 1 === columns) break;
    v128.store64_lane(at + 32, low, 1);
    v128.store64_lane(at + 48, high, 1);
  }
}
