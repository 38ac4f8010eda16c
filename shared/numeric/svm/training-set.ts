import { type LabelledPoints, type Points, rowsByClass } from '../points.ts';

/** The distinct rows of one class, and how often each occurs. */
export interface ClassRows {
  label: number;
  rows: number[];
  copies: number[];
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

/** Rounds to single precision, relative to `origin`, so that no digits are spent on an offset that all rows share. */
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
export function distinctRows({ y, classCount, columns }: LabelledPoints, singles: Float32Array): ClassRows[] {
  const bits = new Int32Array(singles.buffer, singles.byteOffset, singles.length);
  const equal = (a: number, b: number): boolean => {
    for (let column = 0; column < columns; column++) {
      if (bits[a * columns + column] !== bits[b * columns + column]) return false;
    }
    return true;
  };

  return rowsByClass(y, classCount).flatMap((members, label) => {
    const distinct: ClassRows = { label, rows: [], copies: [] };
    const placeOfHash = new Map<number, number>();
    for (const row of members) {
      let hash = 0;
      for (let at = row * columns; at < (row + 1) * columns; at++) {
        hash = Math.imul(hash ^ (hash >>> 15) ^ bits[at], 0x9e3779b1);
      }
      const place = placeOfHash.get(hash >> 2);
      if (place !== undefined && equal(row, distinct.rows[place])) {
        distinct.copies[place]++;
      } else {
        placeOfHash.set(hash >> 2, distinct.rows.length);
        distinct.rows.push(row);
        distinct.copies.push(1);
      }
    }
    return members.length > 0 ? [distinct] : [];
  });
}
