import { addProduct, ROUNDER } from './arithmetic';

// Vector constants are loaded from memory, because V8 builds any other anew in every turn of a loop.
/** The first is the lowest exponent: exp of less is lost in a sum that holds 1, and subnormal numbers are slow. */
const CONSTANTS = memory.data<f64>([-100, ROUNDER, Math.LOG2E, -Math.LN2]);
/** 1 / n! */
const TAYLOR = memory.data<f64>([
  1,
  1,
  1 / 2.0,
  1 / 6.0,
  1 / 24.0,
  1 / 120.0,
  1 / 720.0,
  1 / 5040.0,
  1 / 40320.0,
  1 / 362880.0,
  1 / 3628800.0,
  1 / 39916800.0,
]);

/** a + b x + c x² + d x³, with a to d at `terms`. */
function cubic(x: v128, square: v128, terms: usize): v128 {
  const linear = addProduct(v128.load64_splat(terms), x, v128.load64_splat(terms, 8));
  return addProduct(linear, square, addProduct(v128.load64_splat(terms, 16), x, v128.load64_splat(terms, 24)));
}

/** exp(x) for x <= 0, to about 14 digits: a power of two times the Taylor series of the remainder. */
function exp(exponent: v128): v128 {
  const x = f64x2.pmax(exponent, v128.load64_splat(CONSTANTS));
  const rounder = v128.load64_splat(CONSTANTS, 8);
  const rounded = addProduct(rounder, x, v128.load64_splat(CONSTANTS, 16));
  const rest = addProduct(x, f64x2.sub(rounded, rounder), v128.load64_splat(CONSTANTS, 24));
  const square = f64x2.mul(rest, rest);
  const fourth = f64x2.mul(square, square);
  const low = inline.always(cubic(rest, square, TAYLOR));
  const middle = inline.always(cubic(rest, square, TAYLOR + 32));
  const high = inline.always(cubic(rest, square, TAYLOR + 64));
  const sum = addProduct(low, fourth, addProduct(middle, fourth, high));
  return i64x2.add(sum, i64x2.shl(rounded, 52));
}

/** A product of totals is turned into its log before it can overflow. */
const LARGE_PRODUCT: f64 = 1e100;

function logOfLanes(values: v128): f64 {
  return Math.log(f64x2.extract_lane(values, 0) * f64x2.extract_lane(values, 1));
}

/**
 * Turns `scores` (`outputs` rows of even length `height`) into probabilities, column by column, and writes each
 * column's top score to `tops`. A lone output competes with the score 0. Returns the sum over the columns of
 * log Σ exp(score - top), for which it takes the log of products, since logs are slow.
 */
export function softmax(scores: usize, outputs: i32, height: i32, tops: usize): f64 {
  let logs: f64 = 0;
  let product = f64x2.splat(1);
  const rowBytes = height * 8;
  const end = scores + outputs * rowBytes;
  for (let offset = 0; offset < rowBytes; offset += 16) {
    const start = scores + offset;
    let top = f64x2.splat(outputs === 1 ? 0 : -Infinity);
    for (let at = start; at < end; at += rowBytes) top = f64x2.pmax(top, v128.load(at));
    let total = outputs === 1 ? inline.always(exp(f64x2.neg(top))) : f64x2.splat(0);
    for (let at = start; at < end; at += rowBytes) {
      const power = inline.always(exp(f64x2.sub(v128.load(at), top)));
      v128.store(at, power);
      total = f64x2.add(total, power);
    }
    const share = f64x2.div(f64x2.splat(1), total);
    for (let at = start; at < end; at += rowBytes) v128.store(at, f64x2.mul(v128.load(at), share));
    v128.store(tops + offset, top);
    product = f64x2.mul(product, total);
    if (!v128.any_true(f64x2.gt(product, f64x2.splat(LARGE_PRODUCT)))) continue;
    logs += logOfLanes(product);
    product = f64x2.splat(1);
  }
  return logs + logOfLanes(product);
}
