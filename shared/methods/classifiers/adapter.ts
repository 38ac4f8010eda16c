import { argMax, classSizes, type Points } from '../../numeric/points.ts';

/** Rows as the arrays that other packages take. */
export function rowArrays({ rows, columns, x }: Points): number[][] {
  return Array.from({ length: rows }, (_, row) => {
    const values = new Array<number>(columns);
    for (let column = 0; column < columns; column++) values[column] = x[row * columns + column];
    return values;
  });
}

/** The packages give a tied vote to whichever class they met first; ours goes to the lowest class. */
export function elect(votes: number[], classCount: number): number {
  return argMax(classSizes(Int32Array.from(votes), classCount));
}
