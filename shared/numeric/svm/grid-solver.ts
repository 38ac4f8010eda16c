import { OperationError } from '../../errors.ts';
import type { PairProblem } from './pair-problem.ts';
import type { SvmWorkspace } from './workspace.ts';

/** The cells of one gamma, by ascending C. Cells are numbered through all paths, by ascending gamma. */
export interface CPath {
  gamma: number;
  costs: number[];
  firstCell: number;
}

/** The solution for one pair of classes. Its alphas are valid until the next path is begun. */
export interface Solution {
  path: CPath;
  /** The index of its C in the path. */
  costIndex: number;
  /** How many cells it solves, from that C up. */
  cells: number;
  /** For each row of the pair, its alpha times y / C, as everywhere in this solver. */
  alphas: Float64Array;
  /** LIBSVM's -rho. */
  bias: number;
}

/** With fewer bounded rows than this for each free one, a solution is nearer to the next C's than to the next gamma's. */
const FEW_BOUNDED = 0.7;

/** Walks a pair of classes through the grid, starting each cell from a neighbour's solution. */
export class GridSolver {
  readonly #workspace: SvmWorkspace;
  readonly #paths: CPath[];
  readonly #stepLimit: number;
  /** For each index of C, the address of the alphas and their gradient. */
  readonly #states: number[];

  /** `capacity` is the most rows that a pair has. */
  constructor(workspace: SvmWorkspace, paths: CPath[], capacity: number, stepLimit: number) {
    const { arena, kernel } = workspace;
    const longest = paths.reduce((most, { costs }) => Math.max(most, costs.length), 0);
    this.#workspace = workspace;
    this.#paths = paths;
    this.#stepLimit = stepLimit;
    this.#states = Array.from({ length: longest }, () => arena.reserve(capacity * 16));
    kernel.useTerms(arena.reserve(capacity * 4), arena.reserve(capacity * 8));
  }

  solve({ bounds }: PairProblem, use: (solution: Solution) => void): void {
    const { arena, kernel } = this.#workspace;
    const states = this.#states;
    const alphasOf = states.map((state) => arena.f64(state, bounds.length));
    alphasOf[0].fill(0);

    let worthCarrying = 1;
    for (const path of this.#paths) {
      const { gamma, costs } = path;
      // This many of the smallest C start from their solution for the last gamma, and the others from the C before.
      const carried = Math.min(worthCarrying, costs.length);
      kernel.useGamma(gamma);
      for (let index = carried - 1; index >= 0; index--) {
        const known = index + 1 < carried ? states[index + 1] : 0;
        const knownCost = known ? costs[index + 1] : 1;
        kernel.computeGradient(states[index], costs[index], known, knownCost, singleLimit(costs, index, carried));
      }

      worthCarrying = costs.length;
      for (let index = 0, cells = 1; index < costs.length; index += cells) {
        const cost = costs[index];
        if (index >= carried) kernel.scaleUp(states[index - 1], states[index], cost / costs[index - 1]);
        const bias = kernel.solve(states[index], cost, singleLimit(costs, index, carried), this.#stepLimit);
        if (Number.isNaN(bias)) {
          throw new OperationError(`the SVM did not converge with C = ${cost} and gamma = ${gamma}; use a smaller C`);
        }
        const bounded = kernel.boundedCount();
        if (bounded <= FEW_BOUNDED * kernel.freeCount()) worthCarrying = Math.min(worthCarrying, index + 1);
        // Where no row is at its bound, a larger C changes nothing.
        cells = bounded > 0 ? 1 : costs.length - index;
        use({ path, costIndex: index, cells, alphas: alphasOf[index], bias });
      }
    }
  }
}

/** The largest weight that may be multiplied in single precision when the C at `index` is solved. */
function singleLimit(costs: number[], index: number, carried: number): number {
  // A gradient that starts a larger C is scaled up, and its rounding errors with it.
  const startsLargerC = index + 1 >= carried;
  return startsLargerC ? costs[index] / costs[costs.length - 1] : 1;
}
