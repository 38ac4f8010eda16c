// Decision values and votes for one tile of test rows.

import { intAt, setDouble, singleAt, widened } from './svm-arrays';
import { exponentiate, squaredDistances, TILE_BYTES, TILE_ROWS } from './svm-rbf';

// Distances are taken relative to each test row's nearest support vector, and the factor that this leaves out is
// applied in double precision. Otherwise all the kernel values of a far row would underflow.
const NEAREST = memory.data(<i32>TILE_BYTES, 16);
const FACTORS = memory.data(<i32>TILE_BYTES * 2, 16);
const SINGLES = memory.data(<i32>TILE_BYTES * 64, 16);

let supportCount: usize = 0;
let distances: usize = 0;
let kernel: usize = 0;

/** `room` holds three tile columns for each of the support vectors, whose addresses are in `points`. */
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

export function weighTile(gamma: f64): void {
  for (let row: usize = 0; row < TILE_ROWS; row++) setDouble(FACTORS, row, Math.exp(-gamma * singleAt(NEAREST, row)));
  const total = supportCount * TILE_BYTES;
  for (let done: usize = 0; done < total; done += TILE_BYTES * 64) {
    const bytes = min(total - done, TILE_BYTES * 64);
    const out = kernel + done * 2;
    exponentiate(distances + done, bytes, gamma, SINGLES);
    for (let at: usize = 0; at < bytes; at += 8) v128.store(out + at * 2, widened(SINGLES + at));
  }
}

/** Votes for four test rows, in `cells` cells that lie `stride` bytes apart. */
function castVotes(
  low: v128,
  high: v128,
  lanes: usize,
  bias: f64,
  first: usize,
  second: usize,
  cells: i32,
  stride: usize,
): void {
  const threshold = f64x2.splat(-bias);
  const lowWins = f64x2.gt(f64x2.mul(low, v128.load(lanes * 2, FACTORS)), threshold);
  const highWins = f64x2.gt(f64x2.mul(high, v128.load(lanes * 2, FACTORS + 16)), threshold);
  // A comparison that holds is -1.
  const wins = v128.shuffle<i32>(lowWins, highWins, 0, 2, 4, 6);
  for (let at = lanes; cells > 0; cells--, at += stride) {
    v128.store(first + at, i32x4.sub(v128.load(first + at), wins));
    v128.store(second + at, i32x4.sub(v128.load(second + at), v128.not(wins)));
  }
}

/** One model's vote: for the `first` class where its decision value is positive, or else for the `second`. */
export function vote(
  supports: usize,
  weights: usize,
  count: usize,
  bias: f64,
  first: usize,
  second: usize,
  cells: i32,
  stride: usize,
): void {
  const values = kernel;
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let e = a;
  let f = a;
  let g = a;
  let h = a;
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
  inline.always(castVotes(a, b, 0, bias, first, second, cells, stride));
  inline.always(castVotes(c, d, 16, bias, first, second, cells, stride));
  inline.always(castVotes(e, f, 32, bias, first, second, cells, stride));
  inline.always(castVotes(g, h, 48, bias, first, second, cells, stride));
}
