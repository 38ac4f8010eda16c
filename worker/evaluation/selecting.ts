import { cutFolds, type Units, unitsOf } from '../../shared/data/folds.ts';
import { hashBytes } from '../../shared/hash.ts';
import { type BudgetBase, withoutBudget } from '../../shared/methods/selectors/budget.ts';
import { minorityClass, withClassesWhole } from '../../shared/methods/selectors/protect.ts';
import {
  type Call,
  type Guide,
  type Input,
  isKeptRows,
  reducedSet,
  runSelector,
  type Selection,
  type Selector,
  sizeOf,
} from '../../shared/methods/selectors/selector.ts';
import { type LabelledPoints, takeRows } from '../../shared/numeric/points.ts';
import { randomStream, type StreamAddress } from '../../shared/numeric/random.ts';
import { selectorId } from '../../shared/study/keys.ts';
import type { SelectorSpec } from '../../shared/study/manifest.ts';
import type { Methods } from './methods.ts';

/** The rows that a selector is handed: a training set, or the part of one that a wrapper chose. */
export interface Scope {
  points: LabelledPoints;
  units: Units;
  address: StreamAddress;
  base: BudgetBase;
  /** How it was reached from the training set, for which it is empty. */
  path: string;
}

export interface Resources {
  methods: Methods;
  /** The dataset's class names. */
  classes: readonly string[];
  /** A selection of the whole training set that need not be made again. */
  recall?(id: string): Selection | undefined;
  progress?: Call['progress'];
}

/** Only the study can say that a plug-in ranks. Its budget is hidden from it, so that one ranking serves all. */
function asRanking(plugin: Selector): Selector {
  return {
    ...plugin,
    returns: 'ranking',
    budget: 'proportional',
    select: (train, params, context) => plugin.select(train, withoutBudget(params), context),
  };
}

/** Runs selectors and their inputs on one training set. Each selection and each ranking is made once. */
export class Selecting {
  readonly #resources: Resources;
  readonly #selections = new Map<string, Selection>();
  readonly #rankings = new Map<string, Call['shared']>();

  constructor(resources: Resources) {
    this.#resources = resources;
  }

  async select(spec: SelectorSpec, scope: Scope, matchedRows?: number): Promise<Selection> {
    const id = selectorId(spec);
    const selection =
      this.#selections.get(scope.path + id) ??
      (scope.path === '' ? this.#resources.recall?.(id) : undefined) ??
      (await this.#compute(spec, scope, matchedRows));
    this.#selections.set(scope.path + id, selection);
    return selection;
  }

  async #compute(spec: SelectorSpec, scope: Scope, matchedRows?: number): Promise<Selection> {
    const { methods, classes, progress } = this.#resources;
    const { protect, match, inputs = [], guide, params } = spec;
    const { points, address, base, path } = scope;
    if (protect) {
      const selection = await this.select({ ...spec, protect: undefined }, scope, matchedRows);
      const whole = protect === 'minority' ? [minorityClass(points)] : protect.map((name) => classes.indexOf(name));
      return withClassesWhole(points, selection, whole);
    }
    const selector = await methods.selector(spec);
    const rankingKey = path + selectorId({ ...spec, params: withoutBudget(params), match: undefined });
    const shared = this.#rankings.get(rankingKey) ?? {};
    this.#rankings.set(rankingKey, shared);
    return runSelector(spec.ranks ? asRanking(selector) : selector, points, params, {
      random: randomStream(address, 'selection'),
      progress: path === '' ? progress : undefined,
      base,
      matchedRows: match && (matchedRows ?? sizeOf(await this.select(match, scope))),
      inputs: this.#bind(inputs, scope),
      guide: typeof guide === 'object' ? await this.#guide(guide, scope) : undefined,
      shared,
    });
  }

  async #guide(spec: Exclude<SelectorSpec['guide'], string | undefined>, { points, units }: Scope): Promise<Guide> {
    return {
      classifier: await this.#resources.methods.classifier(spec),
      grid: spec.grid,
      folds: (count, random) => cutFolds(points.y, points.classCount, units, count, random),
    };
  }

  #bind(inputs: readonly SelectorSpec[], scope: Scope): Input[] {
    const { points, address, base, path } = scope;
    return inputs.map((spec, index) => ({
      after: async (earlier) => {
        if (!earlier) return this.select(spec, scope);
        // Another stream than the earlier selector's, or two random samples would not be independent.
        const seed = (randomStream(address, 'selection').seed() + index) >>> 0;
        return this.#selectIn(spec, earlier, {
          ...scope,
          points: reducedSet(points, earlier),
          address: { ...address, seed },
          path: `${path}after ${inputs.slice(0, index).map(selectorId)}/`,
        });
      },
      within: (sample, seed) => {
        const share = sample.length / points.rows;
        return this.#selectIn(spec, sample, {
          ...scope,
          points: takeRows(points, sample),
          address: { ...address, seed },
          base: { rows: Math.round(base.rows * share), share: base.share * share },
          path: `${path}sample ${hashBytes(sample)} ${seed}/`,
        });
      },
    }));
  }

  /** Selects from `part` of a scope's rows, whose units `inner` still holds, and numbers the kept rows as there. */
  async #selectIn(spec: SelectorSpec, part: Selection, inner: Scope): Promise<Selection> {
    const units = isKeptRows(part) ? unitsOf(inner.units, part) : {};
    const selection = await this.select(spec, { ...inner, units });
    if (!isKeptRows(part) || !isKeptRows(selection)) return reducedSet(inner.points, selection);
    return selection.map((index) => part[index]).sort();
  }
}
