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
