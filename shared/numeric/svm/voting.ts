import { oneAgainstOneScore } from '../class-scores.ts';
import { type CPath, differLittle, type Solution } from './grid-solver.ts';
import { padToTiles, type StoredRows, type SvmWorkspace, TILE_ROWS, tileRow } from './workspace.ts';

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
  #lastAlphas?: Float64Array;
  #views?: { points: Int32Array; supports: Int32Array; weights: Float64Array };

  constructor(workspace: SvmWorkspace, train: StoredRows, test: Float32Array, testRows: number, size: VotingSize) {
    const { arena } = workspace;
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
      supports: arena.reserve(this.#capacity * 4),
      weights: arena.reserve(this.#capacity * 8),
    };
    arena.i32(this.#at.votes, padded * cells * classes).fill(0);
    const tiles = arena.f32(this.#at.tiles, padded * train.columns).fill(0);
    for (let row = 0; row < testRows; row++) tileRow(test, row, train.columns, tiles, row);
  }

  /** A path's solutions come by ascending C. `first` and `second` are indices among the classes. */
  add(first: number, second: number, rows: Int32Array, { path, costIndex, cells, alphas, bias }: Solution): void {
    const { arena } = this.#workspace;
    if (this.#weightCount + rows.length > this.#capacity) this.#vote();
    this.#views ??= {
      points: arena.i32(this.#at.points, this.#size.rows),
      supports: arena.i32(this.#at.supports, this.#capacity),
      weights: arena.f64(this.#at.weights, this.#capacity),
    };
    const { points, supports, weights } = this.#views;
    const supportOfRow = this.#supportOfRow;
    const base =
      costIndex > 0 && this.#lastAlphas && differLittle(alphas, this.#lastAlphas) ? this.#lastAlphas : undefined;
    const firstWeight = this.#weightCount;
    let end = firstWeight;
    for (let index = 0; index < rows.length; index++) {
      const weight = base ? alphas[index] - base[index] : alphas[index];
      if (weight === 0) continue;
      const row = rows[index];
      if (supportOfRow[row] < 0) {
        points[this.#supportCount] = this.#train.address + row * this.#train.columns * 4;
        supportOfRow[row] = this.#supportCount++;
      }
      supports[end] = supportOfRow[row];
      weights[end++] = weight;
    }
    this.#weightCount = end;
    this.#lastAlphas = alphas;
    const models = this.#waiting.get(path) ?? [];
    models.push({
      firstWeight,
      weightCount: end - firstWeight,
      resumes: base !== undefined,
      cost: path.costs[costIndex],
      bias,
      cell: path.firstCell + costIndex,
      cells,
      first,
      second,
    });
    this.#waiting.set(path, models);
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
    this.#lastAlphas = undefined;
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
