// 16-bit codes: round((x - origin) * scale), two columns to a word.
//
// Squared distances between codes are whole numbers, computed without error and eight products to an instruction.
// Rounding moves a point by at most sqrt(columns) / 2, so by the triangle inequality the distance between two codes is
// within sqrt(columns) of the scaled true distance. Codes therefore rule points out; only doubles rank them.

import { ROUNDER } from './arithmetic';

/** Covers the rounding of the doubles themselves, and of a root in single precision. */
const SPARE_SLACK: f64 = 0.05;

/** More than coding can change a distance, in code steps. */
export function slackFor(columns: i32): f64 {
  return Math.sqrt(<f64>columns) + SPARE_SLACK;
}

/** The word for two scaled columns, in every lane. */
export function codeWord(scaled: v128): v128 {
  const rounded = f64x2.add(scaled, f64x2.splat(ROUNDER));
  return i16x8.shuffle(rounded, rounded, 0, 4, 0, 4, 0, 4, 0, 4);
}

/** Adds to each of four sums the products of a word of `a` with that of `b`. */
export function addProducts(sums: v128, a: v128, b: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(a, b));
}

/** A bit for each of the 16 lanes of four comparisons. */
export function laneBits(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}
