import type { Progress } from '../../numeric/neighbours/progress.ts';
import { allRows, type LabelledPoints, takeRows } from '../../numeric/points.ts';
import type { Citation, Shape } from '../method.ts';
import { borderMask, type Graph } from './graph-borders.ts';
import { defineSelector } from './selector.ts';

/** The first row of each group that is equal in values and class, and for every row the place of its group. */
function distinctRows({ rows, columns, x, y }: LabelledPoints): { firsts: number[]; placeOf: Int32Array } {
  const compare = (a: number, b: number): number => {
    let difference = y[a] - y[b];
    for (let column = 0; column < columns && difference === 0; column++) {
      difference = x[a * columns + column] - x[b * columns + column];
    }
    return difference;
  };
  const firsts: number[] = [];
  const placeOf = new Int32Array(rows);
  for (const row of Array.from(allRows(rows)).sort(compare)) {
    if (firsts.length === 0 || compare(firsts[firsts.length - 1], row) !== 0) firsts.push(row);
    placeOf[row] = firsts.length - 1;
  }
  return { firsts, placeOf };
}

/** Duplicates share one verdict and block nothing for each other. A few are not worth losing the shared lists for. */
const MERGE_BELOW = 0.85;

function borderRows(train: LabelledPoints, graph: Graph, progress: Progress): Int32Array {
  const { firsts, placeOf } = distinctRows(train);
  const merges = firsts.length < MERGE_BELOW * train.rows;
  const isBorder = borderMask(merges ? takeRows(train, firsts) : train, graph, progress);
  return allRows(train.rows).filter((row) => isBorder[merges ? placeOf[row] : row]);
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
