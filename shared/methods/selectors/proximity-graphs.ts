import { firstCopies } from '../../numeric/copies.ts';
import type { Progress } from '../../numeric/neighbours/progress.ts';
import { allRows, type LabelledPoints, takeRows } from '../../numeric/points.ts';
import type { Citation, Shape } from '../method.ts';
import { borderMask, type Graph } from './graph-borders.ts';
import { defineSelector } from './selector.ts';

/** Copies of a row are kept or dropped together. A few are not worth losing the shared neighbour lists for. */
const MERGE_BELOW = 0.85;

function borderRows(train: LabelledPoints, graph: Graph, progress: Progress): Int32Array {
  const rows = allRows(train.rows);
  const firstOf = firstCopies(train, train.x);
  const firsts = rows.filter((row) => firstOf[row] === row);
  if (firsts.length >= MERGE_BELOW * train.rows) {
    const isBorder = borderMask(train, graph, progress);
    return rows.filter((row) => isBorder[row]);
  }
  const isBorder = borderMask(takeRows(train, firsts), graph, progress);
  const borders = new Set(firsts.filter((_, index) => isBorder[index]));
  return rows.filter((row) => borders.has(firstOf[row]));
}

const citation: Citation = {
  authors: 'Bhattacharya, B. K. and Poulsen, R. S. and Toussaint, G. T.',
  year: 1981,
  title: 'Application of proximity graphs to editing nearest neighbor decision rule',
  venue: 'International Symposium on Information Theory, Santa Monica',
};

const cost = ({ rows, columns }: Shape): number => rows * 1e-5 + rows * rows * (2e-9 + columns * 1.5e-10);

export const gge = defineSelector({
  name: 'gge',
  version: 1,
  family: 'condenser',
  about: 'Gabriel graph editing: keeps the rows that have an edge to another class.',
  citation,
  parameters: {},
  cost,
  select: (train, _, { progress }) => borderRows(train, 'gabriel', progress),
});

export const rnge = defineSelector({
  name: 'rnge',
  version: 1,
  family: 'condenser',
  about: 'Relative neighbourhood graph editing: keeps the rows that have an edge to another class.',
  citation,
  parameters: {},
  cost,
  select: (train, _, { progress }) => borderRows(train, 'relative', progress),
});
