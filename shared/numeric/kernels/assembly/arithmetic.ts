/** Adding 1.5 * 2^52 rounds a small double to a whole number, and leaves that in the low bits. */
export const ROUNDER: f64 = 6755399441055744;

/** sum + a b, for two doubles at once. */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}
