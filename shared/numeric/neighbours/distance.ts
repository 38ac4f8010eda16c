import type { Points } from '../points.ts';

/** The squared Euclidean distance, summed in column order: the kernel's gives the same bits. */
export function squaredDistance(a: Points, rowOfA: number, b: Points, rowOfB: number): number {
  const { columns, x } = a;
  let sum = 0;
  for (let column = 0; column < columns; column++) {
    const gap = x[rowOfA * columns + column] - b.x[rowOfB * columns + column];
    sum += gap * gap;
  }
  return sum;
}

/** For each row, its squared distance to the mean of all rows. */
export function distancesToMean(points: Points): Float64Array {
  const { rows, columns, x } = points;
  const sums = new Float64Array(columns);
  for (let at = 0; at < x.length; at++) sums[at % columns] += x[at];
  const mean = { rows: 1, columns, x: sums.map((sum) => sum / rows) };
  return Float64Array.from({ length: rows }, (_, row) => squaredDistance(points, row, mean, 0));
}
