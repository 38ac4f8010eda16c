// Sequential minimal optimisation within the working set, with second-order pair selection (Fan, Chen and Lin, 2005).
// It works on a single-precision copy of the gradient, whose rounding never reaches the solver's own.

import { doubleAt, intAt, setDouble, setInt, setSingle, singleAt } from './arrays';
import { kernelRow } from './svm-rows';

export const CAPACITY = 512;
/** Added to a gradient to hide a member that is at its bound, so that no scan branches. */
const HIDDEN: f32 = 1e15;
/** Stands in for the curvature between equal rows. */
const LEAST_CURVATURE = 1e-12;
/** A step that ends this near to a bound goes all the way: a crumb of rounding would count as a free support vector. */
const SNAP = 1 + 1e-9;

/** The row of each member. */
export const MEMBERS = memory.data(CAPACITY * 4, 16);
export const ALPHAS = memory.data(CAPACITY * 8, 16);
const BOUNDS = memory.data(CAPACITY * 8, 16);
const GRADIENT = memory.data(CAPACITY * 4, 16);
const UP_MASK = memory.data(CAPACITY * 4, 16);
const LOW_MASK = memory.data(CAPACITY * 4, 16);
const GATHERED = memory.data(CAPACITY * 4, 16);
// A scan writes each member's index over the lowest bits of its score, so that one maximum finds both.
const INDICES = memory.data(CAPACITY * 4, 16);
const STEP = memory.data(4, 4);
// The bits of a score that are kept, the bits of the inverse square root's estimate, and those of 1.
const CONSTANTS = memory.data<i32>([~(CAPACITY - 1), 0x5f3759df, 0x3f800000]);

let matrix: usize = 0;
let nextRow: usize = 0;
/** Of one single for each member, padded to whole vectors. */
let bytes: usize = 0;

/** Room for `CAPACITY` squared singles, or the square of the row count if that is less. */
export function useWorkingMatrix(address: usize): void {
  matrix = address;
}

function setAlpha(index: usize, alpha: f64): void {
  const bound = doubleAt(BOUNDS, index);
  setDouble(ALPHAS, index, alpha);
  setInt(UP_MASK, index, select<i32>(0, reinterpret<i32>(-HIDDEN), (alpha < bound) | (alpha < 0)));
  setInt(LOW_MASK, index, select<i32>(0, reinterpret<i32>(HIDDEN), (alpha > bound) | (alpha > 0)));
}

/** Copies the members' state. Gradients are taken relative to `centre`, near which single precision is finest. */
export function loadMembers(count: usize, alphas: usize, bounds: usize, gradient: usize, centre: f64): void {
  const padded = (count + 3) & ~3;
  for (let index: usize = 0; index < padded; index++) {
    if (index >= count) setInt(MEMBERS, index, 0);
    const row = intAt(MEMBERS, index);
    setDouble(BOUNDS, index, index < count ? doubleAt(bounds, row) : 0);
    setAlpha(index, index < count ? doubleAt(alphas, row) : 0);
    setSingle(GRADIENT, index, <f32>(doubleAt(gradient, row) - centre));
    setInt(INDICES, index, <i32>index);
  }
  bytes = padded * 4;
  memory.fill(GATHERED, 0, bytes);
  nextRow = matrix;
}

/** 1 - K between one member and all: half the curvature of a step between the two. Gathered on first use. */
function curvatures(index: usize): usize {
  const known = <usize>intAt(GATHERED, index);
  if (known) return known;
  const row = kernelRow(intAt(MEMBERS, index));
  const out = nextRow;
  const end = bytes;
  const one = v128.load32_splat(CONSTANTS, 8);
  for (let at: usize = 0; at < end; at += 16) {
    let values = v128.load32_zero(row + load<usize>(at, MEMBERS) * 4);
    values = v128.load32_lane(row + load<usize>(at, MEMBERS + 4) * 4, values, 1);
    values = v128.load32_lane(row + load<usize>(at, MEMBERS + 8) * 4, values, 2);
    values = v128.load32_lane(row + load<usize>(at, MEMBERS + 12) * 4, values, 3);
    v128.store(out + at, f32x4.sub(one, values));
  }
  nextRow += end;
  setInt(GATHERED, index, <i32>out);
  return out;
}

function tagged(scores: v128, at: usize, scoreBits: v128): v128 {
  return v128.or(v128.and(scores, scoreBits), v128.load(at, INDICES));
}

function largest(values: v128): v128 {
  const halves = f32x4.pmax(values, v128.shuffle<f32>(values, values, 2, 3, 0, 1));
  return f32x4.pmax(halves, v128.shuffle<f32>(halves, halves, 1, 0, 3, 2));
}

function indexOfBest(scores: v128): usize {
  return i32x4.extract_lane(inline.always(largest(scores)), 0) & (CAPACITY - 1);
}

/** Applies a step to the gradient, and selects the next i: the member of I_up with the largest gradient. */
function stepAndSelectI(rowOfI: usize, rowOfJ: usize, step: f32): usize {
  const scoreBits = v128.load32_splat(CONSTANTS);
  store<f32>(STEP, step);
  const steps = v128.load32_splat(STEP);
  let best = f32x4.splat(-HIDDEN);
  for (let at: usize = 0, end = bytes; at < end; at += 16) {
    const change = f32x4.mul(f32x4.sub(v128.load(rowOfI + at), v128.load(rowOfJ + at)), steps);
    const gradient = f32x4.add(v128.load(at, GRADIENT), change);
    v128.store(at, gradient, GRADIENT);
    best = f32x4.pmax(best, inline.always(tagged(f32x4.add(gradient, v128.load(at, UP_MASK)), at, scoreBits)));
  }
  return indexOfBest(best);
}

/** The member of I_low whose step with i gains most, by gap / sqrt(curvature), or -1 if no gap reaches the tolerance. */
function selectJ(i: usize, row: usize, tolerance: f32): i32 {
  const scoreBits = v128.load32_splat(CONSTANTS);
  const rootBits = v128.load32_splat(CONSTANTS, 4);
  const top = v128.load32_splat(i * 4, GRADIENT);
  let best = f32x4.splat(0);
  let widest = best;
  for (let at: usize = 0, end = bytes; at < end; at += 16) {
    const gap = f32x4.sub(top, f32x4.add(v128.load(at, GRADIENT), v128.load(at, LOW_MASK)));
    // Halving the exponent gives 1 / sqrt within 4%, which is enough to choose by, and is finite at 0.
    const inverseRoot = i32x4.sub(rootBits, i32x4.shr_u(v128.load(row + at), 1));
    best = i32x4.max_s(best, inline.always(tagged(f32x4.mul(gap, inverseRoot), at, scoreBits)));
    widest = i32x4.max_s(widest, gap);
  }
  return f32x4.extract_lane(inline.always(largest(widest)), 0) < tolerance ? -1 : <i32>indexOfBest(best);
}

/** Steps until the members' gradients meet within `tolerance`, or `stepLimit` is reached. Returns the steps taken. */
export function optimiseMembers(cost: f64, tolerance: f32, stepLimit: i32): i32 {
  let i = stepAndSelectI(GRADIENT, GRADIENT, 0);
  for (let steps = 0; steps < stepLimit; steps++) {
    const rowOfI = curvatures(i);
    const j = selectJ(i, rowOfI, tolerance);
    if (j < 0) return steps;

    const curvature = <f64>singleAt(rowOfI, j) + LEAST_CURVATURE;
    const gap = <f64>(singleAt(GRADIENT, i) - singleAt(GRADIENT, j));
    const ceiling = greater(doubleAt(BOUNDS, i), 0);
    const floor = lesser(doubleAt(BOUNDS, j), 0);
    const roomOfI = ceiling - doubleAt(ALPHAS, i);
    const roomOfJ = doubleAt(ALPHAS, j) - floor;
    const step = lesser(gap / (2 * cost * curvature), lesser(roomOfI, roomOfJ));
    setAlpha(i, roomOfI <= step * SNAP ? ceiling : doubleAt(ALPHAS, i) + step);
    setAlpha(j, roomOfJ <= step * SNAP ? floor : doubleAt(ALPHAS, j) - step);
    i = stepAndSelectI(rowOfI, curvatures(j), <f32>(step * cost));
  }
  return stepLimit;
}

// The scalar min and max branch, for the sake of NaN and -0.
function lesser(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(a), f64x2.splat(b)), 0);
}

function greater(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}
