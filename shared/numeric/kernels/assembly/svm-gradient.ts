import { doubleAt, intAt, widened } from './svm-arrays';
import { kernelRow, rowCount } from './svm-rows';

function weighted(a: usize, weightA: v128, b: usize, weightB: v128): v128 {
  return f64x2.add(f64x2.mul(widened(a), weightA), f64x2.mul(widened(b), weightB));
}

/**
 * Takes `amounts` times the kernel's `rows` off `gradient`, four rows to a pass.
 * The terms are as large as C and cancel to about 1, so single precision would not do.
 */
export function subtractRows(gradient: usize, rows: usize, amounts: usize, count: usize): void {
  const bytes = rowCount * 4;
  for (let first: usize = 0; first < count; first += 4) {
    const a = kernelRow(intAt(rows, first));
    const b = first + 1 < count ? kernelRow(intAt(rows, first + 1)) : a;
    const c = first + 2 < count ? kernelRow(intAt(rows, first + 2)) : a;
    const d = first + 3 < count ? kernelRow(intAt(rows, first + 3)) : a;
    const weightA = f64x2.splat(doubleAt(amounts, first));
    const weightB = f64x2.splat(first + 1 < count ? doubleAt(amounts, first + 1) : 0);
    const weightC = f64x2.splat(first + 2 < count ? doubleAt(amounts, first + 2) : 0);
    const weightD = f64x2.splat(first + 3 < count ? doubleAt(amounts, first + 3) : 0);
    for (let at: usize = 0, out = gradient; at < bytes; at += 8, out += 16) {
      const sum = f64x2.add(
        inline.always(weighted(a + at, weightA, b + at, weightB)),
        inline.always(weighted(c + at, weightC, d + at, weightD)),
      );
      v128.store(out, f64x2.sub(v128.load(out), sum));
    }
  }
}
