// The dual problem of one pair of classes, by decomposition. A row's variable is its share, y * alpha / C, which lies
// between 0 and its limit, y times the number of its copies. Its gradient is y - C * (K shares).

import { doubleAt, intAt, setDouble, setInt, setSingle } from './arrays';
import { rowCount } from './svm-distances';
import { subtractRows } from './svm-gradient';
import { CAPACITY, loadMembers, MEMBERS, optimiseMembers, SHARES } from './svm-smo';

/** A little under the promised 0.001, which leaves room for rounding in the gradient. */
const TOLERANCE = 0.00097;
/** A round narrows its members' gap to this part of the whole problem's. */
const NARROWING = 0.1;
/** A working set is up to this many members of the last one, and a riser and a faller from each bucket. */
const KEPT: usize = 320;
const BUCKETS: usize = 64;
const ROUND_STEP_LIMIT = 100_000;

const CHANGED_ROWS = memory.data(CAPACITY * 4, 16);
const CHANGES = memory.data(CAPACITY * 8, 16);
const WINNERS = memory.data(16, 16);
const CONSTANTS = memory.data<f64>([-Infinity, 0]);

let limits: usize = 0;
/** The gradient of each row that can rise, and minus the gradient of each that can fall, both relative to a centre. */
let riseScores: usize = 0;
let fallScores: usize = 0;
let memberCount: usize = 0;
/** The largest gradient of a row that can rise, and the smallest of one that can fall. */
let top: f64 = 0;
let bottom: f64 = 0;
let free = 0;
let bounded = 0;

/** `scores` has room for two singles a row. */
export function useLimits(address: usize, scores: usize): void {
  limits = address;
  riseScores = scores;
  fallScores = scores + rowCount * 4;
}

function isFree(shares: usize, row: usize): bool {
  const share = doubleAt(shares, row);
  return (share !== 0) & (share !== doubleAt(limits, row));
}

/** Sets the scores, `top` and `bottom`. */
function scoreRows(shares: usize, gradient: usize, middle: f64): void {
  store<f64>(CONSTANTS, middle, 8);
  const zero = f64x2.splat(0);
  const hidden = v128.load64_splat(CONSTANTS);
  const centre = v128.load64_splat(CONSTANTS, 8);
  const ownLimits = limits;
  const rises = riseScores;
  const falls = fallScores;
  let highest = hidden;
  let lowest = hidden;
  for (let at: usize = 0, end = rowCount * 4; at < end; at += 8) {
    const share = v128.load(shares + at * 2);
    const limit = v128.load(ownLimits + at * 2);
    const value = f64x2.sub(v128.load(gradient + at * 2), centre);
    const rise = v128.bitselect(value, hidden, f64x2.lt(share, f64x2.pmax(limit, zero)));
    const fall = v128.bitselect(f64x2.sub(zero, value), hidden, f64x2.gt(share, f64x2.pmin(limit, zero)));
    highest = f64x2.pmax(highest, rise);
    lowest = f64x2.pmax(lowest, fall);
    v128.store64_lane(rises + at, f32x4.demote_f64x2_zero(rise), 0);
    v128.store64_lane(falls + at, f32x4.demote_f64x2_zero(fall), 0);
  }
  top = middle + max(f64x2.extract_lane(highest, 0), f64x2.extract_lane(highest, 1));
  bottom = middle - max(f64x2.extract_lane(lowest, 0), f64x2.extract_lane(lowest, 1));
}

function admit(row: usize): void {
  setInt(MEMBERS, memberCount++, <i32>row);
  setSingle(riseScores, row, -Infinity);
  setSingle(fallScores, row, -Infinity);
}

/** Deals the rows into buckets and admits the best of each: nearly the best overall, with no sorting. */
function admitBest(scores: usize, least: f32): void {
  const end = rowCount;
  const buckets = min(BUCKETS, end);
  const stride = i32x4.splat(<i32>buckets);
  for (let first: usize = 0; first < buckets; first += 4) {
    let rows = i32x4.add(i32x4.splat(<i32>first), i32x4(0, 1, 2, 3));
    let bestRows = i32x4.splat(-1);
    let best = f32x4.splat(least);
    for (let row = first; row < end; row += buckets) {
      const score = v128.load(scores + row * 4);
      bestRows = i32x4.max_s(bestRows, v128.or(rows, f32x4.le(score, best)));
      best = f32x4.pmax(best, score);
      rows = i32x4.add(rows, stride);
    }
    v128.store(WINNERS, bestRows);
    for (let lane = 0; lane < 4; lane++) if (intAt(WINNERS, lane) >= 0) admit(intAt(WINNERS, lane));
  }
}

/** Admits the last of the changed rows that are free: those that the coming changes will unsettle again. */
function admitUnsettled(shares: usize, changed: usize): void {
  let count: usize = 0;
  for (let place: usize = 0; place < changed; place++) {
    const row = intAt(CHANGED_ROWS, place);
    setInt(CHANGED_ROWS, count, row);
    count += <usize>isFree(shares, row);
  }
  for (let place = count > KEPT ? count - KEPT : 0; place < count; place++) admit(intAt(CHANGED_ROWS, place));
}

/** Copies the members' shares back, and lists those that changed. Returns their number. */
function storeMembers(shares: usize, cost: f64): usize {
  let count: usize = 0;
  for (let place: usize = 0; place < memberCount; place++) {
    const row = intAt(MEMBERS, place);
    const change = doubleAt(SHARES, place) - doubleAt(shares, row);
    setDouble(shares, row, doubleAt(SHARES, place));
    setInt(CHANGED_ROWS, count, row);
    setDouble(CHANGES, count, change * cost);
    count += <usize>(change !== 0);
  }
  return count;
}

/** LIBSVM's -rho: the mean gradient of the free rows, or without any the middle of the range that the others allow. */
function findBias(shares: usize, gradient: usize): f64 {
  let sum: f64 = 0;
  let freeRows = 0;
  let supports = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const isFreeRow = <i32>isFree(shares, row);
    sum += doubleAt(gradient, row) * isFreeRow;
    freeRows += isFreeRow;
    supports += <i32>(doubleAt(shares, row) !== 0);
  }
  free = freeRows;
  bounded = supports - freeRows;
  return free > 0 ? sum / free : (top + bottom) / 2;
}

/**
 * Improves feasible shares and their gradient in place. Returns the bias, or NaN if `stepLimit` steps did not do.
 * `small` is passed on to `subtractRows`.
 */
export function solve(shares: usize, gradient: usize, cost: f64, small: f64, stepLimit: f64): f64 {
  let changed: usize = 0;
  for (let row: usize = 0; row < rowCount && changed < KEPT; row++) {
    setInt(CHANGED_ROWS, changed, <i32>row);
    changed += <usize>isFree(shares, row);
  }
  let centre: f64 = 0;
  // A round counts as a hundred steps, so that rounds without a step end too.
  for (let steps: f64 = 0; steps < stepLimit; steps += 100) {
    const scoredAt = centre;
    scoreRows(shares, gradient, scoredAt);
    const gap = top - bottom;
    if (gap < TOLERANCE) return findBias(shares, gradient);
    centre = (top + bottom) / 2;
    // That far from their centre, single-precision scores cannot tell the rows apart.
    if (abs(centre - scoredAt) > 1e4 * gap) continue;

    memberCount = 0;
    admitUnsettled(shares, changed);
    admitBest(riseScores, <f32>(bottom - scoredAt));
    admitBest(fallScores, <f32>(scoredAt - top));
    loadMembers(memberCount, shares, limits, gradient, centre);
    steps += optimiseMembers(cost, <f32>max(gap * NARROWING, TOLERANCE * 0.95), ROUND_STEP_LIMIT);
    changed = storeMembers(shares, cost);
    subtractRows(gradient, CHANGED_ROWS, CHANGES, changed, small);
  }
  return NaN;
}

/** The support vectors of the last solution that are short of their limit. */
export function freeCount(): i32 {
  return free;
}

export function boundedCount(): i32 {
  return bounded;
}
