import type { ClassRows } from './training-set.ts';
import { addressesOf, padToTiles, type StoredRows, type SvmWorkspace } from './workspace.ts';

/** The most members that a working set has, as in `svm-smo.ts`. */
const WORKING_SET = 512;
const LEAST_KERNEL_ROWS = 16;
/** Up to here, computing a distance is as fast as fetching it from memory. */
const FEW_COLUMNS = 5;

export interface PairProblem {
  /** The training row at each index. The first class, whose y is 1, comes first. */
  rows: Int32Array;
  /** At each index, y times the row's copies. It is padded to whole tiles with 0, which no solution can use. */
  bounds: Float64Array;
}

function join<Out extends Int32Array | Float64Array>(out: Out, first: Int32Array, second: Int32Array): Out {
  out.set(first);
  out.set(second, first.length);
  return out;
}

/** Reserves room for pairs of up to `capacity` rows. The function returned hands the kernel a pair of `classes`. */
export function pairLoader(
  { arena, kernel }: SvmWorkspace,
  train: StoredRows,
  classes: ClassRows[],
  capacity: number,
  cacheBytes: number,
): (first: number, second: number) => PairProblem {
  const { columns } = train;
  const matrixBytes = capacity * capacity * 4;
  const forDistances = columns > FEW_COLUMNS ? cacheBytes * 0.75 : 0;
  const distanceBytes = Math.min(matrixBytes, forDistances);
  const allOwnBytes = classes.reduce((bytes, { rows }) => bytes + rows.length * rows.length * 4, 0);
  const ownBytes = classes.length > 2 ? Math.min(allOwnBytes, forDistances - distanceBytes) : 0;
  const kernelBytes = Math.min(matrixBytes, Math.max(cacheBytes * 0.25, LEAST_KERNEL_ROWS * capacity * 4));
  const at = {
    points: arena.reserve(capacity * 4),
    tiles: arena.reserve(capacity * columns * 4),
    bounds: arena.reserve(capacity * 8),
    scores: arena.reserve(capacity * 8),
    distanceTable: arena.reserve(capacity * 4),
    ownTables: classes.map(({ rows }) => arena.reserve(rows.length * 4)),
    kernelTables: arena.reserve(capacity * 12),
    workingMatrix: arena.reserve(Math.min(matrixBytes, WORKING_SET * WORKING_SET * 4)),
    kernels: arena.reserve(kernelBytes),
    distances: arena.reserve(distanceBytes),
  };
  kernel.useOwnClassCache(arena.reserve(ownBytes), ownBytes);
  for (const [index, { rows }] of classes.entries()) arena.i32(at.ownTables[index], rows.length).fill(0);

  const pointsOf = classes.map(({ rows }) => addressesOf(train, rows));
  const negatedCopiesOf = classes.map(({ copies }) => copies.map((count) => -count));

  return (firstIndex, secondIndex) => {
    const first = classes[firstIndex];
    const second = classes[secondIndex];
    const count = first.rows.length + second.rows.length;
    const padded = padToTiles(count);
    const rows = join(new Int32Array(count), first.rows, second.rows);
    const bounds = join(arena.f64(at.bounds, padded).fill(0), first.copies, negatedCopiesOf[secondIndex]);
    join(arena.i32(at.points, padded).fill(train.address), pointsOf[firstIndex], pointsOf[secondIndex]);
    kernel.tileRows(at.points, count, columns, at.tiles);
    kernel.useRows(first.rows.length, second.rows.length, columns, at.points, at.tiles);
    const { ownTables } = at;
    kernel.useDistanceCache(
      at.distanceTable,
      ownTables[firstIndex],
      ownTables[secondIndex],
      at.distances,
      distanceBytes,
    );
    kernel.useKernelCache(at.kernelTables, at.kernels, kernelBytes);
    kernel.useBounds(at.bounds, at.scores);
    kernel.useWorkingMatrix(at.workingMatrix);
    return { rows, bounds };
  };
}
