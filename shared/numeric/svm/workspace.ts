import { KernelPool, type Workspace } from '../kernels/pool.ts';

/** Arrays are passed as addresses. `assembly/svm-*.ts` describe each function. */
interface SvmKernel {
  useRows(firstCount: number, secondCount: number, columns: number, points: number, tiles: number): void;
  useDistanceCache(table: number, firstTable: number, secondTable: number, room: number, bytes: number): void;
  useOwnClassCache(room: number, bytes: number): void;
  useKernelCache(tables: number, room: number, bytes: number): void;
  useGamma(gamma: number): void;
  useWorkingMatrix(address: number): void;
  useBounds(bounds: number, scores: number): void;
  subtractRows(gradient: number, rows: number, weights: number, count: number, singleLimit: number): void;
  solve(alphas: number, gradient: number, cost: number, singleLimit: number, stepLimit: number): number;
  freeCount(): number;
  boundedCount(): number;
  measureTile(tile: number, columns: number, points: number, count: number, room: number): void;
  weighTile(gamma: number): void;
  addTerms(supports: number, weights: number, count: number, resume: boolean): void;
  storeSums(out: number): void;
  vote(threshold: number, first: number, second: number, cells: number, stride: number): void;
}

export type SvmWorkspace = Workspace<SvmKernel>;

export const svmPool = new KernelPool<SvmKernel>('svm', { keptBytes: Infinity });

export const TILE_ROWS = 16;

export function padToTiles(rows: number): number {
  return Math.ceil(rows / TILE_ROWS) * TILE_ROWS;
}

/** Copies one row of `x` to row `index` of `tiles`, where each 16 rows are stored column by column. */
export function tileRow(x: Float32Array, row: number, columns: number, tiles: Float32Array, index: number): void {
  const lane = index % TILE_ROWS;
  const start = (index - lane) * columns + lane;
  for (let column = 0; column < columns; column++) tiles[start + column * TILE_ROWS] = x[row * columns + column];
}

/** The training rows in single precision, and the address of their copy in the kernel's memory. */
export interface StoredRows {
  rows: number;
  columns: number;
  x: Float32Array;
  address: number;
}
