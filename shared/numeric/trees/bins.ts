import { midpoint } from '../kernels/assembly/midpoint.ts';
import { allRows, classSizes, type Points } from '../points.ts';
import { rankColumns } from './ranks.ts';

const MOST_BINS = 255;
/** LightGBM's least rows in a bin. Small sets, which have room for finer bins, get them. */
const LEAST_BIN_ROWS = 3;

export interface BinnedColumn {
  /** The bin of each training row, and then of each test row. */
  bins: Uint8Array;
  /** The number of the last bin, which is also the number of possible cuts. */
  cuts: number;
}

/** The first rank of each bin but the first. A bin ends once it has `size` rows, or before a value with that many. */
function binStarts(rowsOfRank: Int32Array, size: number): number[] {
  const starts: number[] = [];
  for (let rank = 1, rows = rowsOfRank[0]; rank < rowsOfRank.length && starts.length < MOST_BINS; rank++) {
    if (rows >= size || rowsOfRank[rank] >= size) {
      starts.push(rank);
      rows = 0;
    }
    rows += rowsOfRank[rank];
  }
  return starts;
}

/** Bisects for a size that just keeps the bins within their limit. */
function finestBinStarts(rowsOfRank: Int32Array, rows: number): number[] {
  let low = Math.min(LEAST_BIN_ROWS, Math.ceil(rows / MOST_BINS));
  let high = rowsOfRank.length <= MOST_BINS ? low : rows;
  while (low < high) {
    const size = Math.min(2 * low, (low + high) >> 1);
    if (binStarts(rowsOfRank, size).length < MOST_BINS) high = size;
    else low = size + 1;
  }
  return binStarts(rowsOfRank, high);
}

function copyColumn({ rows, columns, x }: Points, column: number, out: Float64Array): void {
  for (let row = 0; row < rows; row++) out[row] = x[row * columns + column];
}

/** The distinct values, ascending, and the rows of each. The two ends, which fill most sparse columns, need no sorting. */
function countValues(x: Float64Array, inner: Float64Array): { values: Float64Array; rowsOfRank: Int32Array } {
  let low = x[0];
  let high = x[0];
  for (let row = 1; row < x.length; row++) {
    if (x[row] < low) low = x[row];
    if (x[row] > high) high = x[row];
  }
  inner[0] = low;
  inner[1] = high;
  let count = 2;
  let lowRows = 0;
  for (let row = 0; row < x.length; row++) {
    inner[count] = x[row];
    count += +(x[row] > low) & +(x[row] < high);
    lowRows += +(x[row] === low);
  }
  const { ranks, values } = rankColumns({ rows: count, columns: 1, x: inner }, allRows(count));
  const rowsOfRank = classSizes(ranks, values.length);
  rowsOfRank[values.length - 1] = x.length - lowRows - (count - 2);
  rowsOfRank[0] = lowRows;
  return { values, rowsOfRank };
}

/** Bisects without a branch, for which the thresholds are padded to a power of two. */
function assignBins(x: Float64Array, thresholds: number[], isReversed: boolean): Uint8Array {
  const cuts = thresholds.length;
  const padded = new Float64Array(1 << (32 - Math.clz32(cuts))).fill(Infinity);
  padded.set(thresholds);
  const bins = new Uint8Array(x.length);
  for (let row = 0; row < x.length; row++) {
    let bin = 0;
    for (let step = padded.length >> 1; step > 0; step >>= 1) bin += step & -+(padded[bin + step - 1] < x[row]);
    bins[row] = isReversed ? cuts - bin : bin;
  }
  return bins;
}

/**
 * Cuts each column into bins of about equally many training rows, at midpoints between values. The bins are numbered
 * towards the fuller end, since the last bin costs a histogram nothing.
 */
export function binColumns(train: Points, test: Points): BinnedColumn[] {
  const x = new Float64Array(train.rows + test.rows);
  const scratch = new Float64Array(train.rows + 3);
  return Array.from({ length: train.columns }, (_, column) => {
    copyColumn(train, column, x);
    copyColumn(test, column, x.subarray(train.rows));
    const { values, rowsOfRank } = countValues(x.subarray(0, train.rows), scratch);
    const thresholds = finestBinStarts(rowsOfRank, train.rows).map((rank) => midpoint(values[rank - 1], values[rank]));
    return { bins: assignBins(x, thresholds, rowsOfRank[0] > rowsOfRank[values.length - 1]), cuts: thresholds.length };
  });
}
