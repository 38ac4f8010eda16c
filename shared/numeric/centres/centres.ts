import { KernelPool, type Workspace } from '../kernels/pool.ts';
import type { LabelledPoints } from '../points.ts';
import { findBulk } from './bulk.ts';
import { type Grouping, groupCentres } from './grouping.ts';

interface Kernel {
  setShape(columns: number, groups: number, groupSize: number): void;
  setRowArrays(box: number, rowCodes: number, bounds: number, found: number): void;
  setGroupArrays(blocks: number, settled: number, strays: number, drifts: number): void;
  copyRows(values: number, rows: number, middleRow: number, radius: number): void;
  copyCentre(values: number, anchor: number, slot: number): void;
  addOffsets(sums: number, values: number, origin: number): void;
  settle(): void;
  guess(row: number, first: number, end: number): number;
  shortlist(row: number, first: number, end: number, squaredReach: number, enough: number): number;
}

/** The kernel measures this many centres at a time. */
const BLOCK = 16;
/** Groups grow until the bounds fit in this. */
const BOUND_BYTES = 64 << 20;
/** The length at which a shortlist is handed back. */
const ENOUGH = 4;

const pool = new KernelPool<Kernel>('centres');

/**
 * Centres that move while the same rows ask, pass after pass, which of them are near.
 *
 * Each row keeps a lower bound on its distance to each group of centres, and skips the group until the group's drift has
 * used up the lead (as in Yinyang k-means; Ding et al., 2015). Drift is net displacement, not path length, since LVQ's
 * prototypes mostly tremble in place. A centre's anchor is where it stood when the pass began; a group's stray is the
 * furthest that a member has been from its anchor; and its settled drift adds up the largest displacement of each pass.
 */
export class Centres implements Disposable {
  readonly data: LabelledPoints;
  readonly grouping: Grouping;
  /** After writing to a centre, call `moved`. */
  readonly points: LabelledPoints;
  /** The last shortlist: a count, then slots. */
  readonly found: Int32Array;
  readonly #workspace: Workspace<Kernel>;
  readonly #anchors: Float64Array;
  readonly #strays: Float64Array;
  readonly #rowsAt: number;
  readonly #xAt: number;
  readonly #anchorsAt: number;

  constructor(data: LabelledPoints, start: LabelledPoints, boundBytes = BOUND_BYTES) {
    const { rows, columns } = data;
    this.data = data;
    this.grouping = groupCentres(start, BLOCK * Math.ceil((4 * rows * start.rows) / BLOCK / boundBytes));
    const { groups, groupSize } = this.grouping;
    const pairs = Math.ceil(columns / 2);
    const codeBytes = 4 * (pairs + 1);

    this.#workspace = pool.borrow();
    const { kernel, arena } = this.#workspace;
    this.#rowsAt = arena.reserve(data.x.byteLength);
    this.#xAt = arena.reserve(start.x.byteLength);
    this.#anchorsAt = arena.reserve(start.x.byteLength);
    const blocks = arena.reserve(groups * groupSize * codeBytes);
    const [settled, strays, drifts] = [8, 8, 4].map((bytes) => arena.reserve(bytes * groups));
    const box = arena.reserve(32 * pairs);
    const rowCodes = arena.reserve(rows * codeBytes);
    const bounds = arena.reserve(4 * rows * groups);
    const found = arena.reserve(4 * (ENOUGH + groupSize));

    kernel.setShape(columns, groups, groupSize);
    kernel.setRowArrays(box, rowCodes, bounds, found);
    kernel.setGroupArrays(blocks, settled, strays, drifts);
    arena.f64(this.#rowsAt, data.x.length).set(data.x);
    const bulk = findBulk(data);
    kernel.copyRows(this.#rowsAt, rows, bulk.row, bulk.radius);
    arena.f32(bounds, rows * groups).fill(0);
    arena.f64(settled, groups).fill(0);

    this.found = arena.i32(found, ENOUGH + groupSize);
    this.#strays = arena.f64(strays, groups);
    this.#anchors = arena.f64(this.#anchorsAt, start.x.length);
    this.points = { ...start, x: arena.f64(this.#xAt, start.x.length) };
    this.points.x.set(start.x);
    this.#anchors.set(start.x);
    this.endPass();
  }

  [Symbol.dispose](): void {
    this.#workspace[Symbol.dispose]();
  }

  moved(centre: number): void {
    const offset = 8 * centre * this.data.columns;
    this.#workspace.kernel.copyCentre(this.#xAt + offset, this.#anchorsAt + offset, this.grouping.slotOf[centre]);
  }

  /** Adds to a centre the offset of one row from another. */
  addOffset(centre: number, row: number, origin: number): void {
    const bytes = 8 * this.data.columns;
    this.#workspace.kernel.addOffsets(
      this.#xAt + centre * bytes,
      this.#rowsAt + row * bytes,
      this.#rowsAt + origin * bytes,
    );
  }

  endPass(): void {
    this.#strays.fill(0);
    for (let centre = 0; centre < this.points.rows; centre++) this.moved(centre);
    this.settle();
  }

  /** Ends a pass more cheaply, but counts each centre's furthest excursion as drift. For centres that moved once. */
  settle(): void {
    this.#workspace.kernel.settle();
    this.#anchors.set(this.points.x);
  }

  /** A centre that is roughly the nearest in the groups from `first` up to `end`. */
  guess(row: number, first: number, end: number): number {
    return this.grouping.centreAt[this.#workspace.kernel.guess(row, first, end)];
  }

  /** Fills `found` from some of the groups from `first` up to `end`, and returns the group at which to go on. */
  shortlist(row: number, first: number, end: number, squaredReach: number): number {
    return this.#workspace.kernel.shortlist(row, first, end, squaredReach, ENOUGH);
  }

  snapshot(): LabelledPoints {
    return { ...this.points, x: this.points.x.slice() };
  }
}
