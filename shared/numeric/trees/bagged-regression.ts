import { allRows, type Points } from '../points.ts';
import type { Random } from '../random.ts';
import { leafOf, type TreeNode } from './binary-tree.ts';
import { rankColumns } from './ranks.ts';
import { SortedRows } from './sorted-rows.ts';

export interface BaggingSettings {
  trees: number;
  /** A row that the bootstrap drew twice counts twice. */
  minLeafRows: number;
}

export interface BaggedTrees {
  /** For each row, the mean of the trees' estimates. */
  predict(points: Points): Float64Array;
  /** For each column, its summed drop in squared error over a tree's split count, averaged over the trees. */
  importance: Float64Array;
}

interface RegressionNode extends TreeNode<RegressionNode> {
  mean: number;
}

/** Drops within this share of each other tie, as when two columns divide the rows alike but add them in another order. */
const TIED_SHARE = 1e-9;

/** The cut that lowers the squared error most: the first column, then the lowest threshold, on a tie. */
function bestCut(sorted: SortedRows, deviations: Float64Array, start: number, end: number, leastRows: number) {
  const { byColumn } = sorted;
  const best = { column: -1, cut: 0, drop: 0 };
  let toBeat = 0;
  for (let column = 0; column < sorted.ranked.columns; column++) {
    if (sorted.isConstant(column, start, end)) continue;
    const first = column * sorted.rows.length;
    let sum = 0;
    for (let index = start; index < start + leastRows - 1; index++) sum += deviations[byColumn[first + index]];
    for (let cut = start + leastRows; cut <= end - leastRows; cut++) {
      sum += deviations[byColumn[first + cut - 1]];
      const drop = (sum * sum * (end - start)) / ((cut - start) * (end - cut));
      if (drop <= toBeat || sorted.rankAt(column, cut - 1) === sorted.rankAt(column, cut)) continue;
      best.column = column;
      best.cut = cut;
      best.drop = drop;
      toBeat = drop * (1 + TIED_SHARE);
    }
  }
  return best;
}

function growTree(sorted: SortedRows, targets: ArrayLike<number>, minLeafRows: number) {
  const { rows } = sorted;
  const deviations = new Float64Array(targets.length);
  const drops = new Float64Array(sorted.ranked.columns);
  const nodes: { node: RegressionNode; start: number; end: number }[] = [];
  const addNode = (start: number, end: number): RegressionNode => {
    // A running mean is exact for equal targets, so that rounding never splits them.
    let mean = 0;
    for (let index = start; index < end; index++) mean += (targets[rows[index]] - mean) / (index - start + 1);
    const node: RegressionNode = { split: undefined, mean };
    nodes.push({ node, start, end });
    return node;
  };

  const root = addNode(0, rows.length);
  for (const { node, start, end } of nodes) {
    if (end - start < 2 * minLeafRows) continue;
    for (let index = start; index < end; index++) deviations[rows[index]] = targets[rows[index]] - node.mean;
    const { column, cut, drop } = bestCut(sorted, deviations, start, end, minLeafRows);
    if (column < 0) continue;
    drops[column] += drop;
    const threshold = sorted.thresholdAt(column, cut);
    sorted.divide(column, [start, cut, end]);
    node.split = { column, threshold, left: addNode(start, cut), right: addNode(cut, end) };
  }
  const splits = (nodes.length - 1) / 2;
  return { root, importance: drops.map((drop) => drop / Math.max(1, splits)) };
}

/** Unpruned least-squares trees, each on a bootstrap sample of the rows and free to split on any column. */
export function fitBaggedTrees(
  points: Points,
  targets: ArrayLike<number>,
  { trees, minLeafRows }: BaggingSettings,
  random: Random,
): BaggedTrees {
  const rows = allRows(points.rows);
  const ranked = rankColumns(points, rows);
  const grown = Array.from({ length: trees }, () => {
    const bag = rows.map(() => random.below(points.rows));
    return growTree(new SortedRows(ranked, bag), targets, minLeafRows);
  });
  const meanOverTrees = (length: number, read: (tree: (typeof grown)[number], index: number) => number) =>
    Float64Array.from({ length }, (_, index) => grown.reduce((sum, tree) => sum + read(tree, index), 0) / trees);
  return {
    predict: (test) => meanOverTrees(test.rows, ({ root }, row) => leafOf(root, test, row).mean),
    importance: meanOverTrees(points.columns, ({ importance }, column) => importance[column]),
  };
}
