import { isKeptRows, reducedSet, runSelector, type Selection } from '../../shared/methods/selectors/selector.ts';
import type { LabelledPoints } from '../../shared/numeric/points.ts';
import { randomStream, type StreamAddress } from '../../shared/numeric/random.ts';
import { selectorId } from '../../shared/study/keys.ts';
import type { SelectorSpec } from '../../shared/study/manifest.ts';
import type { Methods } from './methods.ts';

export interface ReducedSet {
  selection: Selection;
  points: LabelledPoints;
}

/** Encoded rows to select from. It keeps the latest reduction, which every classifier then uses, and the sizes of all. */
export class TrainingSet {
  readonly points: LabelledPoints;
  readonly address: StreamAddress;
  readonly #methods: Methods;
  readonly #sizes = new Map<string, number>();
  #latest?: ReducedSet & { spec: SelectorSpec };

  constructor(points: LabelledPoints, address: StreamAddress, methods: Methods) {
    this.points = points;
    this.address = address;
    this.#methods = methods;
  }

  async reduce(spec: SelectorSpec): Promise<ReducedSet> {
    if (this.#latest?.spec === spec) return this.#latest;
    const selection = await (await this.#prepare(spec))(this.points);
    this.#latest = { spec, selection, points: reducedSet(this.points, selection) };
    this.#sizes.set(selectorId(spec), isKeptRows(selection) ? selection.length : selection.rows);
    return this.#latest;
  }

  /** Milliseconds for the selector alone: a copy of the rows shares no cached work with the others. */
  async time(spec: SelectorSpec): Promise<number> {
    const select = await this.#prepare(spec);
    const copy = { ...this.points, x: this.points.x.slice(), y: this.points.y.slice() };
    const start = performance.now();
    await select(copy);
    return performance.now() - start;
  }

  async #prepare(spec: SelectorSpec): Promise<(points: LabelledPoints) => Promise<Selection>> {
    const selector = await this.#methods.selector(spec);
    const { match } = spec;
    const matchedRows = match && (this.#sizes.get(selectorId(match)) ?? (await this.reduce(match)).points.rows);
    const random = randomStream(this.address, 'selection');
    return (points) => runSelector(selector, points, spec.params, { random, matchedRows });
  }
}
