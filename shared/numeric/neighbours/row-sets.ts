import { type LabelledPoints, rowsByClass } from '../points.ts';

/** For each of `total` rows, 1 if it is listed. */
export function maskOf(rows: Iterable<number>, total: number): Uint8Array {
  const mask = new Uint8Array(total);
  for (const row of rows) mask[row] = 1;
  return mask;
}

/** The rows of a mask, in ascending order. */
export function rowsOf(mask: Uint8Array): Int32Array {
  const rows = new Int32Array(mask.length);
  let count = 0;
  for (let row = 0; row < mask.length; row++) if (mask[row]) rows[count++] = row;
  return rows.slice(0, count);
}

/** A sorted copy. Equal values go in ascending row number, in either direction. */
export function sortedBy(
  rows: Int32Array,
  values: ArrayLike<number>,
  direction: 'ascending' | 'descending',
): Int32Array {
  const sign = direction === 'ascending' ? 1 : -1;
  return Int32Array.from(Array.from(rows).sort((a, b) => sign * (values[a] - values[b]) || a - b));
}

/** The given rows of each class that has any, in their order. */
export function groupByClass(rows: Int32Array, { y, classCount }: LabelledPoints): Map<number, Int32Array> {
  const labels = rows.map((row) => y[row]);
  const groups = rowsByClass(labels, classCount).map((indices) => indices.map((index) => rows[index]));
  return new Map([...groups.entries()].filter(([, group]) => group.length > 0));
}
