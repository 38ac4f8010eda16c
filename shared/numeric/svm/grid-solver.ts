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

/** A feasible point, with its gradient y - C * (K alphas). */
interface State {
  cost: number;
  alphas: Float64Array;
  gradient: Float64Array;
}

/** With fewer bounded rows than this for each free one, a solution is nearer to the next C's than to the next gamma's. */
const FEW_BOUNDED = 0.7;

/** Walks a pair of classes through the grid, starting each cell from a neighbour's solution. */
export class GridSolver {
  readonly #workspace: SvmWorkspace;
  readonly #paths: CPath[];
  readonly #stepLimit: number;
  readonly #at;

  /** `capacity` is the most rows that a pair has. */
  constructor(workspace: SvmWorkspace, paths: CPath[], capacity: number, stepLimit: number) {
    const { arena } = workspace;
    const longest = paths.reduce((most, { costs }) => Math.max(most, costs.length), 0);
    this.#workspace = workspace;
    this.#paths = paths;
    this.#stepLimit = stepLimit;
    this.#at = {
      states: Array.from({ length: longest }, () => [arena.reserve(capacity * 8), arena.reserve(capacity * 8)]),
      rows: arena.reserve(capacity * 4),
      weights: arena.reserve(capacity * 8),
    };
  }

  solve({ bounds }: PairProblem, use: (solution: Solution) => void): void {
    const { arena, kernel } = this.#workspace;
    const view = (address: number): Float64Array => arena.f64(address, bounds.length);
    const states = this.#at.states.map(([alphas, gradient]) => ({
      cost: 0,
      alphas: view(alphas),
      gradient: view(gradient),
    }));
    const terms = { rows: arena.i32(this.#at.rows, bounds.length), weights: view(this.#at.weights) };
    states[0].alphas.fill(0);

    let worthCarrying = 1;
    for (const path of this.#paths) {
      const { gamma, costs } = path;
      // This many of the smallest C start from their solution for the last gamma, and the others from the C before.
      const carried = Math.min(worthCarrying, costs.length);
      const largestSingleWeight = (costIndex: number): number => {
        // A gradient that starts a larger C is scaled up, and its rounding errors with it.
        const startsLargerC = costIndex + 1 >= carried;
        return startsLargerC ? costs[costIndex] / costs[costs.length - 1] : 1;
      };
      kernel.useGamma(gamma);
      for (let costIndex = carried - 1; costIndex >= 0; costIndex--) {
        const state = states[costIndex];
        state.cost = costs[costIndex];
        const count = beginGradient(state, costIndex + 1 < carried ? states[costIndex + 1] : undefined, bounds, terms);
        kernel.subtractRows(
          state.gradient.byteOffset,
          this.#at.rows,
          this.#at.weights,
          count,
          largestSingleWeight(costIndex),
        );
      }

      worthCarrying = costs.length;
      for (let costIndex = 0, cells = 1; costIndex < costs.length; costIndex += cells) {
        const { alphas, gradient } = states[costIndex];
        const cost = costs[costIndex];
        if (costIndex >= carried) scaleUp(states[costIndex - 1], states[costIndex], cost, bounds);
        const bias = kernel.solve(
          alphas.byteOffset,
          gradient.byteOffset,
          cost,
          largestSingleWeight(costIndex),
          this.#stepLimit,
        );
        if (Number.isNaN(bias)) {
          throw new OperationError(`the SVM did not converge with C = ${cost} and gamma = ${gamma}; use a smaller C`);
        }
        const bounded = kernel.boundedCount();
        if (bounded <= FEW_BOUNDED * kernel.freeCount()) worthCarrying = Math.min(worthCarrying, costIndex + 1);
        // Where no row is at its bound, a larger C changes nothing.
        cells = bounded > 0 ? 1 : costs.length - costIndex;
        use({ path, costIndex, cells, alphas, bias });
      }
    }
  }
}

/** Neighbouring values of C leave most rows at the same bound, so a sum over `alphas` may be shorter from `known`. */
export function differLittle(alphas: Float64Array, known: Float64Array): boolean {
  let saved = 0;
  for (let row = 0; row < alphas.length; row++) saved += +(alphas[row] !== 0) - +(alphas[row] !== known[row]);
  return saved > 0;
}

/** Sets the gradient up to some weighted kernel rows, which it lists in `terms`. Returns their number. */
function beginGradient(
  { cost, alphas, gradient }: State,
  known: State | undefined,
  bounds: Float64Array,
  { rows, weights }: { rows: Int32Array; weights: Float64Array },
): number {
  const base = known && differLittle(alphas, known.alphas) ? known : undefined;
  const ratio = base ? cost / base.cost : 0;
  let count = 0;
  for (let row = 0; row < alphas.length; row++) {
    const y = bounds[row] > 0 ? 1 : -1;
    const change = base ? alphas[row] - base.alphas[row] : alphas[row];
    gradient[row] = base ? y + (base.gradient[row] - y) * ratio : y;
    rows[count] = row;
    weights[count] = change * cost;
    count += +(change !== 0);
  }
  return count;
}

/** Starts from the alphas of a smaller C, times the feasible factor that is best for the dual objective. */
function scaleUp(below: State, state: State, cost: number, bounds: Float64Array): void {
  let linear = 0;
  let quadratic = 0;
  for (let row = 0; row < bounds.length; row++) {
    linear += Math.abs(below.alphas[row]);
    quadratic += below.alphas[row] * ((bounds[row] > 0 ? 1 : -1) - below.gradient[row]);
  }
  const ratio = cost / below.cost;
  const factor = quadratic * ratio > linear ? linear / quadratic : ratio;
  state.cost = cost;
  for (let row = 0; row < bounds.length; row++) {
    const y = bounds[row] > 0 ? 1 : -1;
    state.alphas[row] = below.alphas[row] * (factor / ratio);
    state.gradient[row] = y + (below.gradient[row] - y) * factor;
  }
}
