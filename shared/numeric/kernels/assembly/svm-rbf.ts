/** Rows are stored in tiles: 16 values of the first column, then 16 of the second, and so on. */
export const TILE_ROWS: usize = 16;
export const TILE_BYTES: usize = TILE_ROWS * 4;

// Vector constants are loaded from memory, because V8 builds any other anew in every turn of a loop.
const SCALE = memory.data(4, 4);
const CONSTANTS = memory.data<f32>([
  // Lower powers of two are raised to this one, so that no product with a kernel value is subnormal.
  -80,
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the lowest bits.
  12582912,
  // The polynomial of degree 5 with p(0) = 1 that is nearest to 2^x on [-0.5, 0.5]: within 1e-7 of it.
  1, 0.693146978, 0.240222421, 0.0555073374, 0.00967151264, 0.00132647291,
]);

/** Copies the `count` rows whose addresses are in `points` to `tiles`, and fills the last tile up with zeros. */
export function tileRows(points: usize, count: usize, columns: usize, tiles: usize): void {
  const tileBytes = columns * TILE_BYTES;
  if (count % TILE_ROWS > 0) memory.fill(tiles + (count / TILE_ROWS) * tileBytes, 0, tileBytes);
  for (let row: usize = 0; row < count; row++) {
    let to = tiles + (row / TILE_ROWS) * tileBytes + (row % TILE_ROWS) * 4;
    for (let from = load<usize>(points + row * 4), end = from + columns * 4; from < end; from += 4, to += TILE_BYTES) {
      store<f32>(to, load<f32>(from));
    }
  }
}

function plusSquare(sum: v128, values: v128, value: v128): v128 {
  const difference = f32x4.sub(values, value);
  return f32x4.add(sum, f32x4.mul(difference, difference));
}

/** Squared distances from one point to the rows of some tiles. */
export function squaredDistances(point: usize, columns: usize, tiles: usize, tileCount: usize, out: usize): void {
  const pointEnd = point + columns * 4;
  for (const end = out + tileCount * TILE_BYTES; out < end; out += TILE_BYTES) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = point; at < pointEnd; at += 4, tiles += TILE_BYTES) {
      const value = v128.load32_splat(at);
      a = inline.always(plusSquare(a, v128.load(tiles), value));
      b = inline.always(plusSquare(b, v128.load(tiles, 16), value));
      c = inline.always(plusSquare(c, v128.load(tiles, 32), value));
      d = inline.always(plusSquare(d, v128.load(tiles, 48), value));
    }
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out, c, 32);
    v128.store(out, d, 48);
  }
}

/** Sets the gamma of `exponentiate`. */
export function setGamma(gamma: f64): void {
  store<f32>(SCALE, <f32>max(-gamma * Math.LOG2E, -1e30));
}

function powerAt(distances: usize, scale: v128, floor: v128): v128 {
  // Of two numbers up to -0, the greater has the lesser bits.
  return i32x4.min_u(f32x4.mul(v128.load(distances), scale), floor);
}

/** exp(-gamma d) for each squared distance d. It is exactly 1 at 0. One vector past the distances is read. */
export function exponentiate(distances: usize, bytes: usize, out: usize): void {
  const scale = v128.load32_splat(SCALE);
  const floor = v128.load32_splat(CONSTANTS);
  const rounder = v128.load32_splat(CONSTANTS, 4);
  const c0 = v128.load32_splat(CONSTANTS, 8);
  const c1 = v128.load32_splat(CONSTANTS, 12);
  const c2 = v128.load32_splat(CONSTANTS, 16);
  const c3 = v128.load32_splat(CONSTANTS, 20);
  const c4 = v128.load32_splat(CONSTANTS, 24);
  const c5 = v128.load32_splat(CONSTANTS, 28);
  // Each turn rounds the next turn's power. The processor overlaps two short chains better than one long one.
  let power = inline.always(powerAt(distances, scale, floor));
  let whole = f32x4.add(power, rounder);
  let x = f32x4.sub(power, f32x4.sub(whole, rounder));
  for (let at: usize = 0; at < bytes; at += 16) {
    power = inline.always(powerAt(distances + at + 16, scale, floor));
    const square = f32x4.mul(x, x);
    const high = f32x4.add(f32x4.mul(f32x4.add(f32x4.mul(c5, x), c4), square), f32x4.add(f32x4.mul(c3, x), c2));
    const value = f32x4.add(f32x4.add(f32x4.mul(high, square), f32x4.mul(c1, x)), c0);
    v128.store(out + at, i32x4.add(value, i32x4.shl(whole, 23)));
    whole = f32x4.add(power, rounder);
    x = f32x4.sub(power, f32x4.sub(whole, rounder));
  }
}
