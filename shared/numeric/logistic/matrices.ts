import { KernelPool, type Workspace } from '../kernels/pool.ts';

/** Rows of `columns` values, in the kernel's memory. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float64Array;
  workspace: Workspace<Kernel>;
}

interface Kernel {
  dotProducts(a: number, aRows: number, b: number, bRows: number, length: number, out: number): void;
  upperGram(a: number, rows: number, length: number, out: number): void;
  transpose(a: number, rows: number, columns: number, out: number): void;
  cholesky(gram: number, size: number, ridge: number): void;
  scaleRow(row: number, length: number, factor: number, out: number): void;
  softmax(scores: number, outputs: number, height: number, tops: number): number;
}

export const matrixPool = new KernelPool<Kernel>('logistic', { keptBytes: 64 << 20 });

export function roundUp(count: number, multiple: number): number {
  return Math.ceil(count / multiple) * multiple;
}

/** Matrices of zeros in these shapes. */
export function allocate(workspace: Workspace<Kernel>, shapes: [rows: number, columns: number][]): Matrix[] {
  const { arena } = workspace;
  const addresses = shapes.map(([rows, columns]) => arena.reserve(8 * rows * columns));
  return shapes.map(([rows, columns], at) => ({
    rows,
    columns,
    workspace,
    values: arena.f64(addresses[at], rows * columns).fill(0),
  }));
}

/** out = a bᵀ, for the first `rows` rows. The width must be even, and the row count of `b` a multiple of 4. */
export function multiplyTransposed(a: Matrix, rows: number, b: Matrix, out: Matrix): void {
  a.workspace.kernel.dotProducts(
    a.values.byteOffset,
    rows,
    b.values.byteOffset,
    b.rows,
    a.columns,
    out.values.byteOffset,
  );
}

/** The upper triangle of a aᵀ. */
export function upperGram(a: Matrix, out: Matrix): void {
  a.workspace.kernel.upperGram(a.values.byteOffset, a.rows, a.columns, out.values.byteOffset);
}

export function transpose(a: Matrix, out: Matrix): void {
  a.workspace.kernel.transpose(a.values.byteOffset, a.rows, a.columns, out.values.byteOffset);
}

/**
 * Turns each column of the first `outputs` rows into probabilities, and notes its top score. Returns the sum over the
 * columns of log Σ exp(score - top).
 */
export function softmax(scores: Matrix, outputs: number, tops: Matrix): number {
  return scores.workspace.kernel.softmax(scores.values.byteOffset, outputs, scores.columns, tops.values.byteOffset);
}

/** Two sums, since one would wait for each of its own additions. */
export function dot(a: Float64Array, aStart: number, b: Float64Array, bStart: number, length: number): number {
  let even = 0;
  let odd = 0;
  let at = 0;
  for (; at + 1 < length; at += 2) {
    even += a[aStart + at] * b[bStart + at];
    odd += a[aStart + at + 1] * b[bStart + at + 1];
  }
  return at < length ? even + odd + a[aStart + at] * b[bStart + at] : even + odd;
}

export function addScaled(target: Float64Array, factor: number, vector: Float64Array): Float64Array {
  for (let at = 0; at < target.length; at++) target[at] += factor * vector[at];
  return target;
}

/** The Cholesky factor of gram + ridge I in a lower triangle, from the upper triangle of gram, which it overwrites. */
export function cholesky({ rows, values, workspace }: Matrix, ridge: number): Float64Array {
  workspace.kernel.cholesky(values.byteOffset, rows, ridge);
  return values.slice();
}

/** Sets row `outRow` of `out` to a row of `a` times `factor`. */
export function scaleRow(a: Matrix, row: number, factor: number, out: Matrix, outRow: number): void {
  const rowBytes = 8 * a.columns;
  a.workspace.kernel.scaleRow(
    a.values.byteOffset + row * rowBytes,
    a.columns,
    factor,
    out.values.byteOffset + outRow * rowBytes,
  );
}

/** Solves L Lᵀ x = vector, in place. */
export function solveCholesky(lower: Float64Array, vector: Float64Array): void {
  const size = vector.length;
  for (let i = 0; i < size; i++) vector[i] = (vector[i] - dot(lower, i * size, vector, 0, i)) / lower[i * size + i];
  for (let i = size - 1; i >= 0; i--) {
    const solved = vector[i] / lower[i * size + i];
    vector[i] = solved;
    for (let j = 0; j < i; j++) vector[j] -= solved * lower[i * size + j];
  }
}
