// Starting points for the solver, made from the solutions of neighbouring cells.
// A state is the address of a pair's alphas, which their gradient follows.

import { doubleAt, setDouble, setInt } from './arrays';
import { subtractRows } from './svm-gradient';
import { rowCount } from './svm-rows';
import { bounds } from './svm-solver';

let termRows: usize = 0;
let termWeights: usize = 0;

/** Each has room for one number a row. */
export function useTerms(rows: usize, weights: usize): void {
  termRows = rows;
  termWeights = weights;
}

function signOf(row: usize): f64 {
  return <f64>(2 * <i32>(doubleAt(bounds, row) > 0) - 1);
}

/** Neighbouring values of C leave most rows at the same bound, so a sum over `alphas` may be shorter from `known`. */
export function differLittle(alphas: usize, known: usize): bool {
  let saved = i64x2.splat(0);
  for (let at: usize = 0, end = rowCount * 8; at < end; at += 16) {
    const own = v128.load(alphas + at);
    // A comparison that holds is -1.
    saved = i64x2.add(saved, i64x2.sub(f64x2.ne(own, v128.load(known + at)), f64x2.ne(own, f64x2.splat(0))));
  }
  return i64x2.extract_lane(saved, 0) + i64x2.extract_lane(saved, 1) > 0;
}

/** Lists the rows whose alpha differs from `base`, or without one from 0, and `factor` times each difference. */
export function listChanges(alphas: usize, base: usize, factor: f64, rows: usize, weights: usize): usize {
  let count: usize = 0;
  for (let row: usize = 0, end = rowCount; row < end; row++) {
    const change = base ? doubleAt(alphas, row) - doubleAt(base, row) : doubleAt(alphas, row);
    setInt(rows, count, <i32>row);
    setDouble(weights, count, change * factor);
    count += <usize>(change !== 0);
  }
  return count;
}

/** Computes the gradient of a state's alphas, from that of the state `known` (or 0) where this takes fewer rows. */
export function computeGradient(state: usize, cost: f64, known: usize, knownCost: f64, singleLimit: f64): void {
  const base = known && differLittle(state, known) ? known : 0;
  const gradient = state + rowCount * 8;
  const baseGradient = base + rowCount * 8;
  const ratio = cost / knownCost;
  for (let row: usize = 0, end = rowCount; row < end; row++) {
    const y = signOf(row);
    setDouble(gradient, row, base ? y + (doubleAt(baseGradient, row) - y) * ratio : y);
  }
  subtractRows(gradient, termRows, termWeights, listChanges(state, base, cost, termRows, termWeights), singleLimit);
}

/** Starts from the state of a C that is `ratio` times smaller, times the feasible factor best for the dual objective. */
export function scaleUp(smaller: usize, state: usize, ratio: f64): void {
  const end = rowCount;
  const smallerGradient = smaller + end * 8;
  let linear: f64 = 0;
  let quadratic: f64 = 0;
  for (let row: usize = 0; row < end; row++) {
    linear += abs(doubleAt(smaller, row));
    quadratic += doubleAt(smaller, row) * (signOf(row) - doubleAt(smallerGradient, row));
  }
  const factor = quadratic * ratio > linear ? linear / quadratic : ratio;
  for (let row: usize = 0; row < end; row++) {
    const y = signOf(row);
    setDouble(state, row, doubleAt(smaller, row) * (factor / ratio));
    setDouble(state, end + row, y + (doubleAt(smallerGradient, row) - y) * factor);
  }
}
