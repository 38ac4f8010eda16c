// The matrix products and the softmax of logistic regression, in double precision.

import { addProduct } from './arithmetic';
import { doubleAt, setDouble } from './arrays';

export { softmax } from './softmax';

/** Rows are transposed this many at a time, so that they stay in the cache. */
const TILE = 32;

/** The totals of two pairs of partial sums, side by side. */
function totals(first: v128, second: v128): v128 {
  return f64x2.add(f64x2.shuffle(first, second, 0, 2), f64x2.shuffle(first, second, 1, 3));
}

/** The dot products of the rows of `a` with four rows of `b`, two by four at a time. `out` has `outColumns` columns. */
function fourColumns(a: usize, aRows: i32, b0: usize, length: i32, out: usize, outColumns: i32): void {
  const rowBytes = length * 8;
  const b2 = b0 + 2 * rowBytes;
  for (let i = 0; i + 1 < aRows; i += 2) {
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

/** The same for one row of `a`. */
function fourProducts(a: usize, b0: usize, length: i32, out: usize): void {
  const rowBytes = length * 8;
  const b2 = b0 + 2 * rowBytes;
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  for (let at = 0, below = rowBytes; at < rowBytes; at += 16, below += 16) {
    const value = v128.load(a + at);
    sum0 = addProduct(sum0, value, v128.load(b0 + at));
    sum1 = addProduct(sum1, value, v128.load(b0 + below));
    sum2 = addProduct(sum2, value, v128.load(b2 + at));
    sum3 = addProduct(sum3, value, v128.load(b2 + below));
  }
  v128.store(out, totals(sum0, sum1));
  v128.store(out, totals(sum2, sum3), 16);
}

/**
 * Sets out[i][j] to the dot product of row i of `a` and row j of `b`.
 * `length` is even, and `bRows` is a multiple of 4. `b` is read only once, so it should be the larger.
 */
export function dotProducts(a: usize, aRows: i32, b: usize, bRows: i32, length: i32, out: usize): void {
  const last = aRows - 1;
  for (let j = 0; j < bRows; j += 4) {
    const four = b + j * length * 8;
    inline.always(fourColumns(a, aRows, four, length, out + j * 8, bRows));
    if (aRows & 1) inline.always(fourProducts(a + last * length * 8, four, length, out + (last * bRows + j) * 8));
  }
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

function dot(a: usize, b: usize, length: i32): f64 {
  let sums = f64x2.splat(0);
  for (let at = 0, end = (length & ~1) * 8; at < end; at += 16) {
    sums = addProduct(sums, v128.load(a + at), v128.load(b + at));
  }
  const sum = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  return length & 1 ? sum + doubleAt(a, length - 1) * doubleAt(b, length - 1) : sum;
}

/** Fills the lower triangle of `gram` with the Cholesky factor of gram + ridge I, which it reads from the upper one. */
export function cholesky(gram: usize, size: i32, ridge: f64): void {
  for (let j = 0; j < size; j++) {
    const rowJ = gram + j * size * 8;
    const pivot = sqrt(doubleAt(rowJ, j) - dot(rowJ, rowJ, j) + ridge);
    setDouble(rowJ, j, pivot);
    for (let i = j + 1; i < size; i++) {
      const rowI = gram + i * size * 8;
      setDouble(rowI, j, (doubleAt(rowJ, i) - inline.always(dot(rowI, rowJ, j))) / pivot);
    }
  }
}

/** Sets the `length` values of `out`, an even number, to those of `row` times `factor`. */
export function scaleRow(row: usize, length: i32, factor: f64, out: usize): void {
  const factors = f64x2.splat(factor);
  for (let at = 0, end = length * 8; at < end; at += 16) v128.store(out + at, f64x2.mul(v128.load(row + at), factors));
}
