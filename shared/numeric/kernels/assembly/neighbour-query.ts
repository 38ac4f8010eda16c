// One search: what it has found, and how near a member must be to matter. Codes rule members out; doubles rank them.

import { laneBits } from './codes';
import {
  distance,
  distanceAbove,
  innerCodeRadius,
  measure,
  NO_CODE,
  normOf,
  outerCodeRadius,
  valuesOf,
} from './neighbour-codes';
import {
  clearShortlist,
  keepScoresBelow,
  limitAdmitting,
  shortlist,
  shortlisted,
  sortShortlist,
} from './neighbour-shortlist';
import { PANEL_SLOTS, rankAt, rowAt, SCORES_BYTES } from './neighbour-tree';

/** As the number of rows wanted: every row within the radius, unsorted. */
const ALL = 0;
/** From this many neighbours on, it pays to shortlist members before measuring any. */
const SHORTLIST_FROM = 3;
const WANTED_PER_PILE = 10;

// Threads may share the memory, so even these few bytes are not static.
export let panelScores: usize = 0;
let leastScores: usize = 0;
let fourDistances: usize = 0;
let fourRows: usize = 0;
let foundRows: usize = 0;
let foundRanks: usize = 0;
let foundDistances: usize = 0;
let sortedSlots: usize = 0;
let found = 0;

export let query: usize = 0;
let queryNorm = 0;
let skipped = 0;
let wanted = 0;
/** A member must come before this distance and rank. */
let worst: f64 = 0;
let worstRank = 0;
/** Only a score below `scoreLimit` can be near enough, and one below `sureScore` is. */
export let scoreLimit = 0;
let sureScore = 0;

/** Takes 304 bytes. */
export function attachScratch(at: usize): void {
  panelScores = at;
  leastScores = panelScores + SCORES_BYTES;
  fourDistances = leastScores + SCORES_BYTES;
  fourRows = fourDistances + 32;
}

export function attachResults(rowsAt: usize, ranksAt: usize, distancesAt: usize, sortedSlotsAt: usize): void {
  foundRows = rowsAt;
  foundRanks = ranksAt;
  foundDistances = distancesAt;
  sortedSlots = sortedSlotsAt;
}

/** Writes the distances from `row` to the `count` rows that stand in the list of results. */
export function measureFrom(row: i32, count: i32): void {
  measure(valuesOf(row), foundRows, count, foundDistances);
}

export function beginNearest(row: i32, k: i32, skip: i32, limit: f64): void {
  query = valuesOf(row);
  queryNorm = normOf(row);
  wanted = k;
  skipped = skip;
  found = 0;
  tighten(limit, i32.MAX_VALUE);
}

export function beginWithin(row: i32, radius: f64): void {
  beginNearest(row, ALL, row, radius);
  // No rank comes before this one, so the radius itself is outside.
  worstRank = -1;
  const sure = Math.min(innerCodeRadius(radius) - queryNorm - 1, i32.MAX_VALUE);
  sureScore = queryNorm === NO_CODE ? i32.MIN_VALUE : <i32>sure;
}

/** Takes what is near enough from the panel that has these scores. */
export function examine(firstSlot: i32, scores: usize): void {
  const lanes = inline.always(nearLanes(scores));
  if (wanted === ALL) collect(firstSlot, lanes, scores);
  else if (wanted < SHORTLIST_FROM || queryNorm === NO_CODE) offerNow(firstSlot, lanes, scores);
  else offerLater(firstSlot, lanes, scores);
}

/** Opens a search with a run of panels that have all been scored, and so bounds the nearest well from the start. */
export function examineOpening(first: i32, end: i32, scores: usize): void {
  if (wanted !== ALL && queryNorm !== NO_CODE && end - first > 1) narrowInAdvance(scores, end - first);
  for (let panel = first; panel < end; panel++, scores += SCORES_BYTES) {
    if (inline.always(nearLanes(scores)) !== 0) examine(panel * PANEL_SLOTS, scores);
  }
}

/** Deals the panels into piles. The least score in each lane of each pile is a different member's, and most are good. */
function narrowInAdvance(scores: usize, panels: i32): void {
  const piles = min(panels, 1 + wanted / WANTED_PER_PILE);
  const end = scores + panels * SCORES_BYTES;
  for (let pile = 0; pile < piles; pile++) {
    for (let lane = 0; lane < SCORES_BYTES; lane += 32) {
      let front = i32x4.splat(i32.MAX_VALUE);
      let back = front;
      for (let at = scores + pile * SCORES_BYTES + lane; at < end; at += piles * SCORES_BYTES) {
        front = i32x4.min_s(front, v128.load(at));
        back = i32x4.min_s(back, v128.load(at, 16));
      }
      v128.store(leastScores + lane, front);
      v128.store(leastScores + lane, back, 16);
    }
    shortlist(0, nearLanes(leastScores), leastScores);
  }
  narrow();
  clearShortlist();
}

/** The number of rows found. */
export function finish(): i32 {
  if (shortlisted > 0) {
    narrow();
    settle();
  }
  return found;
}

export function precedes(squared: f64, rank: i32, otherSquared: f64, otherRank: i32): bool {
  return squared < otherSquared || (squared === otherSquared && rank < otherRank);
}

export function matters(squared: f64, rank: i32): bool {
  return precedes(squared, rank, worst, worstRank);
}

function tighten(squared: f64, rank: i32): void {
  worst = squared;
  worstRank = rank;
  const limit = outerCodeRadius(squared) - queryNorm + 2;
  scoreLimit = queryNorm !== NO_CODE && limit < i32.MAX_VALUE ? <i32>limit : i32.MAX_VALUE;
}

/** A bit for each slot of the panel whose score is below the limit. */
function nearLanes(scores: usize): i32 {
  const limit = i32x4.splat(scoreLimit);
  return inline.always(sixteenBelow(scores, limit)) | (inline.always(sixteenBelow(scores + 64, limit)) << 16);
}

function sixteenBelow(at: usize, limit: v128): i32 {
  const a = i32x4.lt_s(v128.load(at), limit);
  const b = i32x4.lt_s(v128.load(at, 16), limit);
  const c = i32x4.lt_s(v128.load(at, 32), limit);
  const d = i32x4.lt_s(v128.load(at, 48), limit);
  return inline.always(laneBits(a, b, c, d));
}

function collect(firstSlot: i32, lanes: i32, scores: usize): void {
  let count = found;
  for (; lanes !== 0; lanes &= lanes - 1) {
    const row = rowAt(firstSlot + ctz(lanes));
    const isInside = load<i32>(scores + (ctz(lanes) << 2)) < sureScore || distance(query, valuesOf(row)) < worst;
    if (isInside && row !== skipped) store<i32>(foundRows + (count++ << 2), row);
  }
  found = count;
}

function offerNow(firstSlot: i32, lanes: i32, scores: usize): void {
  for (; lanes !== 0; lanes &= lanes - 1) {
    const slot = firstSlot + ctz(lanes);
    if (load<i32>(scores + (ctz(lanes) << 2)) < scoreLimit) offer(slot, distance(query, valuesOf(rowAt(slot))));
  }
}

function offerLater(firstSlot: i32, lanes: i32, scores: usize): void {
  shortlist(firstSlot, lanes, scores);
  if (shortlisted < (worst === Infinity ? wanted + 1 : 2 * wanted + 8)) return;
  narrow();
  // Ties keep the list long, and only true distances and ranks can break them.
  if (shortlisted > wanted + (wanted >> 1) + 6) settle();
}

/** Bounds the last neighbour's distance by the best scores. One of those may belong to the skipped row. */
function narrow(): void {
  if (shortlisted <= wanted) return;
  const bound = distanceAbove(<f64>limitAdmitting(wanted + 1) + queryNorm);
  if (bound < worst) tighten(bound, i32.MAX_VALUE);
  keepScoresBelow(scoreLimit);
}

/** Measures the shortlist, best first so that each row finds its position among the results at once. */
function settle(): void {
  sortShortlist(sortedSlots);
  for (let first = 0; first < shortlisted; first += 4) {
    const count = min(4, shortlisted - first);
    const slotsAt = sortedSlots + (first << 2);
    for (let index = 0; index < count; index++)
      store<i32>(fourRows + (index << 2), rowAt(load<i32>(slotsAt + (index << 2))));
    measure(query, fourRows, count, fourDistances);
    for (let index = 0; index < count; index++)
      offer(load<i32>(slotsAt + (index << 2)), load<f64>(fourDistances + (index << 3)));
  }
  clearShortlist();
}

function offer(slot: i32, squared: f64): void {
  const row = rowAt(slot);
  const rank = rankAt(slot);
  if (row === skipped || !matters(squared, rank)) return;
  if (found < wanted) found++;
  const rows = foundRows;
  const ranks = foundRanks;
  const distances = foundDistances;
  const last = found - 1;
  let index = last;
  for (; index > 0; index--) {
    const before = load<f64>(distances + ((index - 1) << 3));
    const rankBefore = load<i32>(ranks + ((index - 1) << 2));
    if (!precedes(squared, rank, before, rankBefore)) break;
    store<f64>(distances + (index << 3), before);
    store<i32>(ranks + (index << 2), rankBefore);
    store<i32>(rows + (index << 2), load<i32>(rows + ((index - 1) << 2)));
  }
  store<f64>(distances + (index << 3), squared);
  store<i32>(ranks + (index << 2), rank);
  store<i32>(rows + (index << 2), row);
  if (found === wanted) tighten(load<f64>(distances + (last << 3)), load<i32>(ranks + (last << 2)));
}
