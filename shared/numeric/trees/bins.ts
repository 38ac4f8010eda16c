import { midpoint } from '../kernels/assembly/midpoint.ts';
import { allRows, classSizes, type Points } from '../points.ts';
import { ColumnRanker, copyColumn } from './ranks.ts';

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

/** Bisects without a branch, for which the thresholds are padded to a power of two. */
function assignBins(values: Float64Array, thresholds: number[], isReversed: boolean): Uint8Array {
  const cuts = thresholds.length;
  const padded = new Float64Array(1 << (32 - Math.clz32(cuts))).fill(Infinity);
  padded.set(thresholds);
  const bins = new Uint8Array(values.length);
  for (let index = 0; index < values.length; index++) {
    let bin = 0;
    for (let step = padded.length >> 1; step > 0; step >>= 1) bin += step & -+(padded[bin + step - 1] < values[index]);
    bins[index] = isReversed ? cuts - bin : bin;
  }
  return bins;
}

function lookUp(binOfRank: Uint8Array, ranks: Int32Array, bins: Uint8Array): void {
  for (let row = 0; row < ranks.length; row++) bins[row] = binOfRank[ranks[row]];
}

/**
 * Cuts each column into bins of about equally many training rows, at midpoints between values. The bins are numbered
 * towards the fuller end, since the last bin costs a histogram nothing.
 */
export function binColumns(train: Points, test: Points): BinnedColumn[] {
  const [trainRows, testRows] = [allRows(train.rows), allRows(test.rows)];
  const ranker = new ColumnRanker(train.rows);
  const ranks = new Int32Array(train.rows);
  const testValues = new Float64Array(test.rows);
  return Array.from({ length: train.columns }, (_, column) => {
    copyColumn(train, trainRows, column, ranker.column);
    copyColumn(test, testRows, column, testValues);
    const values = ranker.rank(ranks);
    const rowsOfRank = classSizes(ranks, values.length);
    const thresholds = finestBinStarts(rowsOfRank, train.rows).map((rank) => midpoint(values[rank - 1], values[rank]));
    const isReversed = rowsOfRank[0] > rowsOfRank[values.length - 1];
    const bins = new Uint8Array(train.rows + test.rows);
    lookUp(assignBins(values, thresholds, isReversed), ranks, bins);
    bins.set(assignBins(testValues, thresholds, isReversed), train.rows);
    return { bins, cuts: thresholds.length };
  });
}
