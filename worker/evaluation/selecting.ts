import { cutFolds, type Units, unitsOf } from '../../shared/data/folds.ts';
import { InputError } from '../../shared/errors.ts';
import { hashBytes } from '../../shared/hash.ts';
import type { Params } from '../../shared/methods/parameters.ts';
import { type BudgetBase, withoutBudget } from '../../shared/methods/selectors/budget.ts';
import { minorityClass, withClassesWhole } from '../../shared/methods/selectors/protect.ts';
import {
  type Call,
  type Guide,
  type Input,
  isKeptRows,
  type Part,
  reducedSet,
  runSelector,
  type Selection,
  type Selector,
  sizeOf,
} from '../../shared/methods/selectors/selector.ts';
import { searchSeconds } from '../../shared/numeric/neighbours/cost.ts';
import { prepareNeighbourLists } from '../../shared/numeric/neighbours/neighbour-lists.ts';
import { type Progress, stage } from '../../shared/numeric/neighbours/progress.ts';
import type { SearchThreads } from '../../shared/numeric/neighbours/search-jobs.ts';
import { type LabelledPoints, takeRows } from '../../shared/numeric/points.ts';
import { randomStream, type StreamAddress } from '../../shared/numeric/random.ts';
import { selectorId } from '../../shared/study/keys.ts';
import { methodsIn, type SelectorSpec } from '../../shared/study/manifest.ts';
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

/** A built-in selector on the rows of one part. */
export interface PartJob {
  spec: SelectorSpec;
  scope: Scope;
  classes: readonly string[];
}

export type PartReply = { selection: Selection } | { refusal: string };

/** Other threads that help with one selection. They change no result. */
export interface Threads extends SearchThreads {
  select(job: PartJob): Promise<PartReply>;
}

export interface Resources {
  threads?: Threads;
  methods: Methods;
  /** The dataset's class names. */
  classes: readonly string[];
  /** A selection of the whole training set that need not be made again. */
  recall?(id: string): Selection | undefined;
  progress?: Call['progress'];
}

/** Among fewer rows, one thread that scores its queries in batches does as well. */
const LEAST_SHARED_ROWS = 10_000;

/** Only the study can say that a plug-in ranks. Its budget is hidden from it, so that one ranking serves all. */
function asRanking(plugin: Selector): Selector {
  return {
    ...plugin,
    returns: 'ranking',
    budget: 'proportional',
    select: (train, params, context) => plugin.select(train, withoutBudget(params), context),
  };
}

function narrowed({ points, units, address, base, path }: Scope, { sample, seed }: Part): Scope {
  const share = sample.length / points.rows;
  return {
    points: takeRows(points, sample),
    units,
    address: { ...address, seed },
    base: { rows: Math.round(base.rows * share), share: base.share * share },
    path: `${path}sample ${hashBytes(sample)} ${seed}/`,
  };
}

function selectionIn(reply: PartReply): Selection {
  if ('refusal' in reply) throw new InputError(reply.refusal);
  return reply.selection;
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
    const { methods, classes } = this.#resources;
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
      progress: await this.#prepare(selector, params, scope),
      base,
      matchedRows: match && (matchedRows ?? sizeOf(await this.select(match, scope))),
      inputs: this.#bind(inputs, scope),
      guide: typeof guide === 'object' ? await this.#guide(guide, scope) : undefined,
      shared,
    });
  }

  /** Has the threads find the neighbours that a selector starts with. Returns the progress of the rest of its work. */
  async #prepare(selector: Selector, params: Params, { points, path }: Scope): Promise<Progress> {
    const { threads } = this.#resources;
    const progress = path === '' ? this.#resources.progress : undefined;
    if (!threads || !selector.neighbours || points.rows < LEAST_SHARED_ROWS) return progress;
    const { rows, columns, classCount: classes } = points;
    const share = Math.min(1, searchSeconds(rows, rows, columns) / selector.cost({ rows, columns, classes }, params));
    await prepareNeighbourLists(points, selector.neighbours(params), threads, stage(progress, 0, share));
    return stage(progress, share, 1);
  }

  async #guide(spec: Exclude<SelectorSpec['guide'], string | undefined>, { points, units }: Scope): Promise<Guide> {
    return {
      classifier: await this.#resources.methods.classifier(spec),
      grid: spec.grid,
      folds: (count, random) => cutFolds(points.y, points.classCount, units, count, random),
    };
  }

  #bind(inputs: readonly SelectorSpec[], scope: Scope): Input[] {
    const { points, address, path } = scope;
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
      within: (sample, seed) => this.#selectIn(spec, sample, narrowed(scope, { sample, seed })),
      withinEach: (parts, progress) => this.#selectInEach(spec, scope, parts, progress),
    }));
  }

  /** A part's rows are copied only when its turn comes. */
  async #selectInEach(spec: SelectorSpec, scope: Scope, parts: readonly Part[], progress: Progress) {
    const { classes } = this.#resources;
    // A plug-in's code is loaded on this thread alone.
    const threads = methodsIn(spec).some(({ plugin }) => plugin) ? undefined : this.#resources.threads;
    const select = threads && ((inner: Scope) => threads.select({ spec, scope: inner, classes }).then(selectionIn));
    const selections: Selection[] = [];
    const waiting = parts.entries();
    let done = 0;
    const takeTurns = async (): Promise<void> => {
      for (const [index, part] of waiting) {
        selections[index] = await this.#selectIn(spec, part.sample, narrowed(scope, part), select);
        progress?.(++done / parts.length);
      }
    };
    // With a second part in hand, no thread waits for the next to be copied.
    await Promise.all(Array.from({ length: threads ? 2 * threads.count : 1 }, takeTurns));
    return selections;
  }

  /** Selects from `part` of a scope's rows, whose units `inner` still holds, and numbers the kept rows as there. */
  async #selectIn(
    spec: SelectorSpec,
    part: Selection,
    inner: Scope,
    select = (scope: Scope): Promise<Selection> => this.select(spec, scope),
  ): Promise<Selection> {
    const units = isKeptRows(part) ? unitsOf(inner.units, part) : {};
    const selection = await select({ ...inner, units });
    if (!isKeptRows(part) || !isKeptRows(selection)) return reducedSet(inner.points, selection);
    return selection.map((index) => part[index]).sort();
  }
}
