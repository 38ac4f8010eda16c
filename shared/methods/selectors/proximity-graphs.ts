import { squaredDistance } from '../../numeric/neighbours/distance.ts';
import { DEEP_LISTS, neighbourLists } from '../../numeric/neighbours/neighbour-lists.ts';
import { type Progress, reportRow, stage } from '../../numeric/neighbours/progress.ts';
import { distancesFrom, NO_ROW } from '../../numeric/neighbours/row-index.ts';
import { allRows, type LabelledPoints, rowsByClass, takeRows } from '../../numeric/points.ts';
import type { Citation, Shape } from '../method.ts';
import { defineSelector } from './selector.ts';

type Graph = 'gabriel' | 'relative';

/** Finds edges between classes without building the graph. */
class EdgeFinder {
  readonly #train: LabelledPoints;
  readonly #isGabriel: boolean;
  readonly #depth: number;
  readonly #neighbours: Int32Array;
  readonly #neighbourDistances: Float64Array;
  #lastBlocker = 0;

  constructor(train: LabelledPoints, graph: Graph, progress: Progress) {
    const { depth, rows } = neighbourLists(train, DEEP_LISTS, progress);
    this.#train = train;
    this.#isGabriel = graph === 'gabriel';
    this.#depth = depth;
    this.#neighbours = rows;
    this.#neighbourDistances = new Float64Array(rows.length);
    for (let place = 0; place < rows.length; place++) {
      this.#neighbourDistances[place] = squaredDistance(train, Math.floor(place / depth), train, rows[place]);
    }
  }

  /** One of `enemies` that shares an edge with `a`, or `NO_ROW`. */
  partnerOf(a: number, enemies: Int32Array): number {
    const fromA = distancesFrom(this.#train, a);
    let nearest = enemies[0];
    for (let place = 1; place < enemies.length; place++)
      if (fromA[enemies[place]] < fromA[nearest]) nearest = enemies[place];
    if (!this.#isBlocked(a, nearest, fromA)) return nearest;
    for (let place = 0; place < enemies.length; place++) {
      const b = enemies[place];
      if (!this.#isBlockedNearB(b, fromA) && !this.#isBlocked(a, b, fromA)) return b;
    }
    return NO_ROW;
  }

  #blocks(toA: number, toB: number, length: number): boolean {
    return this.#isGabriel ? toA + toB < length : toA < length && toB < length;
  }

  /** Settles most pairs, and from distances that are already known. */
  #isBlockedNearB(b: number, fromA: Float64Array): boolean {
    for (let place = b * this.#depth; place < (b + 1) * this.#depth; place++) {
      if (this.#blocks(fromA[this.#neighbours[place]], this.#neighbourDistances[place], fromA[b])) return true;
    }
    return false;
  }

  #isBlocked(a: number, b: number, fromA: Float64Array): boolean {
    if (this.#isBlockedBy(this.#lastBlocker, b, fromA)) return true;
    for (let place = a * this.#depth; place < (a + 1) * this.#depth; place++) {
      if (this.#isBlockedBy(this.#neighbours[place], b, fromA)) return true;
    }
    for (let third = 0; third < fromA.length; third++) if (this.#isBlockedBy(third, b, fromA)) return true;
    return false;
  }

  #isBlockedBy(third: number, b: number, fromA: Float64Array): boolean {
    if (fromA[third] >= fromA[b]) return false;
    if (!this.#blocks(fromA[third], squaredDistance(this.#train, b, this.#train, third), fromA[b])) return false;
    this.#lastBlocker = third;
    return true;
  }
}

function borderMask(train: LabelledPoints, graph: Graph, progress: Progress): Uint8Array {
  const finder = new EdgeFinder(train, graph, stage(progress, 0, 0.1));
  const edgeProgress = stage(progress, 0.1, 1);
  const isBorder = new Uint8Array(train.rows);
  const rows = allRows(train.rows);
  let done = 0;
  for (const [label, group] of rowsByClass(train.y, train.classCount).entries()) {
    // A row of an earlier class that is not on the border has had all its pairs blocked.
    const enemies = rows.filter((row) => train.y[row] > label || (train.y[row] < label && isBorder[row]));
    for (const row of group) {
      reportRow(edgeProgress, done++, train.rows);
      const partner = isBorder[row] || enemies.length === 0 ? NO_ROW : finder.partnerOf(row, enemies);
      if (partner !== NO_ROW) isBorder[row] = isBorder[partner] = 1;
    }
  }
  return isBorder;
}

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

const cost = ({ rows, columns }: Shape): number => rows * 3e-6 + rows * rows * (2e-9 + columns * 1e-10);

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
