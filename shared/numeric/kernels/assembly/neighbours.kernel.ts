// Exact searches among the members of the tree. Boxes rule out nodes, codes rule out rows, and doubles decide.

import {
  codeOf,
  columns,
  distance,
  innerCodeRadius,
  NO_CODE,
  normOf,
  outerCodeRadius,
  pairs,
  valuesOf,
} from './neighbour-codes';
import {
  LINE_BYTES,
  leafPanels,
  nodeAt,
  PANEL_SLOTS,
  panelAt,
  rankAt,
  rowAt,
  slots,
  treePanels,
} from './neighbour-tree';

export { attachRows, encode } from './neighbour-codes';
export { add, attachTree, plant, remove, rowAt } from './neighbour-tree';

/** As the number of rows wanted: every row within the radius, unsorted. */
const ALL = 0;
/** For the slots of one panel, the squared distance between codes less the query's norm. */
const scores = memory.data(LINE_BYTES, 16);

let foundRows: usize = 0;
let foundRanks: usize = 0;
let foundDistances: usize = 0;
let found = 0;

let query: usize = 0;
let queryCode: usize = 0;
let queryNorm = 0;
let skipped = 0;
let wanted = 0;
/** A member must come before this distance and rank. */
let worst: f64 = 0;
let worstRank = 0;
/** Only a score below `scoreLimit` can be near enough, and one below `sureScore` is. */
let scoreLimit = 0;
let sureScore = 0;

export function attachResults(rowsAt: usize, ranksAt: usize, distancesAt: usize): void {
  foundRows = rowsAt;
  foundRanks = ranksAt;
  foundDistances = distancesAt;
}

/** Lists the `k` nearest members no further than `limit`, nearest first, and returns their number. */
export function nearest(row: i32, k: i32, skip: i32, limit: f64): i32 {
  begin(row, k, skip);
  tighten(limit, i32.MAX_VALUE);
  return search();
}

/** Lists the other members nearer than `radius`, and returns their number. */
export function within(row: i32, radius: f64): i32 {
  begin(row, ALL, row);
  tighten(radius, -1);
  const sure = Math.min(innerCodeRadius(radius) - queryNorm - 1, i32.MAX_VALUE);
  sureScore = queryNorm === NO_CODE ? i32.MIN_VALUE : <i32>sure;
  return search();
}

/** Writes the distance from `row` to each of the first `count` rows, rounded up to eight. */
export function distancesFrom(row: i32, count: i32): void {
  const from = valuesOf(row);
  const stride = (<usize>columns) << 3;
  for (let first = 0; first < count; first += 8) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at: usize = 0, other = valuesOf(first); at < stride; at += 8, other += 8) {
      const value = v128.load64_splat(from + at);
      a = inline.always(addSquares(a, value, other, stride));
      b = inline.always(addSquares(b, value, other + 2 * stride, stride));
      c = inline.always(addSquares(c, value, other + 4 * stride, stride));
      d = inline.always(addSquares(d, value, other + 6 * stride, stride));
    }
    const to = foundDistances + (first << 3);
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
  }
}

function addSquares(sums: v128, value: v128, at: usize, stride: usize): v128 {
  const gaps = f64x2.sub(v128.load64_lane(at + stride, v128.load64_zero(at), 1), value);
  return f64x2.add(sums, f64x2.mul(gaps, gaps));
}

function begin(row: i32, k: i32, skip: i32): void {
  query = valuesOf(row);
  queryCode = codeOf(row);
  queryNorm = normOf(row);
  wanted = k;
  skipped = skip;
  found = 0;
}

function tighten(squared: f64, rank: i32): void {
  worst = squared;
  worstRank = rank;
  const limit = outerCodeRadius(squared) - queryNorm + 2;
  scoreLimit = queryNorm !== NO_CODE && limit < i32.MAX_VALUE ? <i32>limit : i32.MAX_VALUE;
}

function precedes(squared: f64, rank: i32, otherSquared: f64, otherRank: i32): bool {
  return squared < otherSquared || (squared === otherSquared && rank < otherRank);
}

function search(): i32 {
  descend(0, treePanels);
  scan(treePanels, (slots + PANEL_SLOTS - 1) / PANEL_SLOTS);
  return found;
}

function descend(first: i32, end: i32): void {
  if (end - first <= leafPanels) {
    scan(first, end);
    return;
  }
  const middle = (first + end) >> 1;
  const node = nodeAt(middle);
  const bounds = boxDistances(node);
  const left = f64x2.extract_lane(bounds, 0);
  const right = f64x2.extract_lane(bounds, 1);
  const leftRank = load<i32>(node);
  const rightRank = load<i32>(node, 8);
  if (precedes(left, leftRank, right, rightRank)) {
    if (precedes(left, leftRank, worst, worstRank)) descend(first, middle);
    if (precedes(right, rightRank, worst, worstRank)) descend(middle, end);
  } else {
    if (precedes(right, rightRank, worst, worstRank)) descend(middle, end);
    if (precedes(left, leftRank, worst, worstRank)) descend(first, middle);
  }
}

/** Summed in the order of `distance`. Rounding is monotonic, so no row in a box comes out nearer than the box. */
function boxDistances(node: usize): v128 {
  const zero = f64x2.splat(0);
  let sums = zero;
  for (let at = query, end = query + (columns << 3); at < end; at += 8, node += 32) {
    const value = v128.load64_splat(at);
    const gaps = f64x2.sub(f64x2.pmin(f64x2.pmax(v128.load(node, 16), value), v128.load(node, 32)), value);
    sums = f64x2.add(sums, f64x2.mul(gaps, gaps));
  }
  return sums;
}

function scan(first: i32, end: i32): void {
  const code = queryCode;
  const codeEnd = code + (pairs << 2);
  let line = panelAt(first);
  for (let panel = first; panel < end; panel++) {
    let a = v128.load(line);
    let b = v128.load(line, 16);
    let c = v128.load(line, 32);
    let d = v128.load(line, 48);
    let e = v128.load(line, 64);
    let f = v128.load(line, 80);
    let g = v128.load(line, 96);
    let h = v128.load(line, 112);
    line += LINE_BYTES;
    let at = code;
    do {
      const pair = v128.load32_splat(at);
      a = i32x4.add(a, i32x4.dot_i16x8_s(pair, v128.load(line)));
      b = i32x4.add(b, i32x4.dot_i16x8_s(pair, v128.load(line, 16)));
      c = i32x4.add(c, i32x4.dot_i16x8_s(pair, v128.load(line, 32)));
      d = i32x4.add(d, i32x4.dot_i16x8_s(pair, v128.load(line, 48)));
      e = i32x4.add(e, i32x4.dot_i16x8_s(pair, v128.load(line, 64)));
      f = i32x4.add(f, i32x4.dot_i16x8_s(pair, v128.load(line, 80)));
      g = i32x4.add(g, i32x4.dot_i16x8_s(pair, v128.load(line, 96)));
      h = i32x4.add(h, i32x4.dot_i16x8_s(pair, v128.load(line, 112)));
      line += LINE_BYTES;
      at += 4;
    } while (at < codeEnd);
    const leastFront = i32x4.min_s(i32x4.min_s(a, b), i32x4.min_s(c, d));
    const leastBack = i32x4.min_s(i32x4.min_s(e, f), i32x4.min_s(g, h));
    if (!v128.any_true(i32x4.lt_s(i32x4.min_s(leastFront, leastBack), i32x4.splat(scoreLimit)))) continue;
    v128.store(scores, a);
    v128.store(scores, b, 16);
    v128.store(scores, c, 32);
    v128.store(scores, d, 48);
    v128.store(scores, e, 64);
    v128.store(scores, f, 80);
    v128.store(scores, g, 96);
    v128.store(scores, h, 112);
    if (wanted === ALL) collect(panel * PANEL_SLOTS);
    else compare(panel * PANEL_SLOTS);
  }
}

/** A bit for each slot of the panel whose score is below the limit. */
function shortlist(): i32 {
  const limit = i32x4.splat(scoreLimit);
  let bits = 0;
  for (let lane = 0; lane < PANEL_SLOTS; lane += 16) {
    const at = scores + (lane << 2);
    const front = i16x8.narrow_i32x4_s(i32x4.lt_s(v128.load(at), limit), i32x4.lt_s(v128.load(at, 16), limit));
    const back = i16x8.narrow_i32x4_s(i32x4.lt_s(v128.load(at, 32), limit), i32x4.lt_s(v128.load(at, 48), limit));
    bits |= i8x16.bitmask(i8x16.narrow_i16x8_s(front, back)) << lane;
  }
  return bits;
}

function collect(firstSlot: i32): void {
  let count = found;
  for (let bits = shortlist(); bits !== 0; bits &= bits - 1) {
    const row = rowAt(firstSlot + ctz(bits));
    const isInside = load<i32>(scores + (ctz(bits) << 2)) < sureScore || distance(query, valuesOf(row)) < worst;
    if (isInside && row !== skipped) store<i32>(foundRows + (count++ << 2), row);
  }
  found = count;
}

function compare(firstSlot: i32): void {
  for (let bits = shortlist(); bits !== 0; bits &= bits - 1) {
    if (load<i32>(scores + (ctz(bits) << 2)) >= scoreLimit) continue;
    const slot = firstSlot + ctz(bits);
    const row = rowAt(slot);
    const squared = distance(query, valuesOf(row));
    if (row !== skipped && precedes(squared, rankAt(slot), worst, worstRank)) insert(row, rankAt(slot), squared);
  }
}

function insert(row: i32, rank: i32, squared: f64): void {
  if (found < wanted) found++;
  const rows = foundRows;
  const ranks = foundRanks;
  const distances = foundDistances;
  const last = found - 1;
  let place = last;
  for (; place > 0; place--) {
    const before = load<f64>(distances + ((place - 1) << 3));
    const rankBefore = load<i32>(ranks + ((place - 1) << 2));
    if (!precedes(squared, rank, before, rankBefore)) break;
    store<f64>(distances + (place << 3), before);
    store<i32>(ranks + (place << 2), rankBefore);
    store<i32>(rows + (place << 2), load<i32>(rows + ((place - 1) << 2)));
  }
  store<f64>(distances + (place << 3), squared);
  store<i32>(ranks + (place << 2), rank);
  store<i32>(rows + (place << 2), row);
  if (found === wanted) tighten(load<f64>(distances + (last << 3)), load<i32>(ranks + (last << 2)));
}
