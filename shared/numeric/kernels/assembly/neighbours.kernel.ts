// Exact searches among the members of the tree: boxes rule out nodes, and the panels that remain are scored whole.

import { columns } from './neighbour-codes';
import {
  beginNearest,
  beginWithin,
  examine,
  examineOpening,
  finish,
  matters,
  panelScores,
  precedes,
  query,
  scoreLimit,
} from './neighbour-query';
import { listTerms, scorePanel, tableRow, termsAt } from './neighbour-scores';
import { leafPanels, nodeAt, PANEL_SLOTS, panelAt, panelCount, SCORES_BYTES, treePanels } from './neighbour-tree';

export { attachRows, encode, encodeRows, extentOf, fitCentre, fitScale } from './neighbour-codes';
export { attachResults, attachScratch, measureFrom } from './neighbour-query';
export { attachScores, listTerms, scoreBatch } from './neighbour-scores';
export { attachShortlist } from './neighbour-shortlist';
export { add, adopt, attachTree, plant, remove, rowAt } from './neighbour-tree';

let scannedPanels = 0;

/** Lists the `k` nearest members no further than `limit`, nearest first, and returns their number. */
export function nearest(row: i32, k: i32, skip: i32, limit: f64): i32 {
  beginNearest(row, k, skip, limit);
  return search(row);
}

/** Lists the other members nearer than `radius`, and returns their number. */
export function within(row: i32, radius: f64): i32 {
  beginWithin(row, radius);
  return search(row);
}

/** `nearest` without the row itself and with no limit, for the row at an index in the batch that was scored last. */
export function nearestInBatch(index: i32, row: i32, k: i32): i32 {
  beginNearest(row, k, row, Infinity);
  examineOpening(0, panelCount(), tableRow(index));
  return finish();
}

/** The share of the panels that the last search of the tree had to score. */
export function scannedShare(): f64 {
  return <f64>scannedPanels / max(1, panelCount());
}

function search(row: i32): i32 {
  listTerms(0, row, row);
  scannedPanels = 0;
  descend(0, treePanels);
  scan(treePanels, panelCount());
  return finish();
}

function descend(first: i32, end: i32): void {
  if (end - first <= leafPanels) {
    if (scannedPanels === 0 && end - first > 1) open(first, end);
    else scan(first, end);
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

/** Scores the first leaf whole before examining any of it. */
function open(first: i32, end: i32): void {
  const table = tableRow(0);
  const terms = termsAt(0);
  scannedPanels = end - first;
  for (let panel = first; panel < end; panel++) {
    inline.always(scorePanel(panelAt(panel), terms, table + (panel - first) * SCORES_BYTES));
  }
  examineOpening(first, end, table);
}

function scan(first: i32, end: i32): void {
  const terms = termsAt(0);
  const scores = panelScores;
  scannedPanels += end - first;
  for (let panel = first; panel < end; panel++) {
    const least = inline.always(scorePanel(panelAt(panel), terms, scores));
    if (v128.any_true(i32x4.lt_s(least, i32x4.splat(scoreLimit)))) examine(panel * PANEL_SLOTS, scores);
  }
}
