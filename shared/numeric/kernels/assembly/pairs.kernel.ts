// Scores a tile of queries against a strip of 16 members, and lists the pairs that may matter to either row.
// It decides nothing: see neighbours/pair-tiles.ts.

import { intAt } from './arrays';
import { laneBits } from './codes';
import { outerCodeRadius, pairs } from './neighbour-codes';
import { scoreHalfForCouple, TERM_BYTES, writeTerms } from './neighbour-scores';
import { fillLane, LINE_BYTES } from './neighbour-tree';
import { codeDistance, codeOffset, recordBytes, SKETCH, SKETCH_NORM, sketchPairs } from './pair-records';

export { attachRows, encodeRows, extentOf, fitCentre, fitScale } from './neighbour-codes';
export { multiply, scaleRows, setRecordShape, writeRecords } from './pair-records';

const STRIP = 16;
/** How much dearer a product is in a lone pair than in a strip. */
const LONE_PAIR_COST = 3;
const scores = memory.data(2 * LINE_BYTES, 16);

/** The records of the queries and then of the members, each with the limit below which a code distance matters. */
let records: usize = 0;
let limits: usize = 0;
let codeTerms: usize = 0;
let sketchTerms: usize = 0;
let strip: usize = 0;
/** For each listed pair: its query, its member and their code distance. */
let listed: usize = 0;
let listEnd: usize = 0;
let codeTermCount = 0;
let unsettledPairs = 0;

export function attachTiles(
  recordsAt: usize,
  limitsAt: usize,
  codeTermsAt: usize,
  sketchTermsAt: usize,
  stripAt: usize,
  listedAt: usize,
): void {
  records = recordsAt;
  limits = limitsAt;
  codeTerms = codeTermsAt;
  sketchTerms = sketchTermsAt;
  strip = stripAt;
  listed = listedAt;
}

/** The limit of a row whose last neighbour is this far away (squared). */
export function limitFor(squared: f64): i32 {
  const limit = outerCodeRadius(squared) + 2;
  return limit < i32.MAX_VALUE ? <i32>limit : i32.MAX_VALUE;
}

function recordOf(index: i32): usize {
  return records + index * recordBytes;
}

export function takeQueries(count: i32): void {
  codeTermCount = 0;
  for (let query = 0; query < count; query += 2) {
    const record = recordOf(query);
    const other = recordOf(min(query + 1, count - 1));
    const terms = codeTerms + (query >> 1) * (pairs + 1) * TERM_BYTES;
    writeTerms(terms, record + codeOffset, other + codeOffset, pairs);
    writeTerms(
      sketchTerms + (query >> 1) * (sketchPairs + 1) * TERM_BYTES,
      record + SKETCH,
      other + SKETCH,
      sketchPairs,
    );
    codeTermCount += <i32>(load<usize>(terms) - terms) / TERM_BYTES;
  }
}

/** Pairs each of `count` members from `first` on with the earlier of the queries. Returns how many pairs it lists. */
export function scanStrip(queries: i32, first: i32, count: i32, bySketch: bool): i32 {
  const width = bySketch ? sketchPairs : pairs;
  const norm = bySketch ? SKETCH_NORM : 0;
  for (let lane = 0; lane < count; lane++) {
    const record = recordOf(first + lane);
    fillLane(strip + (lane << 2), load<i32>(record + norm), record + (bySketch ? SKETCH : codeOffset), width);
  }
  listEnd = listed;
  unsettledPairs = 0;
  let terms = bySketch ? sketchTerms : codeTerms;
  const end = min(queries, first + count);
  for (let couple = 0; couple < end; couple += 2, terms += (width + 1) * TERM_BYTES) {
    inline.always(scoreHalfForCouple(strip, terms, scores, scores + LINE_BYTES));
    for (let query = couple; query < min(couple + 2, end); query++) {
      const line = scores + (query - couple) * LINE_BYTES;
      const lanes = inline.always(nearLanes(line, load<i32>(recordOf(query) + norm), query, first));
      if (lanes !== 0) list(query, first, lanes & ((1 << count) - 1) & (-1 << max(0, query + 1 - first)));
    }
  }
  return <i32>(listEnd - listed) / 12;
}

/** Whether the last strip, which was scanned by its sketches, would have cost more by its codes. */
export function sketchesPaid(queries: i32): bool {
  const bySketch = <f64>queries * sketchPairs * STRIP + <f64>unsettledPairs * pairs * LONE_PAIR_COST;
  return bySketch < <f64>codeTermCount * 2 * STRIP;
}

function fourNear(line: usize, memberLimits: usize, norm: v128, limit: v128): v128 {
  return i32x4.lt_s(i32x4.add(v128.load(line), norm), i32x4.max_s(v128.load(memberLimits), limit));
}

function nearLanes(line: usize, queryNorm: i32, query: i32, first: i32): i32 {
  const norm = i32x4.splat(queryNorm);
  const limit = i32x4.splat(intAt(limits, query));
  const at = limits + (first << 2);
  const a = inline.always(fourNear(line, at, norm, limit));
  const b = inline.always(fourNear(line + 16, at + 16, norm, limit));
  const c = inline.always(fourNear(line + 32, at + 32, norm, limit));
  const d = inline.always(fourNear(line + 48, at + 48, norm, limit));
  return inline.always(laneBits(a, b, c, d));
}

function list(query: i32, first: i32, lanes: i32): void {
  unsettledPairs += popcnt(lanes);
  for (; lanes !== 0; lanes &= lanes - 1) {
    const member = first + ctz(lanes);
    const squared = inline.always(codeDistance(recordOf(query), recordOf(member)));
    if (squared >= max(intAt(limits, query), intAt(limits, member))) continue;
    store<i32>(listEnd, query);
    store<i32>(listEnd, member, 4);
    store<i32>(listEnd, squared, 8);
    listEnd += 12;
  }
}
