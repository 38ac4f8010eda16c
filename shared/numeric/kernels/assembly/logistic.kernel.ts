// The matrix products and the softmax of logistic regression, in double precision.

import { addProduct } from './arithmetic';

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
