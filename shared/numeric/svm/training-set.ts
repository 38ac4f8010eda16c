import { firstCopies } from '../copies.ts';
import { classSizes, type LabelledPoints, type Points, rowsByClass } from '../points.ts';

/** The distinct rows of one class, and how often each occurs. */
export interface ClassRows {
  label: number;
  rows: Int32Array;
  copies: Int32Array;
}

/** Far enough that every kernel value is nil, and near enough that a squared distance stays finite. */
const FARTHEST = 1e15;

const ORIGIN_SAMPLE = 15;

/** Each column's median over the first rows: a typical value, also where one of them is an outlier. */
export function originOf({ rows, columns, x }: Points): Float64Array {
  const sample = new Float64Array(Math.min(rows, ORIGIN_SAMPLE));
  return new Float64Array(columns).map((_, column) => {
    for (let row = 0; row < sample.length; row++) sample[row] = x[row * columns + column];
    return sample.sort()[sample.length >> 1];
  });
}

/** Rounds to single precision, relative to `origin`, so that no digits are spent on an offset that all rows alpha. */
export function toSingles({ rows, columns, x }: Points, origin: Float64Array): Float32Array {
  const singles = new Float32Array(rows * columns);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      const value = x[at] - origin[column];
      singles[at] = Math.abs(value) < FARTHEST ? value : Math.sign(value) * FARTHEST;
    }
  }
  return singles;
}

/** The classes that occur. Copies of a row act as one row whose bound is that many times C. */
export function distinctRows(train: LabelledPoints, singles: Float32Array): ClassRows[] {
  const firstOf = firstCopies(train, singles);
  const copiesOf = classSizes(firstOf, train.rows);
  return rowsByClass(train.y, train.classCount).flatMap((members, label) => {
    const rows = members.filter((row) => copiesOf[row] > 0);
    return rows.length > 0 ? [{ label, rows, copies: rows.map((row) => copiesOf[row]) }] : [];
  });
}
