// Decision values and votes for one tile of test rows.

import { doubleAt, intAt, setDouble, singleAt, widened } from './arrays';
import { exponentiate, setGamma, squaredDistances, TILE_BYTES, TILE_ROWS } from './svm-rbf';

// Distances are taken relative to each test row's nearest support vector, and the factor that this leaves out is
// applied in double precision. Otherwise all the kernel values of a far row would underflow.
const NEAREST = memory.data(<i32>TILE_BYTES, 16);
const FACTORS = memory.data(<i32>TILE_BYTES * 2, 16);
const SUMS = memory.data(<i32>TILE_BYTES * 2, 16);
const ZEROS = memory.data(<i32>TILE_BYTES * 2, 16);
const SINGLES = memory.data(<i32>TILE_BYTES * 64, 16);

let supportCount: usize = 0;
let distances: usize = 0;
let kernel: usize = 0;

/** `room` holds three times `TILE_BYTES` for each of the support vectors, whose addresses are in `points`. */
export function measureTile(tile: usize, columns: usize, points: usize, count: usize, room: usize): void {
  supportCount = count;
  distances = room;
  kernel = room + count * TILE_BYTES;
  for (let support: usize = 0; support < count; support++) {
    squaredDistances(intAt(points, support), columns, tile, 1, room + support * TILE_BYTES);
  }
  for (let lanes: usize = 0, end = kernel; lanes < TILE_BYTES; lanes += 16) {
    let nearest = f32x4.splat(f32.MAX_VALUE);
    for (let at = room + lanes; at < end; at += TILE_BYTES) nearest = f32x4.pmin(nearest, v128.load(at));
    for (let at = room + lanes; at < end; at += TILE_BYTES) v128.store(at, f32x4.sub(v128.load(at), nearest));
    v128.store(NEAREST + lanes, nearest);
  }
}

/** The kernel values between the tile and the support vectors. */
export function weighTile(gamma: f64): void {
  for (let row: usize = 0; row < TILE_ROWS; row++) setDouble(FACTORS, row, Math.exp(-gamma * singleAt(NEAREST, row)));
  setGamma(gamma);
  const total = supportCount * TILE_BYTES;
  for (let done: usize = 0; done < total; done += TILE_BYTES * 64) {
    const bytes = min(total - done, TILE_BYTES * 64);
    const out = kernel + done * 2;
    exponentiate(distances + done, bytes, SINGLES);
    for (let at: usize = 0; at < bytes; at += 8) v128.store(out + at * 2, widened(SINGLES + at));
  }
}

/** Adds weighted kernel values to the test rows' sums, which start from 0 unless `resume`. */
export function addTerms(supports: usize, weights: usize, count: usize, resume: bool): void {
  const values = kernel;
  const start = resume ? SUMS : ZEROS;
  let a = v128.load(start);
  let b = v128.load(start, 16);
  let c = v128.load(start, 32);
  let d = v128.load(start, 48);
  let e = v128.load(start, 64);
  let f = v128.load(start, 80);
  let g = v128.load(start, 96);
  let h = v128.load(start, 112);
  for (let term: usize = 0; term < count; term++) {
    const at = values + <usize>intAt(supports, term) * TILE_BYTES * 2;
    const weight = v128.load64_splat(weights + term * 8);
    a = f64x2.add(a, f64x2.mul(v128.load(at), weight));
    b = f64x2.add(b, f64x2.mul(v128.load(at, 16), weight));
    c = f64x2.add(c, f64x2.mul(v128.load(at, 32), weight));
    d = f64x2.add(d, f64x2.mul(v128.load(at, 48), weight));
    e = f64x2.add(e, f64x2.mul(v128.load(at, 64), weight));
    f = f64x2.add(f, f64x2.mul(v128.load(at, 80), weight));
    g = f64x2.add(g, f64x2.mul(v128.load(at, 96), weight));
    h = f64x2.add(h, f64x2.mul(v128.load(at, 112), weight));
  }
  v128.store(SUMS, a);
  v128.store(SUMS, b, 16);
  v128.store(SUMS, c, 32);
  v128.store(SUMS, d, 48);
  v128.store(SUMS, e, 64);
  v128.store(SUMS, f, 80);
  v128.store(SUMS, g, 96);
  v128.store(SUMS, h, 112);
}

/** The test rows' sums, with the factor that was left out. */
export function storeSums(out: usize): void {
  for (let row: usize = 0; row < TILE_ROWS; row++) setDouble(out, row, doubleAt(SUMS, row) * doubleAt(FACTORS, row));
}

/** Votes for the `first` class where a sum exceeds `threshold`, or else for the `second`, in cells `stride` apart. */
export function vote(threshold: f64, first: usize, second: usize, cells: usize, stride: usize): void {
  const thresholds = f64x2.splat(threshold);
  for (let lanes: usize = 0; lanes < TILE_BYTES; lanes += 16) {
    const low = f64x2.mul(v128.load(lanes * 2, SUMS), v128.load(lanes * 2, FACTORS));
    const high = f64x2.mul(v128.load(lanes * 2, SUMS + 16), v128.load(lanes * 2, FACTORS + 16));
    // A comparison that holds is -1.
    const wins = v128.shuffle<i32>(f64x2.gt(low, thresholds), f64x2.gt(high, thresholds), 0, 2, 4, 6);
    for (let at = lanes; at < cells * stride; at += stride) {
      v128.store(first + at, i32x4.sub(v128.load(first + at), wins));
      v128.store(second + at, i32x4.sub(v128.load(second + at), v128.not(wins)));
    }
  }
}
