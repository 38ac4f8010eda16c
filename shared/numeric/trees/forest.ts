import { InputError } from '../../errors.ts';
import { setShares } from '../class-scores.ts';
import { Arena } from '../kernels/arena.ts';
import { type KernelMemory, loadKernel } from '../kernels/load.ts';
import { allRows, argMax, type LabelledPoints, type Points, rowsByClass } from '../points.ts';
import type { Random } from '../random.ts';
import { xLogXTable } from './entropy.ts';
import { rankColumns } from './ranks.ts';

interface ForestKernel {
  memory: KernelMemory;
  setShape(rows: number, columns: number, classes: number, tests: number): void;
  setTraining(labels: number, ranks: number, values: number, firstValues: number): void;
  setTest(columns: number, votes: number): void;
  layOut(start: number): number;
  start(xLogX: number): void;
  drawBag(seed: number): void;
  growTree(seed: number, tests: number, count: number): void;
}

const VECTOR_BYTES = 16;
/** The kernel's addresses must stay below 2 GiB. `checkSize` bounds what it lays out from above. */
const MOST_BYTES = 2000 * (1 << 20);
const KEPT_KERNEL_BYTES = 64 << 20;

let keptKernel: ForestKernel | undefined;

function checkSize(train: LabelledPoints, test: Points): void {
  const { rows, columns, classCount } = train;
  const bytes = rows * (12 * columns + 400) + test.rows * (8 * columns + 4 * classCount + 48) + classCount * 40_000;
  if (bytes <= MOST_BYTES) return;
  throw new InputError(
    `a random forest on ${rows} rows, ${columns} columns and ${classCount} classes needs more than 2 GB`,
  );
}

/** A growing forest, of which only the votes on the test rows are kept. All share one kernel, so only the newest can be used. */
class Forest {
  readonly #kernel: ForestKernel;
  /** The test rows that the next tree is grown for come first. */
  readonly open: Int32Array;
  readonly #votes: Int32Array;
  readonly #classCount: number;

  constructor(train: LabelledPoints, test: Points) {
    checkSize(train, test);
    const { rows, columns, classCount } = train;
    const kernel = keptKernel ?? loadKernel<ForestKernel>('forest');
    const arena = new Arena(kernel.memory);
    const order = new Int32Array(rows);
    let filled = 0;
    for (const group of rowsByClass(train.y, classCount)) {
      order.set(group, filled);
      filled += group.length;
    }
    const store = (array: Int32Array | Float64Array): number => {
      const address = arena.reserve(array.byteLength + VECTOR_BYTES);
      (array instanceof Int32Array ? arena.i32(address, array.length) : arena.f64(address, array.length)).set(array);
      return address;
    };

    const xLogX = store(xLogXTable(rows));
    const { ranks, values, firstValues } = rankColumns(train, order);
    kernel.setShape(rows, columns, classCount, test.rows);
    kernel.setTraining(store(order.map((row) => train.y[row])), store(ranks), store(values), store(firstValues));
    const votes = store(new Int32Array(test.rows * classCount));
    const open = store(allRows(test.rows));
    kernel.setTest(store(byColumn(test)), votes);
    const workspace = arena.reserve(0);
    arena.reserve(kernel.layOut(workspace) - workspace);
    kernel.start(xLogX);

    keptKernel = kernel.memory.buffer.byteLength <= KEPT_KERNEL_BYTES ? kernel : undefined;
    this.#kernel = kernel;
    this.open = arena.i32(open, test.rows);
    this.#votes = arena.i32(votes, test.rows * classCount);
    this.#classCount = classCount;
  }

  /** Adds a tree's votes on the first `openCount` open rows. */
  growTree(seed: number, openCount: number): void {
    this.#kernel.drawBag(seed);
    this.#kernel.growTree(seed, this.open.byteOffset, openCount);
  }

  /** The votes for each class. */
  votesOn(row: number): Int32Array {
    return this.#votes.subarray(row * this.#classCount, (row + 1) * this.#classCount);
  }

  /** How many votes the leader has more than the runner-up. */
  lead(row: number): number {
    let most = 0;
    let second = 0;
    for (let at = row * this.#classCount, end = at + this.#classCount; at < end; at++) {
      second = Math.max(second, Math.min(most, this.#votes[at]));
      most = Math.max(most, this.#votes[at]);
    }
    return most - second;
  }
}

function byColumn({ x, rows, columns }: Points): Float64Array {
  const turned = new Float64Array(x.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) turned[column * rows + row] = x[row * columns + column];
  }
  return turned;
}

/**
 * For each tree count, the majority vote of that many first trees of one forest on each test row; the lowest class
 * wins a tie. `scores` gets each class's share of the votes.
 */
export function forestPredictions(
  train: LabelledPoints,
  test: Points,
  treeCounts: readonly number[],
  random: Random,
  scores?: Float64Array[],
): Int32Array[] {
  const forest = new Forest(train, test);
  const { open } = forest;
  const allTrees = treeCounts.reduce((most, count) => Math.max(most, count), 0);
  const predictions: Int32Array[] = [];
  let openCount = test.rows;
  let grown = 0;
  for (const cell of [...treeCounts.keys()].sort((a, b) => treeCounts[a] - treeCounts[b])) {
    while (grown < treeCounts[cell] && openCount > 0) {
      forest.growTree(random.seed(), openCount);
      const remaining = allTrees - ++grown;
      if (scores || remaining >= grown) continue;
      // A lead that the remaining trees cannot close settles the row's label for every tree count still to come.
      let kept = 0;
      for (let index = 0; index < openCount; index++) {
        if (forest.lead(open[index]) <= remaining) open[kept++] = open[index];
      }
      openCount = kept;
    }
    predictions[cell] = allRows(test.rows).map((row) => {
      if (scores) setShares(scores[cell], row, forest.votesOn(row));
      return argMax(forest.votesOn(row));
    });
  }
  return predictions;
}
