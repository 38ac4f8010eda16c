import { argMax, classSizes, type Points } from '../../numeric/points.ts';

/** Rows as the arrays that other packages take. */
export function rowArrays({ rows, columns, x }: Points): number[][] {
  return Array.from({ length: rows }, (_, row) => Array.from(x.subarray(row * columns, (row + 1) * columns)));
}

/** The packages give a tied vote to whichever class they met first; ours goes to the lowest class. */
export function elect(votes: number[], classCount: number): number {
  return argMax(classSizes(Int32Array.from(votes), classCount));
}
