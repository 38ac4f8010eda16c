import { doubleAt, intAt, setDouble, setInt, setSingle, widened } from './arrays';
import { kernelRow, rowCount } from './svm-rows';

// The rows that wait for a pass over the gradient, and their weights.
const SMALL_ROWS = memory.data(8 * 4, 16);
const SMALL_WEIGHTS = memory.data(8 * 4, 16);
const LARGE_ROWS = memory.data(4 * 4, 16);
const LARGE_WEIGHTS = memory.data(4 * 8, 16);

/** Turns row numbers into addresses, and fills a short group up with its first row. */
function fetchRows(rows: usize, count: usize, size: usize): void {
  for (let index: usize = 0; index < size; index++) {
    setInt(rows, index, index < count ? <i32>kernelRow(intAt(rows, index)) : intAt(rows, 0));
  }
}

function singleSum(a: usize, weightA: v128, b: usize, weightB: v128): v128 {
  return f32x4.add(f32x4.mul(v128.load(a), weightA), f32x4.mul(v128.load(b), weightB));
}

function doubleSum(a: usize, weightA: v128, b: usize, weightB: v128): v128 {
  return f64x2.add(f64x2.mul(widened(a), weightA), f64x2.mul(widened(b), weightB));
}

function subtractSmall(gradient: usize, count: usize): void {
  fetchRows(SMALL_ROWS, count, 8);
  for (let index = count; index < 8; index++) setSingle(SMALL_WEIGHTS, index, 0);
  const a = load<usize>(SMALL_ROWS);
  const b = load<usize>(SMALL_ROWS, 4);
  const c = load<usize>(SMALL_ROWS, 8);
  const d = load<usize>(SMALL_ROWS, 12);
  const e = load<usize>(SMALL_ROWS, 16);
  const f = load<usize>(SMALL_ROWS, 20);
  const g = load<usize>(SMALL_ROWS, 24);
  const h = load<usize>(SMALL_ROWS, 28);
  const weightA = v128.load32_splat(SMALL_WEIGHTS);
  const weightB = v128.load32_splat(SMALL_WEIGHTS, 4);
  const weightC = v128.load32_splat(SMALL_WEIGHTS, 8);
  const weightD = v128.load32_splat(SMALL_WEIGHTS, 12);
  const weightE = v128.load32_splat(SMALL_WEIGHTS, 16);
  const weightF = v128.load32_splat(SMALL_WEIGHTS, 20);
  const weightG = v128.load32_splat(SMALL_WEIGHTS, 24);
  const weightH = v128.load32_splat(SMALL_WEIGHTS, 28);
  for (let at: usize = 0, end = rowCount * 4; at < end; at += 16) {
    const ab = inline.always(singleSum(a + at, weightA, b + at, weightB));
    const cd = inline.always(singleSum(c + at, weightC, d + at, weightD));
    const ef = inline.always(singleSum(e + at, weightE, f + at, weightF));
    const gh = inline.always(singleSum(g + at, weightG, h + at, weightH));
    const sum = f32x4.add(f32x4.add(ab, cd), f32x4.add(ef, gh));
    const upper = v128.shuffle<f64>(sum, sum, 1, 1);
    const out = gradient + at * 2;
    v128.store(out, f64x2.sub(v128.load(out), f64x2.promote_low_f32x4(sum)));
    v128.store(out, f64x2.sub(v128.load(out, 16), f64x2.promote_low_f32x4(upper)), 16);
  }
}

function subtractLarge(gradient: usize, count: usize): void {
  fetchRows(LARGE_ROWS, count, 4);
  for (let index = count; index < 4; index++) setDouble(LARGE_WEIGHTS, index, 0);
  const a = load<usize>(LARGE_ROWS);
  const b = load<usize>(LARGE_ROWS, 4);
  const c = load<usize>(LARGE_ROWS, 8);
  const d = load<usize>(LARGE_ROWS, 12);
  const weightA = v128.load64_splat(LARGE_WEIGHTS);
  const weightB = v128.load64_splat(LARGE_WEIGHTS, 8);
  const weightC = v128.load64_splat(LARGE_WEIGHTS, 16);
  const weightD = v128.load64_splat(LARGE_WEIGHTS, 24);
  for (let at: usize = 0, end = rowCount * 4; at < end; at += 8) {
    const ab = inline.always(doubleSum(a + at, weightA, b + at, weightB));
    const cd = inline.always(doubleSum(c + at, weightC, d + at, weightD));
    const out = gradient + at * 2;
    v128.store(out, f64x2.sub(v128.load(out), f64x2.add(ab, cd)));
  }
}

/**
 * Takes `weights` times the kernel's `rows` off a double-precision gradient. Terms as large as C cancel to about 1,
 * so only the weights up to `singleLimit` are multiplied in single precision, eight to a sum.
 */
export function subtractRows(gradient: usize, rows: usize, weights: usize, count: usize, singleLimit: f64): void {
  let smallCount: usize = 0;
  let largeCount: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const weight = doubleAt(weights, index);
    if (abs(weight) <= singleLimit) {
      setInt(SMALL_ROWS, smallCount, intAt(rows, index));
      setSingle(SMALL_WEIGHTS, smallCount, <f32>weight);
      smallCount = (smallCount + 1) % 8;
      if (smallCount === 0) subtractSmall(gradient, 8);
    } else {
      setInt(LARGE_ROWS, largeCount, intAt(rows, index));
      setDouble(LARGE_WEIGHTS, largeCount, weight);
      largeCount = (largeCount + 1) % 4;
      if (largeCount === 0) subtractLarge(gradient, 4);
    }
  }
  if (smallCount > 0) subtractSmall(gradient, smallCount);
  if (largeCount > 0) subtractLarge(gradient, largeCount);
}
