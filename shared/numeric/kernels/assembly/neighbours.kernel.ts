// Exact searches among the members of the tree: boxes rule out nodes, and the panels that remain are scored whole.

import { columns, pairs } from './neighbour-codes';
import {
  beginNearest,
  beginWithin,
  examine,
  finish,
  matters,
  precedes,
  query,
  queryCode,
  scoreLimit,
  scores,
} from './neighbour-query';
import { LINE_BYTES, leafPanels, nodeAt, PANEL_SLOTS, panelAt, slots, treePanels } from './neighbour-tree';

export { attachRows, encode } from './neighbour-codes';
export { attachResults, measureFrom } from './neighbour-query';
export { attachShortlist } from './neighbour-shortlist';
export { add, attachTree, plant, remove, rowAt } from './neighbour-tree';

/** Lists the `k` nearest members no further than `limit`, nearest first, and returns their number. */
export function nearest(row: i32, k: i32, skip: i32, limit: f64): i32 {
  beginNearest(row, k, skip, limit);
  return search();
}

/** Lists the other members nearer than `radius`, and returns their number. */
export function within(row: i32, radius: f64): i32 {
  beginWithin(row, radius);
  return search();
}

function search(): i32 {
  descend(0, treePanels);
  scan(treePanels, (slots + PANEL_SLOTS - 1) / PANEL_SLOTS);
  return finish();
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
    if (matters(left, leftRank)) descend(first, middle);
    if (matters(right, rightRank)) descend(middle, end);
  } else {
    if (matters(right, rightRank)) descend(middle, end);
    if (matters(left, leftRank)) descend(first, middle);
  }
}

/** Summed in the order of `distance`. Rounding is monotonic, so no row in a box comes out nearer than the box. */
function boxDistances(node: usize): v128 {
  let sums = f64x2.splat(0);
  for (let at = query, end = query + (columns << 3); at < end; at += 8, node += 32) {
    const value = v128.load64_splat(at);
    const gaps = f64x2.sub(f64x2.pmin(f64x2.pmax(v128.load(node, 16), value), v128.load(node, 32)), value);
    sums = f64x2.add(sums, f64x2.mul(gaps, gaps));
  }
  return sums;
}

/** Scores 32 slots at a time, in eight registers. */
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
    examine(panel * PANEL_SLOTS);
  }
}
