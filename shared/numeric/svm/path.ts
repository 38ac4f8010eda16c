import { OperationError } from '../../errors.ts';
import type { PairProblem } from './pair-problem.ts';
import type { SvmWorkspace } from './workspace.ts';

/** The cells of one gamma, by ascending C. Cells are numbered through all ladders, by ascending gamma. */
export interface Ladder {
  gamma: number;
  costs: number[];
  firstCell: number;
}

/** The solution for one pair of classes. Its shares are valid until the next ladder is begun. */
export interface Solution {
  ladder: Ladder;
  /** The place of its C in the ladder. */
  rung: number;
  /** How many cells it solves, from that rung up. */
  cells: number;
  /** For each row of the pair, y * alpha / C. */
  shares: Float64Array;
  /** LIBSVM's -rho. */
  bias: number;
}

/** A feasible point, with its gradient y - C * (K shares). */
interface State {
  cost: number;
  shares: Float64Array;
  gradient: Float64Array;
}

/** With fewer bounded rows than this for each free one, a solution is nearer to the next C's than to the next gamma's. */
const FEW_BOUNDED = 0.7;

/** Walks a pair of classes through the grid, starting each cell from a neighbour's solution. */
export class GridPath {
  readonly #workspace: SvmWorkspace;
  readonly #ladders: Ladder[];
  readonly #stepLimit: number;
  readonly #at;

  /** `capacity` is the most rows that a pair has. */
  constructor(workspace: SvmWorkspace, ladders: Ladder[], capacity: number, stepLimit: number) {
    const { arena } = workspace;
    const rungs = ladders.reduce((most, { costs }) => Math.max(most, costs.length), 0);
    this.#workspace = workspace;
    this.#ladders = ladders;
    this.#stepLimit = stepLimit;
    this.#at = {
      states: Array.from({ length: rungs }, () => [arena.reserve(capacity * 8), arena.reserve(capacity * 8)]),
      rows: arena.reserve(capacity * 4),
      weights: arena.reserve(capacity * 8),
    };
  }

  walk({ limits }: PairProblem, use: (solution: Solution) => void): void {
    const { arena, kernel } = this.#workspace;
    const view = (address: number): Float64Array => arena.f64(address, limits.length);
    const states = this.#at.states.map(([shares, gradient]) => ({
      cost: 0,
      shares: view(shares),
      gradient: view(gradient),
    }));
    const terms = { rows: arena.i32(this.#at.rows, limits.length), weights: view(this.#at.weights) };
    states[0].shares.fill(0);

    let worthCarrying = 1;
    for (const ladder of this.#ladders) {
      const { gamma, costs } = ladder;
      // The lower rungs start from the last gamma's shares, and the others from the rung below.
      const carried = Math.min(worthCarrying, costs.length);
      // The largest weight for single precision: less where the gradient, with its rounding, will be scaled up.
      const small = (rung: number): number => (rung + 1 < carried ? 1 : costs[rung] / costs[costs.length - 1]);
      kernel.useGamma(gamma);
      for (let rung = carried - 1; rung >= 0; rung--) {
        const state = states[rung];
        state.cost = costs[rung];
        const count = beginGradient(state, rung + 1 < carried ? states[rung + 1] : undefined, limits, terms);
        kernel.subtractRows(state.gradient.byteOffset, this.#at.rows, this.#at.weights, count, small(rung));
      }

      worthCarrying = costs.length;
      for (let rung = 0, cells = 1; rung < costs.length; rung += cells) {
        const { shares, gradient } = states[rung];
        const cost = costs[rung];
        if (rung >= carried) scaleUp(states[rung - 1], states[rung], cost, limits);
        const bias = kernel.solve(shares.byteOffset, gradient.byteOffset, cost, small(rung), this.#stepLimit);
        if (Number.isNaN(bias)) {
          throw new OperationError(`the SVM did not converge with C = ${cost} and gamma = ${gamma}; use a smaller C`);
        }
        const bounded = kernel.boundedCount();
        if (bounded <= FEW_BOUNDED * kernel.freeCount()) worthCarrying = Math.min(worthCarrying, rung + 1);
        // Where no row is at its bound, a larger C changes nothing.
        cells = bounded > 0 ? 1 : costs.length - rung;
        use({ ladder, rung, cells, shares, bias });
      }
    }
  }
}

/** Neighbouring values of C leave most rows at the same bound, so a sum over `shares` may be shorter from `known`. */
export function differLittle(shares: Float64Array, known: Float64Array): boolean {
  let saved = 0;
  for (let row = 0; row < shares.length; row++) saved += +(shares[row] !== 0) - +(shares[row] !== known[row]);
  return saved > 0;
}

/** Sets the gradient up to some weighted kernel rows, which it lists in `terms`. Returns their number. */
function beginGradient(
  { cost, shares, gradient }: State,
  known: State | undefined,
  limits: Float64Array,
  { rows, weights }: { rows: Int32Array; weights: Float64Array },
): number {
  const base = known && differLittle(shares, known.shares) ? known : undefined;
  const ratio = base ? cost / base.cost : 0;
  let count = 0;
  for (let row = 0; row < shares.length; row++) {
    const y = limits[row] > 0 ? 1 : -1;
    const change = base ? shares[row] - base.shares[row] : shares[row];
    gradient[row] = base ? y + (base.gradient[row] - y) * ratio : y;
    rows[count] = row;
    weights[count] = change * cost;
    count += +(change !== 0);
  }
  return count;
}

/** Starts from the alphas of a smaller C, times the feasible factor that is best for the dual objective. */
function scaleUp(below: State, state: State, cost: number, limits: Float64Array): void {
  let linear = 0;
  let quadratic = 0;
  for (let row = 0; row < limits.length; row++) {
    linear += Math.abs(below.shares[row]);
    quadratic += below.shares[row] * ((limits[row] > 0 ? 1 : -1) - below.gradient[row]);
  }
  const ratio = cost / below.cost;
  const factor = quadratic * ratio > linear ? linear / quadratic : ratio;
  state.cost = cost;
  for (let row = 0; row < limits.length; row++) {
    const y = limits[row] > 0 ? 1 : -1;
    state.shares[row] = below.shares[row] * (factor / ratio);
    state.gradient[row] = y + (below.gradient[row] - y) * factor;
  }
}
