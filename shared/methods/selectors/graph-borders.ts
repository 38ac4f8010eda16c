import { squaredDistance } from '../../numeric/neighbours/distance.ts';
import { enemiesOf } from '../../numeric/neighbours/enemies.ts';
import { DEEP_LISTS, neighbourLists } from '../../numeric/neighbours/neighbour-lists.ts';
import { type Progress, reportRow, stage } from '../../numeric/neighbours/progress.ts';
import { type NeighbourLists, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { groupByClass } from '../../numeric/neighbours/row-sets.ts';
import { allRows, type LabelledPoints, type Points } from '../../numeric/points.ts';

export type Graph = 'gabriel' | 'relative';

/** Whether a third row at these distances from the two ends blocks a pair. */
function blocks(isGabriel: boolean, toA: number, toB: number, length: number): boolean {
  return isGabriel ? toA + toB < length : toA < length && toB < length;
}

/** Tries pairs (a, b) and marks the ends of those that no row blocks. The likeliest blockers come first. */
class EdgeSearch {
  readonly isBorder: Uint8Array;
  readonly #index: RowIndex;
  readonly #train: LabelledPoints;
  readonly #isGabriel: boolean;
  readonly #lists: NeighbourLists;
  readonly #listedDistances: Float64Array;
  readonly #fromA: Float64Array;
  /** For each row as b, the row that last blocked one of its pairs, and its distance. */
  readonly #favourites: Int32Array;
  readonly #favouriteDistances: Float64Array;
  readonly #middle: Points;
  #lastBlocker = 0;

  constructor(train: LabelledPoints, graph: Graph, lists: NeighbourLists, index: RowIndex) {
    const { depth, rows } = lists;
    this.isBorder = new Uint8Array(train.rows);
    this.#index = index;
    this.#train = train;
    this.#isGabriel = graph === 'gabriel';
    this.#lists = lists;
    this.#listedDistances = new Float64Array(rows.length);
    this.#fromA = new Float64Array(train.rows);
    this.#middle = { rows: 1, columns: train.columns, x: new Float64Array(train.columns) };
    this.#favourites = allRows(train.rows);
    this.#favouriteDistances = new Float64Array(train.rows);
    for (let row = 0; row < train.rows; row++) {
      const distances = this.#index.measure(row, rows.subarray(row * depth, (row + 1) * depth));
      this.#listedDistances.set(distances.subarray(0, depth), row * depth);
    }
  }

  tryPair(a: number, b: number, length: number): void {
    if (this.isBorder[a] && this.isBorder[b]) return;
    if (!this.#isBlocked(a, b, length)) this.isBorder[a] = this.isBorder[b] = 1;
  }

  /** Most pairs fall to b's favourite or to one of its neighbours, which seldom takes a new distance. */
  tryPairs(a: number, enemies: Int32Array): void {
    const { isBorder } = this;
    const isGabriel = this.#isGabriel;
    const favourites = this.#favourites;
    const favouriteDistances = this.#favouriteDistances;
    // A row that is not measured stays infinitely far, and blocks nothing yet.
    const fromA = this.#fromA.fill(Infinity);
    const distances = this.#index.measure(a, enemies);
    for (let at = 0; at < enemies.length; at++) fromA[enemies[at]] = distances[at];
    for (let at = 0; at < enemies.length; at++) {
      const b = enemies[at];
      const favourite = favourites[b];
      if (fromA[favourite] === Infinity) fromA[favourite] = squaredDistance(this.#train, a, this.#train, favourite);
      if (blocks(isGabriel, fromA[favourite], favouriteDistances[b], fromA[b])) continue;
      if (!(isBorder[a] && isBorder[b]) && !this.#isBlockedNear(b)) this.tryPair(a, b, fromA[b]);
    }
  }

  #isBlockedNear(b: number): boolean {
    const { depth, rows } = this.#lists;
    const fromA = this.#fromA;
    const fromB = this.#listedDistances;
    for (let at = b * depth; at < (b + 1) * depth; at++) {
      if (!blocks(this.#isGabriel, fromA[rows[at]], fromB[at], fromA[b])) continue;
      this.#favourites[b] = rows[at];
      this.#favouriteDistances[b] = fromB[at];
      return true;
    }
    return false;
  }

  #isBlocked(a: number, b: number, length: number): boolean {
    if (this.#isBlockedBy(this.#lastBlocker, a, b, length)) return true;
    const { depth, rows } = this.#lists;
    // Every blocker is nearer to a than b is.
    for (let at = a * depth; at < (a + 1) * depth; at++) {
      if (this.#listedDistances[at] >= length) return false;
      if (this.#isBlockedBy(rows[at], a, b, length)) return true;
    }
    if (this.#isBlockedBy(this.#nearestToMiddle(a, b), a, b, length)) return true;
    const count = this.#index.within(a, length);
    for (let at = 0; at < count; at++) if (this.#isBlockedBy(this.#index.found[at], a, b, length)) return true;
    return false;
  }

  /** Rounding aside, if any row blocks a Gabriel pair then this one does. */
  #nearestToMiddle(a: number, b: number): number {
    const { columns, x } = this.#train;
    for (let column = 0; column < columns; column++) {
      this.#middle.x[column] = x[a * columns + column] / 2 + x[b * columns + column] / 2;
    }
    this.#index.nearestTo(this.#middle, 0, 1);
    return this.#index.found[0];
  }

  #isBlockedBy(third: number, a: number, b: number, length: number): boolean {
    const train = this.#train;
    const toB = squaredDistance(train, b, train, third);
    if (toB >= length || !blocks(this.#isGabriel, squaredDistance(train, a, train, third), toB, length)) return false;
    this.#lastBlocker = this.#favourites[b] = third;
    this.#favouriteDistances[b] = toB;
    return true;
  }
}

/** For each row, 1 if the graph joins it to a row of another class. The graph itself is never built. */
export function borderMask(train: LabelledPoints, graph: Graph, progress: Progress): Uint8Array {
  const nearest = enemiesOf(train, stage(progress, 0, 0.1));
  const lists = neighbourLists(train, DEEP_LISTS, stage(progress, 0.1, 0.2));
  using index = new RowIndex(train, allRows(train.rows));
  const search = new EdgeSearch(train, graph, lists, index);
  for (let a = 0; a < train.rows; a++) search.tryPair(a, nearest.rows[a], nearest.distances[a]);

  // Each pair is tried once, from its smaller class. Successive rows are close, so the last blocker often serves again.
  const bySize = [...groupByClass(index.membersByLocation(), train)].sort(([, a], [, b]) => a.length - b.length);
  const smaller = bySize.slice(0, -1);
  const total = smaller.reduce((sum, [, group]) => sum + group.length, 0);
  const pairProgress = stage(progress, 0.2, 1);
  let enemies = allRows(train.rows);
  let done = 0;
  for (const [label, group] of smaller) {
    enemies = enemies.filter((row) => train.y[row] !== label);
    for (const a of group) {
      reportRow(pairProgress, done++, total);
      search.tryPairs(a, enemies);
    }
  }
  return search.isBorder;
}
