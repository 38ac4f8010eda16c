import type { ClassRows } from './training-set.ts';
import { type PlacedRows, padToTiles, tileRow, type Workspace } from './workspace.ts';

/** The most members that a working set has, as in `svm-smo.ts`. */
const WORKING_SET = 512;
const LEAST_KERNEL_ROWS = 16;
/** Up to here, computing a distance is as fast as fetching it from memory. */
const FEW_COLUMNS = 5;

export interface PairProblem {
  /** The training row at each place. The first class, whose y is 1, comes first. */
  rows: number[];
  /** At each place, y times the row's copies. It is padded to whole tiles with 0, which no solution can use. */
  limits: Float64Array;
}

/** Reserves room for pairs of up to `capacity` rows. The function returned makes a pair the kernel's current one. */
export function pairLoader(
  { arena, kernel }: Workspace,
  { x, columns, address }: PlacedRows,
  capacity: number,
  cacheBytes: number,
): (first: ClassRows, second: ClassRows) => PairProblem {
  const matrixBytes = capacity * capacity * 4;
  const distanceBytes = columns > FEW_COLUMNS ? Math.min(matrixBytes, cacheBytes * 0.75) : 0;
  const kernelBytes = Math.min(matrixBytes, Math.max(cacheBytes * 0.25, LEAST_KERNEL_ROWS * capacity * 4));
  const at = {
    points: arena.reserve(capacity * 4),
    tiles: arena.reserve(capacity * columns * 4),
    limits: arena.reserve(capacity * 8),
    scores: arena.reserve(capacity * 8),
    tables: arena.reserve(capacity * 16),
    workingMatrix: arena.reserve(Math.min(matrixBytes, WORKING_SET * WORKING_SET * 4)),
    kernels: arena.reserve(kernelBytes),
    distances: arena.reserve(distanceBytes),
  };

  return (first, second) => {
    const rows = first.rows.concat(second.rows);
    const padded = padToTiles(rows.length);
    const points = arena.i32(at.points, padded).fill(address);
    const tiles = arena.f32(at.tiles, padded * columns).fill(0);
    const limits = arena.f64(at.limits, padded).fill(0);
    const split = first.rows.length;
    for (let place = 0; place < rows.length; place++) {
      points[place] = address + rows[place] * columns * 4;
      tileRow(x, rows[place], columns, tiles, place);
      limits[place] = place < split ? first.copies[place] : -second.copies[place - split];
    }
    kernel.useRows(padded, columns, at.points, at.tiles);
    kernel.useCaches(at.tables, at.distances, distanceBytes, at.kernels, kernelBytes);
    kernel.useLimits(at.limits, at.scores);
    kernel.useWorkingMatrix(at.workingMatrix);
    return { rows, limits };
  };
}
