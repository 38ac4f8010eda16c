// Rows are added four at a time, in their order, which spares three in four loads and stores of the sums.
import type { Points } from './points.ts';

/** For each column, the sum over `rows` of the value less `centre`'s. */
export function sumDeviations({ x, columns }: Points, rows: Int32Array, centre: Float64Array): Float64Array {
  const sums = new Float64Array(columns);
  let index = 0;
  for (; index + 4 <= rows.length; index += 4) {
    const a = rows[index] * columns;
    const b = rows[index + 1] * columns;
    const c = rows[index + 2] * columns;
    const d = rows[index + 3] * columns;
    for (let column = 0; column < columns; column++) {
      const mid = centre[column];
      sums[column] =
        sums[column] + (x[a + column] - mid) + (x[b + column] - mid) + (x[c + column] - mid) + (x[d + column] - mid);
    }
  }
  for (const row of rows.subarray(index)) {
    for (let column = 0; column < columns; column++) sums[column] += x[row * columns + column] - centre[column];
  }
  return sums;
}

function square(value: number): number {
  return value * value;
}

/** The same for the squares of those differences. */
export function sumSquaredDeviations({ x, columns }: Points, rows: Int32Array, centre: Float64Array): Float64Array {
  const sums = new Float64Array(columns);
  let index = 0;
  for (; index + 4 <= rows.length; index += 4) {
    const a = rows[index] * columns;
    const b = rows[index + 1] * columns;
    const c = rows[index + 2] * columns;
    const d = rows[index + 3] * columns;
    for (let column = 0; column < columns; column++) {
      const mid = centre[column];
      const half = sums[column] + square(x[a + column] - mid) + square(x[b + column] - mid);
      sums[column] = half + square(x[c + column] - mid) + square(x[d + column] - mid);
    }
  }
  for (const row of rows.subarray(index)) {
    for (let column = 0; column < columns; column++) sums[column] += square(x[row * columns + column] - centre[column]);
  }
  return sums;
}
