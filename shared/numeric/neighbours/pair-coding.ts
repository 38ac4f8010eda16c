import type { Workspace } from '../kernels/pool.ts';
import type { Points } from '../points.ts';
import { type PairKernel, pairPool, type RowRange, recordShape, TILE, tilesOf } from './pair-kernel.ts';

/** How rows become records: see `assembly/pair-records.ts`. Any centre and any axes give the same neighbours. */
export interface Coding {
  centre: Float64Array;
  /** The largest squared distance from the centre. */
  extent: number;
  /** One after the other. Each has length 1, or is all zeros. */
  axes: Float64Array;
}

export interface CodingJob {
  kind: 'code';
  points: Points;
  coding: Coding;
  block: RowRange;
  records: Int32Array;
}

const POWER_ITERATIONS = 2;
/** What is left of a vector below this share of its length is rounding error, and no direction. */
const NEGLIGIBLE = 1e-9;

function layOut({ kernel, arena }: Workspace<PairKernel>, columns: number) {
  const { pairs, sketchPairs, words } = recordShape(columns);
  const width = 2 * sketchPairs;
  const [values, codes, norms, coordinates] = [8 * columns, 4 * pairs, 4, 8 * width].map((bytes) =>
    arena.reserve(TILE * bytes),
  );
  const [centre, axes] = [arena.reserve(8 * columns), arena.reserve(8 * columns * width)];
  kernel.attachRows(columns, values, centre, codes, norms);
  kernel.setRecordShape(sketchPairs, words);
  return { width, words, values, coordinates, centre, axes };
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

/** Gram-Schmidt, twice over, which leaves the vectors orthogonal to the last bits. */
function orthonormalise(vectors: Float64Array, columns: number): void {
  const done: Float64Array[] = [];
  for (let start = 0; start < vectors.length; start += columns) {
    const vector = vectors.subarray(start, start + columns);
    const before = Math.sqrt(dot(vector, vector));
    for (const axis of [...done, ...done]) {
      const along = dot(vector, axis);
      for (let column = 0; column < columns; column++) vector[column] -= along * axis[column];
    }
    const length = Math.sqrt(dot(vector, vector));
    const factor = length > NEGLIGIBLE * Math.max(1, before) ? 1 / length : 0;
    for (let column = 0; column < columns; column++) vector[column] *= factor;
    done.push(vector);
  }
}

/** The axes are roughly the principal components of a sample, found by subspace iteration. */
export function fitCoding({ rows, columns, x }: Points): Coding {
  using workspace = pairPool.borrow();
  const { kernel, arena } = workspace;
  const at = layOut(workspace, columns);
  const transposedAt = arena.reserve(8 * TILE * (columns + 3));
  const productsAt = arena.reserve(8 * at.width * (columns + 3));
  const values = arena.f64(at.values, TILE * columns);
  const loadSample = (): void => {
    for (let drawn = 0; drawn < TILE; drawn++) {
      const row = Math.floor((drawn * rows) / TILE);
      values.set(x.subarray(row * columns, (row + 1) * columns), drawn * columns);
    }
  };

  loadSample();
  kernel.fitCentre(TILE);
  let extent = 0;
  for (const { first, end } of tilesOf({ first: 0, end: rows })) {
    values.set(x.subarray(first * columns, end * columns));
    extent = Math.max(extent, kernel.extentOf(end - first));
  }
  kernel.fitScale(extent);

  loadSample();
  kernel.scaleRows(TILE);
  const padded = 4 * Math.ceil(columns / 4);
  const transposed = arena.f64(transposedAt, TILE * padded).fill(0);
  for (let index = 0; index < values.length; index++)
    transposed[(index % columns) * TILE + Math.floor(index / columns)] = values[index];
  const axes = arena.f64(at.axes, at.width * columns);
  axes.set(values.subarray(0, axes.length));
  for (let iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
    kernel.multiply(at.axes, at.width, at.values, TILE, columns, at.coordinates);
    kernel.multiply(at.coordinates, at.width, transposedAt, padded, TILE, productsAt);
    for (let axis = 0; axis < at.width; axis++)
      axes.set(arena.f64(productsAt + 8 * axis * padded, columns), axis * columns);
    orthonormalise(axes, columns);
  }
  return { centre: arena.f64(at.centre, columns).slice(), extent, axes: axes.slice() };
}

export function codeBlock({ points: { columns, x }, coding, block, records }: CodingJob): void {
  using workspace = pairPool.borrow();
  const { kernel, arena } = workspace;
  const at = layOut(workspace, columns);
  const recordsAt = arena.reserve(4 * TILE * at.words);
  arena.f64(at.centre, columns).set(coding.centre);
  arena.f64(at.axes, coding.axes.length).set(coding.axes);
  kernel.fitScale(coding.extent);
  for (const { first, end } of tilesOf(block)) {
    const count = end - first;
    arena.f64(at.values, count * columns).set(x.subarray(first * columns, end * columns));
    kernel.encodeRows(count);
    kernel.scaleRows(count);
    kernel.multiply(at.values, count, at.axes, at.width, columns, at.coordinates);
    kernel.writeRecords(count, at.coordinates, recordsAt);
    records.set(arena.i32(recordsAt, count * at.words), first * at.words);
  }
}
