import { setShares } from '../../numeric/class-scores.ts';
import { argMax, classSizes, type Points } from '../../numeric/points.ts';

/** Rows as the arrays that other packages take. */
export function rowArrays({ rows, columns, x }: Points): number[][] {
  return Array.from({ length: rows }, (_, row) => {
    const values = new Array<number>(columns);
    for (let column = 0; column < columns; column++) values[column] = x[row * columns + column];
    return values;
  });
}

/**
 * The class that wins each test row's vote, and on request each class's share of it.
 * The packages give a tied vote to whichever class they met first; ours goes to the lowest class.
 */
export function elect(votesByRow: number[][], classCount: number, scores?: Float64Array): Int32Array {
  return Int32Array.from(votesByRow, (votes, row) => {
    const counts = classSizes(Int32Array.from(votes), classCount);
    if (scores) setShares(scores, row, counts);
    return argMax(counts);
  });
}
