import { unitsOf } from '../../shared/data/folds.ts';
import type { Table } from '../../shared/data/table.ts';
import { reducedSet, type Selection, sizeOf } from '../../shared/methods/selectors/selector.ts';
import type { LabelledPoints } from '../../shared/numeric/points.ts';
import type { StreamAddress } from '../../shared/numeric/random.ts';
import { selectorId } from '../../shared/study/keys.ts';
import { methodsIn, type SelectorSpec } from '../../shared/study/manifest.ts';
import { type PackedSelection, packSelection, unpackSelection } from '../../shared/study/packed-selections.ts';
import { curveId } from '../../shared/study/variants.ts';
import type { Methods } from './methods.ts';
import { type Resources, type Scope, Selecting } from './selecting.ts';

export interface ReducedSet {
  selection: Selection;
  points: LabelledPoints;
  /** What making it took. */
  ms: number;
}

export interface Origin {
  table: Table;
  /** For each point, its row of the table. */
  rows: Int32Array;
  address: StreamAddress;
}

export interface Supplies extends Pick<Resources, 'progress' | 'threads'> {
  methods: Methods;
  stored?(id: string): PackedSelection | undefined;
  /** False copies the kept rows again for each use. */
  holdsReduced?: boolean;
}

/**
 * Encoded rows to select from. It keeps the latest reduction, which every classifier then uses; what the budgets of
 * that selector share; and the sizes of all reductions.
 */
export class TrainingSet {
  readonly points: LabelledPoints;
  readonly address: StreamAddress;
  readonly #origin: Origin;
  readonly #resources: Resources;
  readonly #scope: Scope;
  readonly #holdsReduced: boolean;
  readonly #sizes = new Map<string, number>();
  #latest?: ReducedSet & { spec: SelectorSpec };
  #curve?: { id: string; selecting: Selecting };

  constructor(points: LabelledPoints, origin: Origin, { stored, holdsReduced = true, ...supplies }: Supplies) {
    const { table, rows, address } = origin;
    this.points = points;
    this.address = address;
    this.#origin = origin;
    this.#holdsReduced = holdsReduced;
    this.#scope = { points, units: unitsOf(table, rows), address, base: { rows: points.rows, share: 1 }, path: '' };
    const recall = (id: string): Selection | undefined => {
      const packed = stored?.(id);
      return packed === undefined ? undefined : unpackSelection(packed, points, rows);
    };
    this.#resources = { ...supplies, classes: table.classes, recall };
  }

  async reduce(spec: SelectorSpec): Promise<ReducedSet> {
    if (this.#latest?.spec === spec) return this.#latest;
    this.#latest = undefined;
    const start = performance.now();
    const selection = await this.select(spec);
    const reduced = { spec, selection, points: reducedSet(this.points, selection), ms: performance.now() - start };
    if (this.#holdsReduced) this.#latest = reduced;
    return reduced;
  }

  /** Without a copy of the kept rows. */
  async select(spec: SelectorSpec): Promise<Selection> {
    const id = curveId(spec);
    if (this.#curve?.id !== id) this.#curve = { id, selecting: new Selecting(this.#resources) };
    const matchedRows = spec.match && this.#sizes.get(selectorId(spec.match));
    const selection = await this.#curve.selecting.select(spec, this.#scope, matchedRows);
    this.#sizes.set(selectorId(spec), sizeOf(selection));
    return selection;
  }

  pack(selection: Selection): PackedSelection {
    return packSelection(selection, this.#origin.rows, this.#origin.table.rows);
  }

  /** Milliseconds for the selector alone: a copy of the rows shares no cached work with the others. */
  async time(spec: SelectorSpec): Promise<number> {
    const { methods } = this.#resources;
    // Loading a plug-in is no part of selecting, and neither is the selector whose size it matches.
    for (const part of methodsIn(spec)) await ('grid' in part ? methods.classifier(part) : methods.selector(part));
    const matchedRows = spec.match && (await this.reduce(spec.match)).points.rows;
    const points = { ...this.points, x: this.points.x.slice(), y: this.points.y.slice() };
    const start = performance.now();
    await new Selecting({ ...this.#resources, recall: undefined }).select(
      spec,
      { ...this.#scope, points },
      matchedRows,
    );
    return performance.now() - start;
  }
}
