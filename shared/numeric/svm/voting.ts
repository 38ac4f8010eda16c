import { oneAgainstOneScore } from '../class-scores.ts';
import { allRows } from '../points.ts';
import type { CPath, Solution } from './grid-solver.ts';
import { addressesOf, padToTiles, type StoredRows, type SvmWorkspace, TILE_ROWS } from './workspace.ts';

const TILE_BYTES = TILE_ROWS * 4;

interface Model {
  firstWeight: number;
  weightCount: number;
  /** Its weights are the differences from the model before it. */
  resumes: boolean;
  cost: number;
  bias: number;
  cell: number;
  cells: number;
  /** Indices among the classes that occur. */
  first: number;
  second: number;
}

interface VotingSize {
  classes: number;
  cells: number;
  /** The distinct training rows. */
  rows: number;
  batchWeights: number;
  givesScores: boolean;
}

/** Collects the votes of all pairs of classes, for every cell and test row. */
export class Voting {
  readonly #workspace: SvmWorkspace;
  readonly #train: StoredRows;
  readonly #size: VotingSize;
  readonly #testRows: number;
  readonly #capacity: number;
  readonly #at;
  /** For each training row, its index among the waiting models' support vectors, or -1. */
  readonly #supportOfRow: Int32Array;
  readonly #waiting = new Map<CPath, Model[]>();
  /** Only for scores: by cell, test row and class, the sum of the decision values in its favour. */
  readonly #decisionSums: Float64Array[];
  #supportCount = 0;
  #weightCount = 0;
  /** The address of the last waiting model's alphas, or 0. */
  #lastAlphas = 0;

  constructor(workspace: SvmWorkspace, train: StoredRows, test: StoredRows, size: VotingSize) {
    const { arena, kernel } = workspace;
    const testRows = test.rows;
    const { classes, cells, rows, batchWeights, givesScores } = size;
    const padded = padToTiles(testRows);
    this.#workspace = workspace;
    this.#train = train;
    this.#size = size;
    this.#testRows = testRows;
    this.#capacity = Math.min((classes - 1) * rows * cells, batchWeights) + rows;
    this.#supportOfRow = new Int32Array(train.rows).fill(-1);
    this.#decisionSums = Array.from({ length: givesScores ? cells : 0 }, () => new Float64Array(testRows * classes));
    this.#at = {
      sums: arena.reserve(TILE_ROWS * 8),
      tiles: arena.reserve(padded * train.columns * 4),
      votes: arena.reserve(padded * cells * classes * 4),
      points: arena.reserve(rows * 4),
      room: arena.reserve(rows * TILE_BYTES * 3),
      supports: arena.reserve(this.#capacity * 4 + 4),
      weights: arena.reserve(this.#capacity * 8 + 8),
    };
    arena.i32(this.#at.votes, padded * cells * classes).fill(0);
    kernel.tileRows(arena.store(addressesOf(test, allRows(testRows))), testRows, train.columns, this.#at.tiles);
  }

  /** A path's solutions come by ascending C. `first` and `second` are indices among the classes. */
  add(first: number, second: number, rows: Int32Array, { path, costIndex, cells, alphas, bias }: Solution): void {
    const { kernel } = this.#workspace;
    if (this.#weightCount + rows.length > this.#capacity) this.#vote();
    const resumes = costIndex > 0 && this.#lastAlphas > 0 && kernel.differLittle(alphas.byteOffset, this.#lastAlphas);
    const firstWeight = this.#weightCount;
    const supports = this.#at.supports + firstWeight * 4;
    const weights = this.#at.weights + firstWeight * 8;
    const weightCount = kernel.listChanges(alphas.byteOffset, resumes ? this.#lastAlphas : 0, 1, supports, weights);
    this.#renumber(supports, weightCount, rows);
    this.#weightCount += weightCount;
    this.#lastAlphas = alphas.byteOffset;
    const models = this.#waiting.get(path) ?? [];
    models.push({
      firstWeight,
      weightCount,
      resumes,
      cost: path.costs[costIndex],
      bias,
      cell: path.firstCell + costIndex,
      cells,
      first,
      second,
    });
    this.#waiting.set(path, models);
  }

  /** Turns a list of indices into a pair's `rows` into indices of support vectors, of which some may be new. */
  #renumber(list: number, count: number, rows: Int32Array): void {
    const { arena } = this.#workspace;
    const indices = arena.i32(list, count);
    const points = arena.i32(this.#at.points, this.#size.rows);
    const supportOfRow = this.#supportOfRow;
    for (let term = 0; term < count; term++) {
      const row = rows[indices[term]];
      if (supportOfRow[row] < 0) {
        points[this.#supportCount] = this.#train.address + row * this.#train.columns * 4;
        supportOfRow[row] = this.#supportCount++;
      }
      indices[term] = supportOfRow[row];
    }
  }

  /** The label with most votes for each test row; the lowest wins a tie. */
  winners(cell: number, labels: number[], scores?: Float64Array): Int32Array {
    if (this.#waiting.size > 0) this.#vote();
    const { classes, cells } = this.#size;
    const votes = this.#workspace.arena.i32(this.#at.votes, padToTiles(this.#testRows) * cells * classes);
    const winners = new Int32Array(this.#testRows);
    for (let row = 0; row < winners.length; row++) {
      const lane = row % TILE_ROWS;
      const start = ((row - lane) * cells + cell * TILE_ROWS) * classes + lane;
      let best = 0;
      for (let other = 1; other < classes; other++) {
        if (votes[start + other * TILE_ROWS] > votes[start + best * TILE_ROWS]) best = other;
      }
      winners[row] = labels[best];
      if (!scores) continue;
      for (let index = 0, at = row * classes; index < classes; index++, at++) {
        scores[at] = oneAgainstOneScore(votes[start + index * TILE_ROWS], this.#decisionSums[cell][at], classes);
      }
    }
    return winners;
  }

  /** Votes are laid out by tile, cell, class and then row. */
  #vote(): void {
    const { kernel } = this.#workspace;
    const { columns } = this.#train;
    const at = this.#at;
    const cellBytes = this.#size.classes * TILE_BYTES;
    for (let tile = 0; tile * TILE_ROWS < this.#testRows; tile++) {
      kernel.measureTile(at.tiles + tile * columns * TILE_BYTES, columns, at.points, this.#supportCount, at.room);
      for (const [{ gamma }, models] of this.#waiting) {
        kernel.weighTile(gamma);
        for (const model of models) {
          const { firstWeight, weightCount, resumes, cost, bias, cell, cells, first, second } = model;
          const votes = at.votes + (tile * this.#size.cells + cell) * cellBytes;
          kernel.addTerms(at.supports + firstWeight * 4, at.weights + firstWeight * 8, weightCount, resumes);
          kernel.vote(-bias / cost, votes + first * TILE_BYTES, votes + second * TILE_BYTES, cells, cellBytes);
          if (this.#size.givesScores) this.#addDecisions(model, tile);
        }
      }
    }
    this.#waiting.clear();
    this.#lastAlphas = 0;
    this.#supportOfRow.fill(-1);
    this.#supportCount = 0;
    this.#weightCount = 0;
  }

  /** For the model whose terms were added last. */
  #addDecisions({ cost, bias, cell, cells, first, second }: Model, tile: number): void {
    const { kernel, arena } = this.#workspace;
    const { classes } = this.#size;
    kernel.storeSums(this.#at.sums);
    const sums = arena.f64(this.#at.sums, Math.min(TILE_ROWS, this.#testRows - tile * TILE_ROWS));
    for (const decisionSums of this.#decisionSums.slice(cell, cell + cells)) {
      for (let lane = 0, at = tile * TILE_ROWS * classes; lane < sums.length; lane++, at += classes) {
        const decision = cost * sums[lane] + bias;
        decisionSums[at + first] += decision;
        decisionSums[at + second] -= decision;
      }
    }
  }
}
