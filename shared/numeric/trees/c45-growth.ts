import { allRows, argMax, type LabelledPoints, presentClasses } from '../points.ts';
import type { TreeNode } from './binary-tree.ts';
import { UNITS_PER_BIT } from './entropy.ts';
import { type Cut, GainSearch, TIED_UNITS } from './gain.ts';
import type { RankedColumns } from './ranks.ts';
import { SortedRows } from './sorted-rows.ts';

export interface C45Node extends TreeNode<C45Node> {
  /** Of the classes among the training rows that reach it. */
  sizes: Int32Array;
  /** Of its subtree: counted on the training rows after growing, estimated after pruning. */
  errors: number;
}

/** A branch must hold a tenth of an average class, but no more than this is asked for. */
const MOST_DEMANDED_ROWS = 25;
/** A gain this far below the average, in bits a row, still counts as average. */
const AVERAGE_GAIN_MARGIN = 1e-3;

export function rowCountOf(sizes: Int32Array): number {
  return sizes.reduce((sum, size) => sum + size, 0);
}

export function misclassified(sizes: Int32Array): number {
  return rowCountOf(sizes) - sizes[argMax(sizes)];
}

/** The highest gain ratio among the columns' best cuts of at least average gain. */
function chooseCut(search: GainSearch, columns: number, rows: number, leastRows: number): Cut | undefined {
  const cuts: Cut[] = [];
  for (let column = 0; column < columns; column++) {
    const cut = search.bestCut(column, leastRows);
    if (!cut) continue;
    // Release 8 charges a cut the bits that it takes to name its threshold.
    cut.gain -= Math.log2(cut.candidates) * UNITS_PER_BIT;
    if (cut.gain > TIED_UNITS) cuts.push(cut);
  }
  const average = cuts.reduce((sum, { gain }) => sum + gain, 0) / cuts.length;
  const eligible = cuts.filter(({ gain }) => gain >= average - AVERAGE_GAIN_MARGIN * UNITS_PER_BIT * rows);
  return eligible[argMax(eligible.map((cut) => cut.gain / search.splitInformation(cut)))];
}

/** C4.5 names a threshold by a value that occurs: the greatest of the training set up to the midpoint. */
function occurringThreshold(sorted: SortedRows, column: number, cut: number): number {
  const { values, firstValues } = sorted.ranked;
  // On a grid, such as scaled integers, a value often is the midpoint but for rounding.
  const middle =
    sorted.thresholdAt(column, cut) + 1e-9 * (sorted.valueAt(column, cut) - sorted.valueAt(column, cut - 1));
  let at = firstValues[column] + sorted.rankAt(column, cut - 1);
  while (values[at + 1] <= middle) at++;
  return values[at];
}

/** An unpruned tree, less the subtrees that classify their training rows no better than a leaf. */
export function growC45(train: LabelledPoints, ranked: RankedColumns, minLeafRows: number): C45Node {
  const sorted = new SortedRows(ranked, allRows(train.rows));
  const search = new GainSearch(sorted, train);
  const classes = presentClasses(train.y, train.classCount).length;
  const parentsFirst: { node: C45Node; start: number; end: number }[] = [];
  const addNode = (start: number, end: number): C45Node => {
    const sizes = search.enter(start, end).slice();
    const node: C45Node = { split: undefined, sizes, errors: misclassified(sizes) };
    parentsFirst.push({ node, start, end });
    return node;
  };

  const root = addNode(0, train.rows);
  for (const { node, start, end } of parentsFirst) {
    const rows = end - start;
    const leastRows = Math.max(minLeafRows, Math.min(MOST_DEMANDED_ROWS, Math.ceil(rows / (10 * classes))));
    if (node.errors === 0 || rows < 2 * leastRows) continue;
    search.enter(start, end);
    const chosen = chooseCut(search, train.columns, rows, leastRows);
    if (!chosen) continue;
    const { column, bounds } = chosen;
    const cut = bounds[1];
    const threshold = occurringThreshold(sorted, column, cut);
    sorted.divide(column, bounds);
    node.split = { column, threshold, left: addNode(start, cut), right: addNode(cut, end) };
  }

  for (const { node } of parentsFirst.reverse()) {
    if (!node.split) continue;
    const errors = node.split.left.errors + node.split.right.errors;
    if (errors < node.errors) node.errors = errors;
    else node.split = undefined;
  }
  return root;
}
