// The rows under search, as doubles and as codes whose origin is their centre.

import { ROUNDER } from './arithmetic';
import { codeWord, slackFor } from './codes';

/** The two radii add up to less than sqrt(2^31), so no squared distance between codes overflows. */
const ROW_RADIUS: f64 = 15000;
const QUERY_RADIUS: f64 = 30000;
const CENTRE_SAMPLE = 64;
/** The norm of a query that is too far out to have a code. */
export const NO_CODE = -1;

export let columns = 0;
/** Codes are multiplied two columns at a time. */
export let pairs = 0;
let values: usize = 0;
let centre: usize = 0;
let codes: usize = 0;
let norms: usize = 0;
export let scale: f64 = 0;
let slack: f64 = 0;

export function valuesOf(row: i32): usize {
  return values + ((<usize>row * columns) << 3);
}

export function codeOf(row: i32): usize {
  return codes + ((<usize>row * pairs) << 2);
}

export function normOf(row: i32): i32 {
  return load<i32>(norms + (row << 2));
}

export function centred(row: i32, column: i32): f64 {
  return load<f64>(valuesOf(row) + (column << 3)) - load<f64>(centre + (column << 3));
}

/** The squared distance that decides every comparison, summed in column order. */
export function distance(a: usize, b: usize): f64 {
  let sum: f64 = 0;
  for (let at: usize = 0, end = (<usize>columns) << 3; at < end; at += 8) {
    const gap = load<f64>(a + at) - load<f64>(b + at);
    sum += gap * gap;
  }
  return sum;
}

/** `distance` to each listed row, four rows at a time. There is room at `results` to round the count up. */
export function measure(from: usize, rows: usize, count: i32, results: usize): void {
  const end = (<usize>(columns >> 1)) << 4;
  for (let first = 0; first < count; first += 4) {
    const a = valuesOf(load<i32>(rows + (first << 2)));
    const b = valuesOf(load<i32>(rows + (min(first + 1, count - 1) << 2)));
    const c = valuesOf(load<i32>(rows + (min(first + 2, count - 1) << 2)));
    const d = valuesOf(load<i32>(rows + (min(first + 3, count - 1) << 2)));
    let front = f64x2.splat(0);
    let back = front;
    for (let at: usize = 0; at < end; at += 16) {
      const two = v128.load(from + at);
      front = inline.always(addSquares(front, f64x2.sub(v128.load(a + at), two), f64x2.sub(v128.load(b + at), two)));
      back = inline.always(addSquares(back, f64x2.sub(v128.load(c + at), two), f64x2.sub(v128.load(d + at), two)));
    }
    if (columns & 1) {
      const last = v128.load64_splat(from + end);
      const frontGaps = f64x2.sub(f64x2(load<f64>(a + end), load<f64>(b + end)), last);
      const backGaps = f64x2.sub(f64x2(load<f64>(c + end), load<f64>(d + end)), last);
      front = f64x2.add(front, f64x2.mul(frontGaps, frontGaps));
      back = f64x2.add(back, f64x2.mul(backGaps, backGaps));
    }
    v128.store(results + (first << 3), front);
    v128.store(results + (first << 3), back, 16);
  }
}

/** Adds two columns, one after the other, to the sums of two rows. */
function addSquares(sums: v128, gaps: v128, otherGaps: v128): v128 {
  const squares = f64x2.mul(gaps, gaps);
  const otherSquares = f64x2.mul(otherGaps, otherGaps);
  const withFirst = f64x2.add(sums, f64x2.shuffle(squares, otherSquares, 0, 2));
  return f64x2.add(withFirst, f64x2.shuffle(squares, otherSquares, 1, 3));
}

/** Rows whose codes are no further apart than this (squared) are nearer than the result. */
export function distanceAbove(squared: f64): f64 {
  const radius = (Math.sqrt(squared) + slack) / scale;
  return radius * radius;
}

/** Rows whose codes are further apart than this (squared) are further apart than `squared`. */
export function outerCodeRadius(squared: f64): f64 {
  const radius = Math.sqrt(squared) * scale + slack;
  return radius * radius;
}

/** Rows whose codes are nearer than this (squared) are nearer than `squared`. */
export function innerCodeRadius(squared: f64): f64 {
  const radius = Math.sqrt(squared) * scale - slack;
  return radius > 0 ? radius * radius : 0;
}

/** Two columns of a row less the centre, `left` bytes before the row ends. An odd last column is paired with zero. */
function centredPair(rowEnd: usize, centreEnd: usize, left: isize): v128 {
  if (left < 16) return f64x2.sub(v128.load64_zero(rowEnd - left), v128.load64_zero(centreEnd - left));
  return f64x2.sub(v128.load(rowEnd - left), v128.load(centreEnd - left));
}

function sumOfLanes(two: v128): f64 {
  return f64x2.extract_lane(two, 0) + f64x2.extract_lane(two, 1);
}

function distanceToCentre(row: i32): f64 {
  const rowEnd = valuesOf(row + 1);
  const centreEnd = centre + (columns << 3);
  let sums = f64x2.splat(0);
  for (let left: isize = columns << 3; left > 0; left -= 16) {
    const gaps = inline.always(centredPair(rowEnd, centreEnd, left));
    sums = f64x2.add(sums, f64x2.mul(gaps, gaps));
  }
  return sumOfLanes(sums);
}

export function encode(row: i32): void {
  const rowEnd = valuesOf(row + 1);
  const centreEnd = centre + (columns << 3);
  const scales = f64x2.splat(scale);
  const rounders = f64x2.splat(ROUNDER);
  let squares = f64x2.splat(0);
  for (let left: isize = columns << 3, at = codeOf(row); left > 0; left -= 16, at += 4) {
    const scaled = f64x2.mul(inline.always(centredPair(rowEnd, centreEnd, left)), scales);
    v128.store32_lane(at, inline.always(codeWord(scaled)), 0);
    // In doubles, since a query's code may overflow.
    const rounded = f64x2.sub(f64x2.add(scaled, rounders), rounders);
    squares = f64x2.add(squares, f64x2.mul(rounded, rounded));
  }
  const norm = sumOfLanes(squares);
  const hasCode = scale > 0 && norm <= QUERY_RADIUS * QUERY_RADIUS;
  if (!hasCode) memory.fill(codeOf(row), 0, pairs << 2);
  store<i32>(norms + (row << 2), hasCode ? <i32>norm : NO_CODE);
}

export function attachRows(width: i32, valuesAt: usize, centreAt: usize, codesAt: usize, normsAt: usize): void {
  columns = width;
  pairs = (width + 1) >> 1;
  values = valuesAt;
  centre = centreAt;
  codes = codesAt;
  norms = normsAt;
  slack = slackFor(width);
}

export function fitCentre(rows: i32): void {
  for (let column = 0; column < columns; column++) store<f64>(centre + (column << 3), centreOf(column, rows));
}

/** The largest squared distance from the centre to one of the first so many rows. */
export function extentOf(rows: i32): f64 {
  let extent: f64 = 0;
  for (let row = 0; row < rows; row++) extent = Math.max(extent, distanceToCentre(row));
  return extent;
}

export function fitScale(extent: f64): void {
  // Near the ends of the doubles' range, squares overflow or vanish and the bound fails: do without codes.
  scale = extent > 1e-200 && extent < 1e200 ? ROW_RADIUS / Math.sqrt(extent) : 0;
}

export function encodeRows(rows: i32): void {
  for (let row = 0; row < rows; row++) encode(row);
}

/**
 * A sample's mean, or its least value where that is common, as in counts and indicators: codes of zero cost a search
 * nothing. Any centre gives the same neighbours.
 */
function centreOf(column: i32, rows: i32): f64 {
  const count = min(rows, CENTRE_SAMPLE);
  let mean: f64 = 0;
  let least = Infinity;
  let atLeast = 0;
  for (let drawn = 0; drawn < count; drawn++) {
    const value = load<f64>(valuesOf(drawn * (rows / count)) + (column << 3));
    mean += value / count;
    atLeast = value < least ? 1 : atLeast + <i32>(value === least);
    least = min(least, value);
  }
  return atLeast * 4 > count ? least : mean;
}
