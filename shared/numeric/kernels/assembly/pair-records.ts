// What the scan of all pairs knows of a row, its record: two norms, its sketch, and its code padded with zeros.
//
// A sketch holds the row's coordinates along a few orthonormal axes, and then the length of what remains. Two sketches
// are never further apart than their rows. They are rounded on the scale of the codes, and have at most half as many
// columns, so the codes' slack covers them with room to spare for the doubles' own errors.

import { addProduct } from './arithmetic';
import { doubleAt, setDouble } from './arrays';
import { addProducts } from './codes';
import { centred, codeOf, columns, normOf, pairs, scale, valuesOf } from './neighbour-codes';

/** Offsets in a record. The code's norm is at 0. */
export const SKETCH_NORM = 4;
export const SKETCH = 8;
export let codeOffset = 0;
export let sketchPairs = 0;
export let recordBytes = 0;

export function setRecordShape(pairsInSketch: i32, words: i32): void {
  sketchPairs = pairsInSketch;
  codeOffset = SKETCH + 4 * sketchPairs;
  recordBytes = 4 * words;
}

/** Overwrites the first rows' values with what their codes were rounded from. */
export function scaleRows(rows: i32): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) setDouble(valuesOf(row), column, centred(row, column) * scale);
  }
}

function total(sums: v128, last: f64, lastOfOther: usize): f64 {
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1) + last * load<f64>(lastOfOther);
}

/** The dot product of each row of `left` with each row of `right`, whose count is a multiple of 4. */
export function multiply(left: usize, leftRows: i32, right: usize, rightRows: i32, width: i32, out: usize): void {
  const step = (<usize>width) << 3;
  for (let row = 0; row < leftRows; row++, left += step) {
    const last = width & 1 ? doubleAt(left, width - 1) : 0;
    for (let first = right, end = right + rightRows * step; first < end; first += 4 * step, out += 32) {
      let a = f64x2.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let at: usize = 0; at + 8 < step; at += 16) {
        const two = v128.load(left + at);
        a = addProduct(a, two, v128.load(first + at));
        b = addProduct(b, two, v128.load(first + step + at));
        c = addProduct(c, two, v128.load(first + 2 * step + at));
        d = addProduct(d, two, v128.load(first + 3 * step + at));
      }
      setDouble(out, 0, total(a, last, first + step - 8));
      setDouble(out, 1, total(b, last, first + 2 * step - 8));
      setDouble(out, 2, total(c, last, first + 3 * step - 8));
      setDouble(out, 3, total(d, last, first + 4 * step - 8));
    }
  }
}

/** For rows that are coded and scaled. Each has as many coordinates as a sketch has columns; the last is not used. */
export function writeRecords(rows: i32, coordinates: usize, record: usize): void {
  const width = 2 * sketchPairs;
  memory.fill(record, 0, rows * recordBytes);
  for (let row = 0; row < rows; row++, record += recordBytes, coordinates += width << 3) {
    let remainder: f64 = 0;
    for (let column = 0; column < columns; column++) {
      const value = doubleAt(valuesOf(row), column);
      remainder += value * value;
    }
    let norm = 0;
    for (let axis = 0; axis < width; axis++) {
      const value = axis < width - 1 ? doubleAt(coordinates, axis) : Math.sqrt(max(remainder, 0));
      const rounded = <i32>nearest(value);
      remainder -= value * value;
      norm += rounded * rounded;
      store<i16>(record + (axis << 1), <i16>rounded, SKETCH);
    }
    store<i32>(record, normOf(row));
    store<i32>(record, norm, SKETCH_NORM);
    memory.copy(record + codeOffset, codeOf(row), pairs << 2);
  }
}

/** The squared distance between two records' codes. */
export function codeDistance(a: usize, b: usize): i32 {
  let front = i32x4.splat(0);
  let back = front;
  for (let at: usize = codeOffset, end: usize = recordBytes; at < end; at += 32) {
    front = addProducts(front, v128.load(a + at), v128.load(b + at));
    back = addProducts(back, v128.load(a + at, 16), v128.load(b + at, 16));
  }
  let sums = i32x4.add(front, back);
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return load<i32>(a) + load<i32>(b) - 2 * (i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1));
}
