import { classSizes, type LabelledPoints, rowsByClass } from '../../numeric/points.ts';
import { type Random, shuffle } from '../../numeric/random.ts';
import { number } from '../parameters.ts';

export const keep = number({ about: 'The fraction of rows that remain.', default: 0.1, above: 0, max: 1 });

/** `fraction` x `count`, rounded half up as the fraction is written: in binary, 0.29 x 50 falls short of 14.5. */
export function roundedShare(fraction: number, count: number): number {
  const [mantissa, exponent] = fraction.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const denominator = BigInt(`1${'0'.repeat(digits.length - 1 - Number(exponent))}`);
  return Number((2n * BigInt(digits) * BigInt(count) + denominator) / (2n * denominator));
}

/**
 * Shares `places` among classes of these sizes. Each class gets one, the larger first if they run out,
 * and each further place goes to the class that is furthest below its proportion.
 */
export function quotas(sizes: Int32Array, places: number): Int32Array {
  const rows = sizes.reduce((sum, size) => sum + size, 0);
  const firstClaims: { label: number; shortfall: number }[] = [];
  const furtherClaims: typeof firstClaims = [];
  sizes.forEach((size, label) => {
    // Shortfalls are multiplied by the row count, so that they are whole numbers and ties are exact.
    for (let held = 0; held < size && held * rows <= places * size; held++) {
      (held === 0 ? firstClaims : furtherClaims).push({ label, shortfall: places * size - held * rows });
    }
  });
  const claims = [firstClaims, furtherClaims].flatMap((list) => list.sort((a, b) => b.shortfall - a.shortfall));
  const granted = new Int32Array(sizes.length);
  for (const { label } of claims.slice(0, places)) granted[label]++;
  return granted;
}

/** How many rows a selector of fixed size leaves: at least one for each class. */
export function keptCount(train: LabelledPoints, fraction: number): number {
  const classes = classSizes(train.y, train.classCount).filter((size) => size > 0).length;
  return Math.max(classes, roundedShare(fraction, train.rows));
}

/** `count` rows in ascending order, each class's quota drawn without replacement. */
export function drawRows(train: LabelledPoints, count: number, random: Random): Int32Array {
  const granted = quotas(classSizes(train.y, train.classCount), count);
  const drawn = rowsByClass(train.y, train.classCount).flatMap((rows, label) => [
    ...shuffle(rows, random).subarray(0, granted[label]),
  ]);
  return Int32Array.from(drawn).sort();
}
