/** `fraction` x `count`, rounded half up as the fraction is written: in binary, 0.29 x 50 falls short of 14.5. */
export function roundedShare(fraction: number, count: number): number {
  const [mantissa, exponent] = fraction.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const denominator = BigInt(`1${'0'.repeat(digits.length - 1 - Number(exponent))}`);
  return Number((2n * BigInt(digits) * BigInt(count) + denominator) / (2n * denominator));
}
