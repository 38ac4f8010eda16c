import { type Random, shuffle } from '../numeric/random.ts';
import { roundedShare } from '../numeric/shares.ts';
import type { Table } from './table.ts';

/**
 * The table with `share` of these rows moved to another class, each as likely as the next. With the same stream, a
 * larger share makes the same changes and more, so that levels of noise are paired.
 */
export function withLabelNoise(table: Table, rows: Int32Array, share: number, random: Random): Table {
  const labels = table.labels.slice();
  const classCount = table.classes.length;
  for (const row of shuffle(rows.slice(), random).subarray(0, roundedShare(share, rows.length)))
    labels[row] = (labels[row] + 1 + random.below(classCount - 1)) % classCount;
  return { ...table, labels };
}
