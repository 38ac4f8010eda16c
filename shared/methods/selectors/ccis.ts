import { type Arrows, arrowsOf, arrowsWithin, isReached } from '../../numeric/neighbours/arrows.ts';
import { stage } from '../../numeric/neighbours/progress.ts';
import { NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { maskOf, rowsOf, sortedBy } from '../../numeric/neighbours/row-sets.ts';
import { errorsUnder } from '../../numeric/neighbours/vote.ts';
import { allRows, type LabelledPoints, presentClasses, rowsByClass } from '../../numeric/points.ts';
import { flag } from '../parameters.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

/** A growing set, with each row's nearest other member and the errors that 1-NN makes with those. */
class GrowingSet {
  readonly isMember: Uint8Array;
  errors: number;
  readonly #train: LabelledPoints;
  readonly #nearest: Int32Array;
  readonly #distances: Float64Array;

  constructor(train: LabelledPoints) {
    this.isMember = new Uint8Array(train.rows);
    this.errors = train.rows;
    this.#train = train;
    this.#nearest = new Int32Array(train.rows).fill(NO_ROW);
    this.#distances = new Float64Array(train.rows).fill(Infinity);
  }

  addAll(rows: Int32Array): void {
    using newcomers = new RowIndex(this.#train, rows.filter((row) => !this.isMember[row]).sort());
    for (const row of rows) this.isMember[row] = 1;
    for (let row = 0; row < this.#train.rows; row++) {
      if (newcomers.nearest(row, 1, row, this.#distances[row]) > 0) {
        this.#offer(row, newcomers.found[0], newcomers.distances[0]);
      }
    }
  }

  /** Adds the candidate only if that lowers the errors, and returns whether it did. */
  addIfUseful(candidate: number): boolean {
    using index = new RowIndex(this.#train, []);
    const distances = index.measure(candidate, allRows(this.#train.rows));
    let change = 0;
    for (let row = 0; row < distances.length; row++) change += this.#errorChange(row, candidate, distances[row]);
    if (change >= 0) return false;
    this.isMember[candidate] = 1;
    for (let row = 0; row < distances.length; row++) this.#offer(row, candidate, distances[row]);
    return true;
  }

  #isNearer(row: number, member: number, distance: number): boolean {
    if (row === member || distance > this.#distances[row]) return false;
    return distance < this.#distances[row] || this.#nearest[row] === NO_ROW || member < this.#nearest[row];
  }

  #errorChange(row: number, member: number, distance: number): number {
    if (!this.#isNearer(row, member, distance)) return 0;
    const { y } = this.#train;
    const wasWrong = this.#nearest[row] === NO_ROW || y[this.#nearest[row]] !== y[row];
    return Number(y[member] !== y[row]) - Number(wasWrong);
  }

  #offer(row: number, member: number, distance: number): void {
    if (!this.#isNearer(row, member, distance)) return;
    this.errors += this.#errorChange(row, member, distance);
    this.#nearest[row] = member;
    this.#distances[row] = distance;
  }
}

/** The rows of two classes, and by row number the arrows that reach each from the other class. */
interface ClassPair {
  rows: Int32Array;
  crossings: Int32Array;
}

/** `crossings` is overwritten for the rows of the pair, so that one array serves all pairs. */
function pairOf(a: number, b: number, groups: Int32Array[], { targets }: Arrows, crossings: Int32Array): ClassPair {
  const rows = new Int32Array(groups[a].length + groups[b].length);
  rows.set(groups[a]);
  rows.set(groups[b], groups[a].length);
  for (const row of rows) crossings[row] = 0;
  for (const row of groups[a]) crossings[targets[b][row]]++;
  for (const row of groups[b]) crossings[targets[a][row]]++;
  return { rows, crossings };
}

/** Each class with the class that it overlaps most, a pair once only. */
function* classPairs(train: LabelledPoints, arrows: Arrows): Generator<ClassPair> {
  const classes = presentClasses(train.y, train.classCount);
  const groups = rowsByClass(train.y, train.classCount);
  const crossings = new Int32Array(train.rows);
  const partners: number[] = [];
  for (const a of classes) {
    let least = Infinity;
    for (const b of classes.filter((label) => label !== a)) {
      const { rows } = pairOf(a, b, groups, arrows, crossings);
      const imbalance = rows.reduce((sum, row) => sum + Math.abs(arrows.hits[row] - crossings[row]), 0);
      const separation = imbalance / Math.min(groups[a].length, groups[b].length);
      if (separation < least) [least, partners[a]] = [separation, b];
    }
    if (partners[partners[a]] !== a) yield pairOf(a, partners[a], groups, arrows, crossings);
  }
}

/** The rows that draw at least their share of the arrows from their own class, best first. */
function candidatesOf({ rows, crossings }: ClassPair, { hits }: Arrows): Int32Array {
  const sharesOf = (counts: Int32Array): ((row: number) => number) => {
    const total = rows.reduce((sum, row) => sum + counts[row], 0);
    return (row) => (total > 0 ? counts[row] / total : 0);
  };
  const divergence = (p: number, q: number): number => (p > 0 ? p * Math.log((2 * p) / (p + q)) : 0);
  const [within, between] = [sharesOf(hits), sharesOf(crossings)];
  const scores = new Float64Array(hits.length);
  for (const row of rows) scores[row] = divergence(within(row), between(row)) - divergence(between(row), within(row));
  return sortedBy(
    rows.filter((row) => scores[row] >= 0),
    scores,
    'descending',
  );
}

/** Keeps the border rows, and the layers behind them for as long as they lower the errors. */
function thinned(train: LabelledPoints, members: Int32Array): Int32Array {
  let previous = arrowsWithin(train, members);
  let kept = members.filter((row) => previous.misses[row] > 0);
  let errors = errorsUnder(train, kept);
  for (;;) {
    const isKept = maskOf(kept, train.rows);
    const inner = arrowsWithin(
      train,
      members.filter((row) => !isKept[row]),
      previous,
    );
    const wider = members.filter((row) => isKept[row] || (inner.misses[row] > 0 && isReached(previous, row)));
    const widerErrors = errorsUnder(train, wider);
    if (widerErrors >= errors) return kept;
    [kept, errors, previous] = [wider, widerErrors, inner];
  }
}

export const ccis = defineSelector({
  name: 'ccis',
  version: 1,
  family: 'hybrid',
  about: 'Class conditional instance selection: keeps the rows that their own class points at most.',
  citation: {
    authors: 'Marchiori, E.',
    year: 2010,
    title: 'Class conditional nearest neighbor for large margin instance selection',
    venue: 'IEEE Transactions on Pattern Analysis and Machine Intelligence 32(2)',
  },
  parameters: {
    thin: flag({ about: 'Also apply the published thinning step, which KEEL leaves out.', default: false }),
  },
  cost: searches(2.5),
  select(train, { thin }, { progress }) {
    const arrows = arrowsOf(train, stage(progress, 0, 0.7));
    const target = errorsUnder(train, allRows(train.rows));
    const coreSize = Math.max(presentClasses(train.y, train.classCount).length, Math.ceil(target / 2));
    const selected = new GrowingSet(train);
    for (const pair of classPairs(train, arrows)) {
      const candidates = candidatesOf(pair, arrows);
      selected.addAll(candidates.subarray(0, coreSize));
      for (const candidate of candidates.subarray(coreSize)) {
        if (selected.errors <= target || !selected.addIfUseful(candidate)) break;
      }
    }
    const members = rowsOf(selected.isMember);
    return thin ? thinned(train, members) : members;
  },
});
