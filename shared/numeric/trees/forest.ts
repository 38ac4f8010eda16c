import { InputError } from '../../errors.ts';
import { setShares } from '../class-scores.ts';
import { MOST_KERNEL_BYTES } from '../kernels/arena.ts';
import { KernelPool, type Workspace } from '../kernels/pool.ts';
import { allRows, argMax, type LabelledPoints, type Points, rowsByClass } from '../points.ts';
import type { Random } from '../random.ts';
import { xLogXTable } from './entropy.ts';
import { rankColumns } from './ranks.ts';

interface ForestKernel {
  setShape(rows: number, columns: number, classes: number, tests: number): void;
  setTraining(labels: number, ranks: number, values: number, firstValues: number): void;
  setTest(columns: number, votes: number): void;
  layOut(start: number): number;
  start(xLogX: number): void;
  drawBag(seed: number): void;
  growTree(seed: number, tests: number, count: number): void;
}

const pool = new KernelPool<ForestKernel>('forest', { keptBytes: 64 << 20 });

/** Bounds from above what the kernel lays out. */
export function forestBytes(rows: number, columns: number, classCount: number, testRows: number): number {
  return rows * (12 * columns + 400) + testRows * (8 * columns + 4 * classCount + 48) + classCount * 40_000;
}

function checkSize(train: LabelledPoints, test: Points): void {
  const { rows, columns, classCount } = train;
  if (forestBytes(rows, columns, classCount, test.rows) <= MOST_KERNEL_BYTES) return;
  throw new InputError(
    `a random forest on ${rows} rows, ${columns} columns and ${classCount} classes needs more than 2 GB`,
  );
}

/** A growing forest, of which only the votes on the test rows are kept. */
export class Forest implements Disposable {
  readonly #workspace: Workspace<ForestKernel>;
  /** The test rows that the next tree is grown for come first. */
  readonly open: Int32Array;
  readonly #votes: Int32Array;
  readonly #classCount: number;

  constructor(train: LabelledPoints, test: Points) {
    checkSize(train, test);
    const { rows, columns, classCount } = train;
    this.#workspace = pool.borrow();
    const { kernel, arena } = this.#workspace;
    const order = new Int32Array(rows);
    let filled = 0;
    for (const group of rowsByClass(train.y, classCount)) {
      order.set(group, filled);
      filled += group.length;
    }

    const xLogX = arena.store(xLogXTable(rows));
    const { ranks, values, firstValues } = rankColumns(train, order);
    kernel.setShape(rows, columns, classCount, test.rows);
    kernel.setTraining(
      arena.store(order.map((row) => train.y[row])),
      arena.store(ranks),
      arena.store(values),
      arena.store(firstValues),
    );
    const votes = arena.store(new Int32Array(test.rows * classCount));
    const open = arena.store(allRows(test.rows));
    kernel.setTest(arena.store(byColumn(test)), votes);
    const scratch = arena.reserve(0);
    arena.reserve(kernel.layOut(scratch) - scratch);
    kernel.start(xLogX);

    this.open = arena.i32(open, test.rows);
    this.#votes = arena.i32(votes, test.rows * classCount);
    this.#classCount = classCount;
  }

  [Symbol.dispose](): void {
    this.#workspace[Symbol.dispose]();
  }

  /** Adds a tree's votes on the first `openCount` open rows. */
  growTree(seed: number, openCount: number): void {
    const { kernel } = this.#workspace;
    kernel.drawBag(seed);
    kernel.growTree(seed, this.open.byteOffset, openCount);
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
  using forest = new Forest(train, test);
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
