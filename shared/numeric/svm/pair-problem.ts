import type { ClassRows } from './training-set.ts';
import { addressesOf, padToTiles, type StoredRows, type SvmWorkspace, TILE_ROWS } from './workspace.ts';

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

/** Returns the address of the class as `svm-distances.ts` reads it. */
function storeClass({ arena, kernel }: SvmWorkspace, train: StoredRows, { rows }: ClassRows): number {
  const points = arena.store(addressesOf(train, rows));
  const tiles = arena.reserve(padToTiles(rows.length) * train.columns * 4);
  kernel.tileRows(points, rows.length, train.columns, tiles);
  const toOwnClass = arena.store(new Int32Array(rows.length));
  return arena.store(Uint32Array.of(rows.length, points, tiles, toOwnClass, arena.reserve(rows.length * 4)));
}

/** Divides `cacheBytes` among the three caches, and gives none more than it can fill. */
function cacheSizes(
  classes: ClassRows[],
  columns: number,
  capacity: number,
  cacheBytes: number,
): Record<'ownClass' | 'otherClass' | 'kernels', number> {
  const sizes = classes.map(({ rows }) => padToTiles(rows.length)).sort((a, b) => b - a);
  const forDistances = columns > FEW_COLUMNS ? cacheBytes * 0.75 : 0;
  const allOwnClass = sizes.reduce((bytes, size) => bytes + size * size * 4, 0);
  const otherClass = Math.min(2 * sizes[0] * sizes[1] * 4, Math.max(forDistances - allOwnClass, forDistances / 2));
  const slotBytes = (capacity + TILE_ROWS) * 4;
  return {
    ownClass: Math.min(allOwnClass, forDistances - otherClass),
    otherClass,
    kernels: Math.min(capacity * slotBytes, Math.max(cacheBytes * 0.25, LEAST_KERNEL_ROWS * slotBytes)),
  };
}

/** Reserves room for pairs of up to `capacity` rows. The function returned hands the kernel a pair of `classes`. */
export function pairLoader(
  workspace: SvmWorkspace,
  train: StoredRows,
  classes: ClassRows[],
  capacity: number,
  cacheBytes: number,
): (first: number, second: number) => PairProblem {
  const { arena, kernel } = workspace;
  const bytes = cacheSizes(classes, train.columns, capacity, cacheBytes);
  const mostMembers = Math.min(capacity, WORKING_SET);
  const at = {
    classes: classes.map((rows) => storeClass(workspace, train, rows)),
    bounds: arena.reserve(capacity * 8),
    scores: arena.reserve(capacity * 8),
    kernelTables: arena.reserve(capacity * 12),
    workingMatrix: arena.reserve(mostMembers * mostMembers * 4),
    kernels: arena.reserve(bytes.kernels),
    otherClass: arena.reserve(bytes.otherClass),
  };
  kernel.useOwnClassCache(train.columns, arena.reserve(bytes.ownClass), bytes.ownClass);
  kernel.useWorkingMatrix(at.workingMatrix);
  const negatedCopiesOf = classes.map(({ copies }) => copies.map((count) => -count));

  return (first, second) => {
    kernel.usePair(at.classes[first], at.classes[second]);
    kernel.useOtherClassCache(at.classes[first], at.classes[second], at.otherClass, bytes.otherClass);
    kernel.useKernelCache(at.kernelTables, at.kernels, bytes.kernels);
    kernel.useBounds(at.bounds, at.scores);
    const count = classes[first].rows.length + classes[second].rows.length;
    return {
      rows: join(new Int32Array(count), classes[first].rows, classes[second].rows),
      bounds: join(arena.f64(at.bounds, padToTiles(count)).fill(0), classes[first].copies, negatedCopiesOf[second]),
    };
  };
}
