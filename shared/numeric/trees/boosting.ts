import { InputError } from '../../errors.ts';
import { setSoftmax } from '../class-scores.ts';
import { MOST_KERNEL_BYTES } from '../kernels/arena.ts';
import { KernelPool, type Workspace } from '../kernels/pool.ts';
import { allRows, argMax, classSizes, type LabelledPoints, type Points } from '../points.ts';
import { binColumns } from './bins.ts';
import { BLOCK_BYTES, layOutHistograms } from './histogram-layout.ts';

/** Arrays are passed as addresses. `assembly/boosting*.ts` describe each function. */
interface BoostingKernel {
  setRows(trains: number, tests: number, outputs: number, labels: number, bins: number, logits: number): void;
  setRowArrays(probabilities: number, vectors: number, rowList: number, spare: number): void;
  setLeafArrays(leaves: number, histograms: number, histogramBytes: number): void;
  setLayout(
    rows: number,
    blocks: number,
    blockEnds: number,
    groupLines: number,
    starts: number,
    entries: number,
    slots: number,
  ): void;
  boost(rate: number, maxLeaves: number, minLeafRows: number): boolean;
}

export interface BoostingCell {
  readonly trees: number;
  readonly rate: number;
  readonly leaves: number;
  readonly minLeafRows: number;
}

const LEAF_BYTES = 64;
const LINE_BYTES = 48;

const pool = new KernelPool<BoostingKernel>('boosting', { keptBytes: 64 << 20 });

/** Of two classes, the second has the fixed logit 0. */
const outputsOf = ({ classCount }: Pick<LabelledPoints, 'classCount'>): number => (classCount === 2 ? 1 : classCount);

/** Without its histograms. */
export function boostingBytes(rows: number, columns: number, classCount: number, testRows: number): number {
  const rowBytes = columns + 8 * outputsOf({ classCount }) + 8;
  return rows * (2 * rowBytes + 1.3 * columns + 32) + testRows * rowBytes;
}

function checkSize(train: LabelledPoints, test: Points, leaves: number, histogramBytes: number): void {
  const { rows, columns, classCount } = train;
  const bytes = boostingBytes(rows, columns, classCount, test.rows) + leaves * histogramBytes;
  if (bytes <= MOST_KERNEL_BYTES) return;
  throw new InputError(
    `boosting on ${rows} rows, ${columns} columns and ${classCount} classes with ${leaves} leaves needs more than 2 GB`,
  );
}

/** Bins the rows and hands them to the kernel. Returns the logits: by output, the training and then the test rows. */
function loadRows(
  { kernel, arena }: Workspace<BoostingKernel>,
  train: LabelledPoints,
  test: Points,
  leaves: number,
): Float64Array {
  checkSize(train, test, leaves, 0);
  const { rows } = train;
  const height = rows + test.rows;
  const outputs = outputsOf(train);
  const columns = binColumns(train, test)
    .filter(({ cuts }) => cuts > 0)
    .sort((a, b) => b.cuts - a.cuts);
  const { groupLines, blockEnds, entries, starts } = layOutHistograms(columns, rows);
  const histogramBytes = groupLines.reduce((bytes, lines) => bytes + lines * LINE_BYTES, 0);
  checkSize(train, test, leaves, histogramBytes);

  const bins = arena.reserve(columns.length * height);
  for (const [index, column] of columns.entries()) arena.u8(bins + index * height, height).set(column.bins);
  const logits = arena.reserve(8 * (outputs * height + 1));
  kernel.setRows(rows, test.rows, outputs, arena.store(train.y), bins, logits);
  const probabilities = arena.reserve(8 * outputs * (rows + 1));
  kernel.setRowArrays(probabilities, arena.reserve(16 * rows), arena.reserve(4 * height), arena.reserve(4 * height));
  kernel.setLeafArrays(arena.reserve(leaves * LEAF_BYTES), arena.reserve(leaves * histogramBytes), histogramBytes);
  const slots = arena.reserve(BLOCK_BYTES);
  arena.u8(slots, BLOCK_BYTES).fill(0);
  const store = (array: ArrayBufferView): number => arena.store(array);
  kernel.setLayout(rows, blockEnds.length, store(blockEnds), store(groupLines), store(starts), store(entries), slots);
  return arena.f64(logits, outputs * height);
}

/** For each cell, the class of each test row. Cells that differ only in `trees` share a fit, and all share the bins. */
export function predictByBoosting(
  train: LabelledPoints,
  test: Points,
  grid: readonly BoostingCell[],
  scores?: Float64Array[],
): Int32Array[] {
  const leavesOf = ({ leaves, minLeafRows }: BoostingCell): number =>
    Math.min(leaves, Math.ceil(train.rows / minLeafRows));
  using workspace = pool.borrow();
  const logits = loadRows(workspace, train, test, Math.max(...grid.map(leavesOf)));
  const height = train.rows + test.rows;
  const outputs = outputsOf(train);
  const logSizes = Array.from(classSizes(train.y, train.classCount), Math.log);
  const rowLogits = new Float64Array(train.classCount);

  const compareFits = (a: BoostingCell, b: BoostingCell): number =>
    a.rate - b.rate || a.leaves - b.leaves || a.minLeafRows - b.minLeafRows;
  const order = [...grid.keys()].sort((a, b) => compareFits(grid[a], grid[b]) || grid[a].trees - grid[b].trees);
  const predictions: Int32Array[] = [];
  let grown = 0;
  for (const [turn, cell] of order.entries()) {
    const { trees, rate, minLeafRows } = grid[cell];
    if (turn === 0 || compareFits(grid[order[turn - 1]], grid[cell]) !== 0) {
      for (let output = 0; output < outputs; output++) {
        logits.fill(logSizes[output] - logSizes[train.classCount - 1], output * height, (output + 1) * height);
      }
      grown = 0;
    }
    while (grown < trees && workspace.kernel.boost(rate, leavesOf(grid[cell]), Math.min(minLeafRows, train.rows)))
      grown++;
    predictions[cell] = allRows(test.rows).map((row) => {
      for (let output = 0; output < outputs; output++) rowLogits[output] = logits[output * height + train.rows + row];
      if (scores) setSoftmax(scores[cell], row, rowLogits);
      return argMax(rowLogits);
    });
  }
  return predictions;
}
