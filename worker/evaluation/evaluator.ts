import { hostname } from 'node:os';
import { type Folds, studyFolds } from '../../shared/data/folds.ts';
import type { Table } from '../../shared/data/table.ts';
import { encodeWhole } from '../../shared/data/whole-dataset.ts';
import { featureSets } from '../../shared/methods/meta-features/registry.ts';
import { type FoldAddress, selectorId } from '../../shared/study/keys.ts';
import type { Step } from '../../shared/study/layout.ts';
import type { Manifest, Protocol } from '../../shared/study/manifest.ts';
import type { ResultRecord, SelectionRecord } from '../../shared/study/records.ts';
import { Fold } from './fold.ts';
import { type Methods, ofVersion } from './methods.ts';
import { selectionRecord } from './selection-record.ts';
import { TrainingSet } from './training-set.ts';

const host = hostname();

/** A thread's tasks are mostly folds of one repeat, so it keeps the last cut of each table. */
const lastCuts = new WeakMap<Table, { key: string; cut: Folds }>();

function outerFolds(table: Table, { folds, seed }: Protocol, repeat: number): Folds {
  const key = `${folds} ${seed} ${repeat}`;
  const last = lastCuts.get(table);
  const cut = last?.key === key ? last.cut : studyFolds(table, folds, seed, repeat);
  lastCuts.set(table, { key, cut });
  return cut;
}

/** For each test row of a fold. A class score that is not finite travels as null. */
export interface PredictedRows {
  rows: number[];
  labels: number[];
  predicted: number[];
  scores?: number[];
}

/** Computes a run's results at one address. The steps there share its encoded rows and its selections. */
export class Evaluator {
  readonly #manifest: Manifest;
  readonly #table: Table;
  readonly #address: FoldAddress;
  readonly #methods: Methods;
  readonly #stored = new Map<string, SelectionRecord>();
  #fold?: Fold;
  #whole?: TrainingSet;

  constructor(manifest: Manifest, table: Table, address: FoldAddress, methods: Methods) {
    this.#manifest = manifest;
    this.#table = table;
    this.#address = address;
    this.#methods = methods;
  }

  /** Selections that need not be made again, as record texts by selector id. */
  recall(texts: Readonly<Record<string, string>>): void {
    this.#stored.clear();
    for (const [id, text] of Object.entries(texts)) this.#stored.set(id, JSON.parse(text));
  }

  async evaluate(step: Step): Promise<ResultRecord> {
    const { classifiers } = this.#manifest;
    const start = performance.now();
    const cost = (ms = performance.now() - start) => ({ ms: Math.round(1_000 * ms) / 1_000, host });
    if (step.kind === 'features') return { kind: 'dataset', values: await this.#measure(step.set), ...cost() };

    const selector = step.spec;
    if (step.kind === 'compression') {
      const { points } = await this.#allRows().reduce(selector);
      return { kind: 'dataset', values: { compression: 1 - points.rows / this.#table.rows }, ...cost() };
    }

    const fold = this.#outerFold();
    const { hasInner } = step;
    if (step.kind === 'timing') return { kind: 'timing', ...cost(await fold.outer.train.time(selector)) };
    if (step.kind === 'score')
      return { kind: 'score', ...(await fold.score(selector, classifiers[step.classifier], hasInner)), ...cost() };
    const earlier = this.#stored.get(selectorId(selector));
    const record = await selectionRecord(fold, selector, { hasInner, wasStored: earlier?.kept !== undefined });
    return { ...record, ...cost(performance.now() - start + (earlier?.kept === undefined ? 0 : earlier.ms)) };
  }

  /** What stands behind one cell of a score. */
  async predict(step: Step, cell: number): Promise<PredictedRows> {
    if (step.kind !== 'score') throw new Error(`A ${step.kind} has no predictions.`);
    const fold = this.#outerFold();
    const spec = this.#manifest.classifiers[step.classifier];
    const hasScores = (await this.#methods.classifier(spec)).scores !== undefined;
    const { predictions, scores } = await fold.predict(fold.outer, step.spec, spec, hasScores);
    const { testRows, test } = fold.outer;
    return {
      rows: [...testRows],
      labels: [...test.y],
      predicted: [...predictions[cell]],
      scores: scores && [...scores[cell]],
    };
  }

  #outerFold(): Fold {
    if (this.#fold) return this.#fold;
    const { protocol, datasets } = this.#manifest;
    const { dataset, repeat = 0, fold = 0 } = this.#address;
    const folds = outerFolds(this.#table, protocol, repeat);
    this.#fold = new Fold(this.#table, folds, { repeat, fold }, protocol, this.#methods, {
      stored: this.#stored,
      noise: datasets[dataset].noise,
    });
    return this.#fold;
  }

  #allRows(): TrainingSet {
    const { seed, encoding } = this.#manifest.protocol;
    if (this.#whole) return this.#whole;
    const { points, order } = encodeWhole(this.#table, seed, encoding);
    const origin = { table: this.#table, rows: order, address: { seed } };
    this.#whole = new TrainingSet(points, origin, { methods: this.#methods });
    return this.#whole;
  }

  async #measure(set: number): Promise<Record<string, number>> {
    const spec = this.#manifest.meta?.featureSets[set];
    const found = featureSets.find(({ name }) => name === spec?.name);
    if (!spec || !found) throw new Error(`This protosift has no meta-features called ${spec?.name}.`);
    const values = await ofVersion(found, spec.version).measure(
      this.#table,
      this.#manifest.protocol.seed,
      this.#manifest.protocol.encoding,
    );
    const wrong = Object.keys(values).find((name) => !Number.isFinite(values[name]));
    if (wrong) throw new Error(`The meta-feature ${wrong} is ${values[wrong]}.`);
    return values;
  }
}
