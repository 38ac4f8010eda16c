/** Encoded rows, one after the other in `x`. Threads and caches share them: never write to an input. */
export interface Points {
  readonly rows: number;
  readonly columns: number;
  readonly x: Float64Array;
}

/** Points with a class each. Classes are numbered from 0 over the whole dataset, so some may not occur here. */
export interface LabelledPoints extends Points {
  readonly y: Int32Array;
  readonly classCount: number;
}

/** 0, 1, ..., count - 1 */
export function allRows(count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** From this many columns on, a block copy repays the view that it needs. */
const WIDE_ROW = 48;

export function takeRows(points: LabelledPoints, rows: ArrayLike<number>): LabelledPoints {
  const { columns, classCount } = points;
  const x = new Float64Array(rows.length * columns);
  const y = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    const from = rows[index] * columns;
    if (columns >= WIDE_ROW) x.set(points.x.subarray(from, from + columns), index * columns);
    else for (let column = 0; column < columns; column++) x[index * columns + column] = points.x[from + column];
    y[index] = points.y[rows[index]];
  }
  return { rows: rows.length, columns, x, y, classCount };
}

/** The rows of all the sets, one set after the other. */
export function joinPoints(sets: readonly LabelledPoints[]): LabelledPoints {
  const { columns, classCount } = sets[0];
  const rows = sets.reduce((sum, set) => sum + set.rows, 0);
  const joined = { rows, columns, x: new Float64Array(rows * columns), y: new Int32Array(rows), classCount };
  let start = 0;
  for (const set of sets) {
    joined.x.set(set.x, start * columns);
    joined.y.set(set.y, start);
    start += set.rows;
  }
  return joined;
}

export function classSizes(y: Int32Array, classCount: number): Int32Array {
  const sizes = new Int32Array(classCount);
  for (let row = 0; row < y.length; row++) sizes[y[row]]++;
  return sizes;
}

/** The classes that occur, in ascending order. */
export function presentClasses(y: Int32Array, classCount: number): number[] {
  return [...classSizes(y, classCount)].flatMap((size, label) => (size > 0 ? [label] : []));
}

/** For each class, its row numbers in ascending order. */
export function rowsByClass(y: Int32Array, classCount: number): Int32Array[] {
  const groups = Array.from(classSizes(y, classCount), (size) => new Int32Array(size));
  const filled = new Int32Array(classCount);
  for (let row = 0; row < y.length; row++) groups[y[row]][filled[y[row]]++] = row;
  return groups;
}

/** The index of the largest value; the lowest index wins a tie, as the lowest class wins a tied vote. */
export function argMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}
