// The matrix products and the softmax of logistic regression, in double precision.

/** Rows are transposed this many at a time, so that they stay in the cache. */
const TILE = 32;

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/** The totals of two pairs of partial sums, side by side. */
function totals(first: v128, second: v128): v128 {
  return f64x2.add(f64x2.shuffle(first, second, 0, 2), f64x2.shuffle(first, second, 1, 3));
}

/** The dot products of the rows of `a` with four rows of `b`, two by four at a time. `out` has `outColumns` columns. */
function fourColumns(a: usize, aRows: i32, b0: usize, length: i32, out: usize, outColumns: i32): void {
  const rowBytes = length * 8;
  const b2 = b0 + 2 * rowBytes;
  for (let i = 0; i < aRows; i += 2) {
    const a0 = a + i * rowBytes;
    let top0 = f64x2.splat(0);
    let top1 = top0;
    let top2 = top0;
    let top3 = top0;
    let bottom0 = top0;
    let bottom1 = top0;
    let bottom2 = top0;
    let bottom3 = top0;
    for (let at = 0, below = rowBytes; at < rowBytes; at += 16, below += 16) {
      const top = v128.load(a0 + at);
      const bottom = v128.load(a0 + below);
      let value = v128.load(b0 + at);
      top0 = addProduct(top0, top, value);
      bottom0 = addProduct(bottom0, bottom, value);
      value = v128.load(b0 + below);
      top1 = addProduct(top1, top, value);
      bottom1 = addProduct(bottom1, bottom, value);
      value = v128.load(b2 + at);
      top2 = addProduct(top2, top, value);
      bottom2 = addProduct(bottom2, bottom, value);
      value = v128.load(b2 + below);
      top3 = addProduct(top3, top, value);
      bottom3 = addProduct(bottom3, bottom, value);
    }
    const corner = out + i * outColumns * 8;
    v128.store(corner, totals(top0, top1));
    v128.store(corner, totals(top2, top3), 16);
    v128.store(corner + outColumns * 8, totals(bottom0, bottom1));
    v128.store(corner + outColumns * 8, totals(bottom2, bottom3), 16);
  }
}

/**
 * Sets out[i][j] to the dot product of row i of `a` and row j of `b`.
 * `aRows` and `length` are even, and `bRows` is a multiple of 4. `b` is read only once, so it should be the larger.
 */
export function dotProducts(a: usize, aRows: i32, b: usize, bRows: i32, length: i32, out: usize): void {
  for (let j = 0; j < bRows; j += 4)
    inline.always(fourColumns(a, aRows, b + j * length * 8, length, out + j * 8, bRows));
}

/** `dotProducts` of `a` with itself, but only as much as covers the upper triangle. `rows` is a multiple of 4. */
export function upperGram(a: usize, rows: i32, length: i32, out: usize): void {
  for (let j = 0; j < rows; j += 4) fourColumns(a, j + 4, a + j * length * 8, length, out + j * 8, rows);
}

/** Both sizes of `a` are even. */
export function transpose(a: usize, rows: i32, columns: i32, out: usize): void {
  for (let first = 0; first < rows; first += TILE) {
    const end = min(first + TILE, rows);
    for (let column = 0; column < columns; column += 2) {
      for (let row = first; row < end; row += 2) {
        const top = v128.load(a + (row * columns + column) * 8);
        const bottom = v128.load(a + ((row + 1) * columns + column) * 8);
        v128.store(out + (column * rows + row) * 8, f64x2.shuffle(top, bottom, 0, 2));
        v128.store(out + ((column + 1) * rows + row) * 8, f64x2.shuffle(top, bottom, 1, 3));
      }
    }
  }
}

/** Adding this to a small number rounds it, and leaves the whole number in the low bits. */
const ROUNDER: f64 = 6755399441055744;
/** exp of anything lower is lost in a sum that holds 1, and stopping here keeps clear of slow subnormal numbers. */
const LOWEST_EXPONENT: f64 = -100;

/** 1 / a + x / b + x² / c + x³ / d */
function cubic(x: v128, square: v128, a: f64, b: f64, c: f64, d: f64): v128 {
  const linear = addProduct(f64x2.splat(1 / a), x, f64x2.splat(1 / b));
  return addProduct(linear, square, addProduct(f64x2.splat(1 / c), x, f64x2.splat(1 / d)));
}

/** exp(x) for x <= 0, to about 14 digits: a power of two times the Taylor series of the remainder. */
function exp(exponent: v128): v128 {
  const x = f64x2.pmax(exponent, f64x2.splat(LOWEST_EXPONENT));
  const rounded = addProduct(f64x2.splat(ROUNDER), x, f64x2.splat(Math.LOG2E));
  const rest = addProduct(x, f64x2.sub(rounded, f64x2.splat(ROUNDER)), f64x2.splat(-Math.LN2));
  const square = f64x2.mul(rest, rest);
  const fourth = f64x2.mul(square, square);
  const low = inline.always(cubic(rest, square, 1, 1, 2, 6));
  const middle = inline.always(cubic(rest, square, 24, 120, 720, 5040));
  const high = inline.always(cubic(rest, square, 40320, 362880, 3628800, 39916800));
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
