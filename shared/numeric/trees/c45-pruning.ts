import { allRows, type LabelledPoints } from '../points.ts';
import { leafOf, partitionRows } from './binary-tree.ts';
import { type C45Node, misclassified, rowCountOf } from './c45-growth.ts';

/** The errors to expect from a leaf with these class sizes. */
export type ErrorEstimate = (sizes: Int32Array) => number;

/** A simpler tree is preferred even at this many more expected errors. */
const SIMPLICITY_MARGIN = 0.1;

/** The upper limit of the error count, which the true one exceeds with probability `confidence`. */
export async function pessimisticEstimate(confidence: number): Promise<ErrorEstimate> {
  const { default: normalCdf } = await import('@stdlib/stats-base-dists-normal-cdf');
  let z = 0;
  for (let step = 32; step > 1e-12; step /= 2) if (normalCdf(-(z + step), 0, 1) >= confidence) z += step;

  return (sizes) => {
    const rows = rowCountOf(sizes);
    const errors = misclassified(sizes);
    if (errors === 0) return rows * (1 - Math.exp(Math.log(confidence) / rows));
    // Wilson's score interval, with a continuity correction.
    const corrected = errors + 0.5;
    const spread = z * Math.sqrt(corrected * (1 - corrected / rows) + (z * z) / 4);
    return (rows * (corrected + (z * z) / 2 + spread)) / (rows + z * z);
  };
}

/** The expected errors of a pruned subtree if it also had to classify `extraRows`. */
function errorsWith(subtree: C45Node, extraRows: Int32Array, train: LabelledPoints, estimate: ErrorEstimate): number {
  const grown = new Map<C45Node, Int32Array>();
  for (const row of extraRows) {
    const leaf = leafOf(subtree, train, row);
    const sizes = grown.get(leaf) ?? leaf.sizes.slice();
    sizes[train.y[row]]++;
    grown.set(leaf, sizes);
  }
  let errors = subtree.errors;
  for (const [leaf, sizes] of grown) errors += estimate(sizes) - leaf.errors;
  return errors;
}

/** From the leaves up, replaces each subtree by a leaf or by its larger branch where that promises no more errors. */
export function pruneC45(root: C45Node, train: LabelledPoints, estimate: ErrorEstimate): void {
  // A node is visited before its branches, and again, with its `cut`, after them.
  const visits: { node: C45Node; rows: Int32Array; cut?: number }[] = [{ node: root, rows: allRows(train.rows) }];
  for (let visit = visits.pop(); visit; visit = visits.pop()) {
    const { node, rows, cut } = visit;
    const { split } = node;
    if (!split) {
      node.sizes.fill(0);
      for (let index = 0; index < rows.length; index++) node.sizes[train.y[rows[index]]]++;
      node.errors = estimate(node.sizes);
      continue;
    }
    const { left, right } = split;
    if (cut === undefined) {
      const at = partitionRows(split, train, rows);
      visits.push({ node, rows, cut: at }, { node: left, rows: rows.subarray(0, at) });
      visits.push({ node: right, rows: rows.subarray(at) });
      continue;
    }
    node.sizes = left.sizes.map((size, label) => size + right.sizes[label]);
    const [larger, otherRows] = 2 * cut > rows.length ? [left, rows.subarray(cut)] : [right, rows.subarray(0, cut)];
    const asTree = left.errors + right.errors;
    const asLeaf = estimate(node.sizes);
    const asBranch = errorsWith(larger, otherRows, train, estimate);
    if (asLeaf <= Math.min(asTree, asBranch) + SIMPLICITY_MARGIN) {
      node.split = undefined;
      node.errors = asLeaf;
    } else if (asBranch <= asTree + SIMPLICITY_MARGIN) {
      node.split = larger.split;
      visits.push({ node, rows });
    } else {
      node.errors = asTree;
    }
  }
}
