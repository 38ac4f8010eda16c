import type { LabelledPoints, Points } from '../points.ts';
import { type CPath, GridSolver, type Solution } from './grid-solver.ts';
import { type PairProblem, pairLoader } from './pair-problem.ts';
import { distinctRows, originOf, toSingles } from './training-set.ts';
import { Voting } from './voting.ts';
import { padToTiles, svmPool } from './workspace.ts';

interface SvmCell {
  readonly C: number;
  readonly gamma: number;
}

interface SvmOptions {
  /** Gets, for each cell, the decision value of each test row and class that occurs. */
  scores?: Float64Array[];
  /** For rows of distances and of kernel values together. It changes no result. */
  cacheBytes?: number;
  /** Models wait until they hold this many weights, and then vote together on shared kernel values. */
  batchWeights?: number;
  /** Steps after which a model is given up. */
  stepLimit?: number;
  /** Is shown each solution. */
  inspect?(solution: Solution, pair: PairProblem): void;
}

const ascending = (values: number[]): number[] => [...new Set(values)].sort((a, b) => a - b);

function pathsOf(grid: readonly SvmCell[]): CPath[] {
  let cells = 0;
  return ascending(grid.map(({ gamma }) => gamma)).map((gamma) => {
    const costs = ascending(grid.filter((cell) => cell.gamma === gamma).map(({ C }) => C));
    cells += costs.length;
    return { gamma, costs, firstCell: cells - costs.length };
  });
}

/** For each cell, the class that an RBF C-SVC predicts for each test row. `train` holds at least two classes. */
export function predictBySvm(
  train: LabelledPoints,
  test: Points,
  grid: readonly SvmCell[],
  { scores, cacheBytes = 384_000_000, batchWeights = 8_000_000, stepLimit = 200_000_000, inspect }: SvmOptions = {},
): Int32Array[] {
  using workspace = svmPool.borrow();
  const origin = originOf(train);
  const x = toSingles(train, origin);
  const stored = { rows: train.rows, columns: train.columns, address: workspace.arena.store(x) };
  const storedTest = { ...stored, rows: test.rows, address: workspace.arena.store(toSingles(test, origin)) };

  const classes = distinctRows(train, x);
  const sizes = classes.map(({ rows }) => rows.length).sort((a, b) => b - a);
  const capacity = padToTiles(sizes[0] + sizes[1]);
  const paths = pathsOf(grid);
  const cells = paths.flatMap(({ gamma, costs }) => costs.map((C) => ({ C, gamma })));

  const voting = new Voting(workspace, stored, storedTest, {
    classes: classes.length,
    cells: cells.length,
    rows: sizes.reduce((sum, size) => sum + size),
    batchWeights,
    givesScores: scores !== undefined,
  });
  const solver = new GridSolver(workspace, paths, capacity, stepLimit);
  const loadPair = pairLoader(workspace, stored, classes, capacity, cacheBytes);
  for (let first = 0; first < classes.length; first++) {
    for (let second = first + 1; second < classes.length; second++) {
      const pair = loadPair(first, second);
      solver.solve(pair, (solution) => {
        inspect?.(solution, pair);
        voting.add(first, second, pair.rows, solution);
      });
    }
  }
  const labels = classes.map(({ label }) => label);
  return grid.map(({ C, gamma }, index) => {
    const cell = cells.findIndex((other) => other.C === C && other.gamma === gamma);
    return voting.winners(cell, labels, scores?.[index]);
  });
}
