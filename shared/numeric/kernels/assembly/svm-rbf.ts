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

/** exp(-gamma d) for each squared distance d. It is exactly 1 at 0. */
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
  for (let at: usize = 0; at < bytes; at += 16) {
    // Of two numbers up to -0, the greater has the lesser bits.
    const power = i32x4.min_u(f32x4.mul(v128.load(distances + at), scale), floor);
    const whole = f32x4.add(power, rounder);
    const x = f32x4.sub(power, f32x4.sub(whole, rounder));
    const square = f32x4.mul(x, x);
    const high = f32x4.add(f32x4.mul(f32x4.add(f32x4.mul(c5, x), c4), square), f32x4.add(f32x4.mul(c3, x), c2));
    const value = f32x4.add(f32x4.add(f32x4.mul(high, square), f32x4.mul(c1, x)), c0);
    v128.store(out + at, i32x4.add(value, i32x4.shl(whole, 23)));
  }
}
