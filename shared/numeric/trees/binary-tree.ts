import type { Points } from '../points.ts';

export interface Split<Node> {
  column: number;
  /** Values up to it go left. */
  threshold: number;
  left: Node;
  right: Node;
}

/** A node without a split is a leaf. */
export interface TreeNode<Node> {
  split: Split<Node> | undefined;
}

export function leafOf<Node extends TreeNode<Node>>(root: Node, { x, columns }: Points, row: number): Node {
  let node = root;
  while (node.split) {
    const { column, threshold, left, right } = node.split;
    node = x[row * columns + column] <= threshold ? left : right;
  }
  return node;
}

/** Moves the rows that go left to the front of the range, and returns where the others begin. */
export function partitionRows<Node>(split: Split<Node>, { x, columns }: Points, rows: Int32Array): number {
  let cut = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (x[row * columns + split.column] > split.threshold) continue;
    rows[index] = rows[cut];
    rows[cut++] = row;
  }
  return cut;
}
