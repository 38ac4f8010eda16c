import { KernelPool, type Workspace } from '../kernels/pool.ts';

/** Arrays are passed as addresses. `assembly/svm-*.ts` describe each function. */
interface SvmKernel {
  usePair(first: number, second: number): void;
  useOwnClassCache(columns: number, room: number, bytes: number): void;
  useOtherClassCache(first: number, second: number, room: number, bytes: number): void;
  useKernelCache(tables: number, room: number, bytes: number): void;
  useGamma(gamma: number): void;
  useWorkingMatrix(address: number): void;
  useBounds(bounds: number, scores: number): void;
  useTerms(rows: number, weights: number): void;
  tileRows(points: number, count: number, columns: number, tiles: number): void;
  differLittle(alphas: number, known: number): boolean;
  listChanges(alphas: number, base: number, factor: number, rows: number, weights: number): number;
  computeGradient(state: number, cost: number, known: number, knownCost: number, singleLimit: number): void;
  scaleUp(smaller: number, state: number, ratio: number): void;
  solve(state: number, cost: number, singleLimit: number, stepLimit: number): number;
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

/** Rows in single precision, one after the other in the kernel's memory. */
export interface StoredRows {
  rows: number;
  columns: number;
  address: number;
}

/** Where each of the listed rows begins. */
export function addressesOf({ columns, address }: StoredRows, rows: Int32Array): Int32Array {
  return rows.map((row) => address + row * columns * 4);
}
