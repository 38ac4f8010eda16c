// The dual problem of one pair of classes, by decomposition. A row's variable is its share, y * alpha / C, which lies
// between 0 and its limit, y times the number of its copies. Its gradient is y - C * (K shares).

import { doubleAt, intAt, setDouble, setInt, setSingle, singleAt } from './svm-arrays';
import { subtractRows } from './svm-gradient';
import { rowCount } from './svm-rows';
import { CAPACITY, loadMembers, MEMBERS, optimiseMembers, SHARES } from './svm-smo';

const TOLERANCE = 0.001;
const BUCKETS: usize = 32;
const KEEP: usize = 512;
const FRACTION = 0.1;
const LAST = 0.9;
const SLACK = 0.0;

const CHANGED_ROWS = memory.data(CAPACITY * 4, 16);
const CHANGES = memory.data(CAPACITY * 8, 16);

let limits: usize = 0;
/** How far each row's gradient lies above the lowest of those that can fall, if the row can rise; and the converse. */
let riseScores: usize = 0;
let fallScores: usize = 0;
let memberCount: usize = 0;
/** The largest gradient of a row that can rise, and the smallest of one that can fall. */
let top: f64 = 0;
let bottom: f64 = 0;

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

function scoreRows(shares: usize, gradient: usize): void {
  const zero = f64x2.splat(0);
  const hidden = f64x2.splat(-Infinity);
  const centre = f64x2.splat((top + bottom) / 2);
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
    const fall = v128.bitselect(f64x2.neg(value), hidden, f64x2.gt(share, f64x2.pmin(limit, zero)));
    highest = f64x2.pmax(highest, rise);
    lowest = f64x2.pmax(lowest, fall);
    v128.store64_lane(rises + at, f32x4.demote_f64x2_zero(rise), 0);
    v128.store64_lane(falls + at, f32x4.demote_f64x2_zero(fall), 0);
  }
  top = f64x2.extract_lane(centre, 0) + max(f64x2.extract_lane(highest, 0), f64x2.extract_lane(highest, 1));
  bottom = f64x2.extract_lane(centre, 0) - max(f64x2.extract_lane(lowest, 0), f64x2.extract_lane(lowest, 1));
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
    v128.store(CHANGED_ROWS, bestRows);
    for (let lane = 0; lane < 4; lane++) if (intAt(CHANGED_ROWS, lane) >= 0) admit(intAt(CHANGED_ROWS, lane));
  }
}

/** Keeps the newest members that are free. */
function keepFreeMembers(shares: usize): void {
  let free: usize = 0;
  for (let place: usize = 0; place < memberCount; place++) {
    const row = intAt(MEMBERS, place);
    setInt(MEMBERS, free, row);
    free += <usize>isFree(shares, row);
  }
  memberCount = 0;
  for (let place = free > KEEP ? free - KEEP : 0; place < free; place++) admit(intAt(MEMBERS, place));
}

function applyChanges(shares: usize, gradient: usize, cost: f64): void {
  let count: usize = 0;
  for (let place: usize = 0; place < memberCount; place++) {
    const row = intAt(MEMBERS, place);
    const change = doubleAt(SHARES, place) - doubleAt(shares, row);
    setDouble(shares, row, doubleAt(SHARES, place));
    setInt(CHANGED_ROWS, count, row);
    setDouble(CHANGES, count, change * cost);
    count += <usize>(change !== 0);
  }
  subtractRows(gradient, CHANGED_ROWS, CHANGES, count);
}

/** LIBSVM's -rho: the mean gradient of the free rows, or without any the middle of the range that the others allow. */
function biasOf(shares: usize, gradient: usize): f64 {
  let sum: f64 = 0;
  let count = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    if (!isFree(shares, row)) continue;
    sum += doubleAt(gradient, row);
    count++;
  }
  return count > 0 ? sum / count : (top + bottom) / 2;
}

/** Improves feasible shares and their gradient in place. Returns the bias, or NaN if `stepLimit` steps did not do. */
export function solve(shares: usize, gradient: usize, cost: f64, stepLimit: f64): f64 {
  memberCount = 0;
  for (let row: usize = 0; row < rowCount && memberCount < KEEP; row++) {
    if (isFree(shares, row)) setInt(MEMBERS, memberCount++, <i32>row);
  }
  top = bottom = 0;
  for (let steps: f64 = 0; steps < stepLimit; ) {
    const centre = (top + bottom) / 2;
    scoreRows(shares, gradient);
    const gap = top - bottom;
    if (gap < TOLERANCE) return biasOf(shares, gradient);
    keepFreeMembers(shares);
    admitBest(riseScores, <f32>(bottom - centre - SLACK));
    admitBest(fallScores, <f32>(centre - top - SLACK));
    loadMembers(memberCount, shares, limits, gradient, (top + bottom) / 2);
    const taken = optimiseMembers(cost, <f32>max(gap * FRACTION, TOLERANCE * LAST), 100_000);
    steps += taken + 100;
    applyChanges(shares, gradient, cost);
  }
  return NaN;
}
