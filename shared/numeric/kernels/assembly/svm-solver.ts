// The dual problem of one pair of classes, by decomposition. Alphas are kept times y / C, so each lies between 0
// and its row's bound, y times the number of its copies. The gradient, y - C * (K alphas), is LIBSVM's -y grad f.
// As there, I_up holds the rows whose alpha can rise, and I_low those whose alpha can fall.

import { doubleAt, intAt, setDouble, setInt, setSingle } from './arrays';
import { subtractRows } from './svm-gradient';
import { rowCount } from './svm-rows';
import { ALPHAS, CAPACITY, loadMembers, MEMBERS, optimiseMembers } from './svm-smo';

/** A little under the promised 0.001, which leaves room for rounding in the gradient. */
const TOLERANCE = 0.00097;
/** A round narrows its members' gap to this part of the whole problem's. */
const NARROWING = 0.1;
/** A working set is up to this many members of the last one, and each bucket's best row of I_up and of I_low. */
const KEPT: usize = 320;
const BUCKETS: usize = 64;
const ROUND_STEP_LIMIT = 100_000;

const CHANGED_ROWS = memory.data(CAPACITY * 4, 16);
const CHANGES = memory.data(CAPACITY * 8, 16);
const WINNERS = memory.data(16, 16);
const CONSTANTS = memory.data<f64>([-Infinity, 0]);

export let bounds: usize = 0;
/** The gradient of each row of I_up, and minus that of each row of I_low, both relative to a centre. */
let upScores: usize = 0;
let lowScores: usize = 0;
let memberCount: usize = 0;
/** The largest gradient in I_up, and the smallest in I_low. */
let top: f64 = 0;
let bottom: f64 = 0;
let free = 0;
let bounded = 0;

/** `scores` has room for two singles a row. */
export function useBounds(address: usize, scores: usize): void {
  bounds = address;
  upScores = scores;
  lowScores = scores + rowCount * 4;
}

function isFree(alphas: usize, row: usize): bool {
  const alpha = doubleAt(alphas, row);
  return (alpha !== 0) & (alpha !== doubleAt(bounds, row));
}

/** Sets the scores, `top` and `bottom`. */
function scoreRows(alphas: usize, gradient: usize, middle: f64): void {
  store<f64>(CONSTANTS, middle, 8);
  const zero = f64x2.splat(0);
  const hidden = v128.load64_splat(CONSTANTS);
  const centre = v128.load64_splat(CONSTANTS, 8);
  const ownBounds = bounds;
  const ups = upScores;
  const lows = lowScores;
  let highest = hidden;
  let lowest = hidden;
  for (let at: usize = 0, end = rowCount * 4; at < end; at += 8) {
    const alpha = v128.load(alphas + at * 2);
    const bound = v128.load(ownBounds + at * 2);
    const value = f64x2.sub(v128.load(gradient + at * 2), centre);
    const up = v128.bitselect(value, hidden, f64x2.lt(alpha, f64x2.pmax(bound, zero)));
    const low = v128.bitselect(f64x2.sub(zero, value), hidden, f64x2.gt(alpha, f64x2.pmin(bound, zero)));
    highest = f64x2.pmax(highest, up);
    lowest = f64x2.pmax(lowest, low);
    v128.store64_lane(ups + at, f32x4.demote_f64x2_zero(up), 0);
    v128.store64_lane(lows + at, f32x4.demote_f64x2_zero(low), 0);
  }
  top = middle + max(f64x2.extract_lane(highest, 0), f64x2.extract_lane(highest, 1));
  bottom = middle - max(f64x2.extract_lane(lowest, 0), f64x2.extract_lane(lowest, 1));
}

function admit(row: usize): void {
  setInt(MEMBERS, memberCount++, <i32>row);
  setSingle(upScores, row, -Infinity);
  setSingle(lowScores, row, -Infinity);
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
function admitUnsettled(alphas: usize, changed: usize): void {
  let count: usize = 0;
  for (let index: usize = 0; index < changed; index++) {
    const row = intAt(CHANGED_ROWS, index);
    setInt(CHANGED_ROWS, count, row);
    count += <usize>isFree(alphas, row);
  }
  for (let index = count > KEPT ? count - KEPT : 0; index < count; index++) admit(intAt(CHANGED_ROWS, index));
}

/** Copies the members' alphas back, and lists those that changed. Returns their number. */
function storeMembers(alphas: usize, cost: f64): usize {
  let count: usize = 0;
  for (let index: usize = 0; index < memberCount; index++) {
    const row = intAt(MEMBERS, index);
    const change = doubleAt(ALPHAS, index) - doubleAt(alphas, row);
    setDouble(alphas, row, doubleAt(ALPHAS, index));
    setInt(CHANGED_ROWS, count, row);
    setDouble(CHANGES, count, change * cost);
    count += <usize>(change !== 0);
  }
  return count;
}

/** LIBSVM's -rho: the mean gradient of the free rows, or without any the middle of the range that the others allow. */
function findBias(alphas: usize, gradient: usize): f64 {
  let sum: f64 = 0;
  let freeRows = 0;
  let supports = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const isFreeRow = <i32>isFree(alphas, row);
    sum += doubleAt(gradient, row) * isFreeRow;
    freeRows += isFreeRow;
    supports += <i32>(doubleAt(alphas, row) !== 0);
  }
  free = freeRows;
  bounded = supports - freeRows;
  return free > 0 ? sum / free : (top + bottom) / 2;
}

/**
 * Improves feasible alphas, and the gradient that follows them. Returns the bias, or NaN if `stepLimit` steps did not do.
 * `singleLimit` is passed on to `subtractRows`.
 */
export function solve(alphas: usize, cost: f64, singleLimit: f64, stepLimit: f64): f64 {
  const gradient = alphas + rowCount * 8;
  let changed: usize = 0;
  for (let row: usize = 0; row < rowCount && changed < KEPT; row++) {
    setInt(CHANGED_ROWS, changed, <i32>row);
    changed += <usize>isFree(alphas, row);
  }
  let centre: f64 = 0;
  // A round counts as a hundred steps, so that rounds without a step end too.
  for (let steps: f64 = 0; steps < stepLimit; steps += 100) {
    const scoredAt = centre;
    scoreRows(alphas, gradient, scoredAt);
    const gap = top - bottom;
    if (gap < TOLERANCE) return findBias(alphas, gradient);
    centre = (top + bottom) / 2;
    // That far from their centre, single-precision scores cannot tell the rows apart.
    if (abs(centre - scoredAt) > 1e4 * gap) continue;

    memberCount = 0;
    admitUnsettled(alphas, changed);
    admitBest(upScores, <f32>(bottom - scoredAt));
    admitBest(lowScores, <f32>(scoredAt - top));
    loadMembers(memberCount, alphas, bounds, gradient, centre);
    steps += optimiseMembers(cost, <f32>max(gap * NARROWING, TOLERANCE * 0.95), ROUND_STEP_LIMIT);
    changed = storeMembers(alphas, cost);
    subtractRows(gradient, CHANGED_ROWS, CHANGES, changed, singleLimit);
  }
  return NaN;
}

/** The support vectors of the last solution that are short of their bound. */
export function freeCount(): i32 {
  return free;
}

export function boundedCount(): i32 {
  return bounded;
}
