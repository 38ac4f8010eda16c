import { OperationError } from '../../errors.ts';
import type { PairProblem } from './pair-problem.ts';
import type { Workspace } from './workspace.ts';

/** The cells of one gamma, by ascending C. Cells are numbered through all ladders, by ascending gamma. */
export interface Ladder {
  gamma: number;
  costs: number[];
  firstCell: number;
}

/** The solution for one pair of classes, valid until the next is made. */
export interface Solution {
  ladder: Ladder;
  /** The place of its C in the ladder. */
  rung: number;
  /** How many cells it solves, from that rung up. */
  cells: number;
  /** For each row of the pair, y * alpha / C. */
  shares: Float64Array;
  bias: number;
}

/** A feasible point, with its gradient y - C * (K shares). */
interface State {
  cost: number;
  shares: Float64Array;
  gradient: Float64Array;
}

/** Walks a pair of classes through the grid, starting each cell from a neighbour's solution. */
export class GridPath {
  readonly #workspace: Workspace;
  readonly #ladders: Ladder[];
  readonly #stepLimit: number;
  readonly #capacity: number;
  readonly #statesAt: number;
  readonly #rowsAt: number;
  readonly #amountsAt: number;
  readonly #rungs: number;

  constructor(workspace: Workspace, ladders: Ladder[], capacity: number, stepLimit: number) {
    this.#workspace = workspace;
    this.#ladders = ladders;
    this.#stepLimit = stepLimit;
    this.#capacity = capacity;
    this.#rungs = Math.max(...ladders.map(({ costs }) => costs.length));
    this.#statesAt = workspace.arena.reserve(this.#rungs * capacity * 16);
    this.#rowsAt = workspace.arena.reserve(capacity * 4);
    this.#amountsAt = workspace.arena.reserve(capacity * 8);
  }

  walk({ limits }: PairProblem, use: (solution: Solution) => void): void {
    const { arena, kernel } = this.#workspace;
    const states = Array.from({ length: this.#rungs }, (_, rung) => ({
      cost: 0,
      shares: arena.f64(this.#statesAt + rung * this.#capacity * 16, limits.length),
      gradient: arena.f64(this.#statesAt + (rung * 16 + 8) * this.#capacity, limits.length),
    }));
    let solved = 0;
    for (const ladder of this.#ladders) {
      const { gamma, costs } = ladder;
      kernel.useGamma(gamma);
      const carried = Math.min(solved, costs.length);
      for (let rung = carried - 1; rung >= 0; rung--) {
        states[rung].cost = costs[rung];
        this.#findGradient(states[rung], limits, rung + 1 < carried ? states[rung + 1] : undefined);
      }
      for (solved = 0; solved < costs.length; ) {
        const rung = solved++;
        const state = states[rung];
        if (rung >= carried) startAbove(states[rung - 1], state, costs[rung], limits);
        const bias = kernel.solve(state.shares.byteOffset, state.gradient.byteOffset, state.cost, this.#stepLimit);
        if (Number.isNaN(bias)) {
          throw new OperationError(
            `the SVM did not converge with C = ${state.cost} and gamma = ${gamma}; try a smaller C`,
          );
        }
        // Where no row is at its bound, a larger C changes nothing.
        const cells = touchesBound(state.shares, limits) ? 1 : costs.length - rung;
        use({ ladder, rung, cells, shares: state.shares, bias });
        if (cells > 1) break;
      }
    }
  }

  /** Neighbouring values of C leave most rows at the same bound, so the sum can start from a `known` state's. */
  #findGradient({ cost, shares, gradient }: State, limits: Float64Array, known?: State): void {
    const rows = this.#workspace.arena.i32(this.#rowsAt, limits.length);
    const amounts = this.#workspace.arena.f64(this.#amountsAt, limits.length);
    let saved = 0;
    if (known)
      for (let row = 0; row < shares.length; row++)
        saved += +(shares[row] !== 0) - +(shares[row] !== known.shares[row]);
    const base = saved > 0 ? known : undefined;
    let count = 0;
    for (let row = 0; row < shares.length; row++) {
      const y = Math.sign(limits[row]);
      gradient[row] = base ? y + (base.gradient[row] - y) * (cost / base.cost) : y;
      rows[count] = row;
      amounts[count] = (shares[row] - (base ? base.shares[row] : 0)) * cost;
      count += +(amounts[count] !== 0);
    }
    this.#workspace.kernel.subtractRows(gradient.byteOffset, this.#rowsAt, this.#amountsAt, count);
  }
}

function touchesBound(shares: Float64Array, limits: Float64Array): boolean {
  for (let row = 0; row < shares.length; row++) if (shares[row] === limits[row] && shares[row] !== 0) return true;
  return false;
}

/** Scales the alphas of the next smaller C by the feasible factor that is best for the dual objective. */
function startAbove(below: State | undefined, state: State, cost: number, limits: Float64Array): void {
  state.cost = cost;
  if (!below) {
    state.shares.fill(0);
    for (let row = 0; row < limits.length; row++) state.gradient[row] = Math.sign(limits[row]);
    return;
  }
  let linear = 0;
  let quadratic = 0;
  for (let row = 0; row < limits.length; row++) {
    linear += Math.abs(below.shares[row]);
    quadratic += below.shares[row] * (Math.sign(limits[row]) - below.gradient[row]);
  }
  const ratio = cost / below.cost;
  const factor = quadratic * ratio > linear ? linear / quadratic : ratio;
  for (let row = 0; row < limits.length; row++) {
    const y = Math.sign(limits[row]);
    state.shares[row] = below.shares[row] * (factor / ratio);
    state.gradient[row] = y + (below.gradient[row] - y) * factor;
  }
}
