import { hostname } from 'node:os';
import { studyFolds } from '../../shared/data/folds.ts';
import type { Table } from '../../shared/data/table.ts';
import { encodeWhole } from '../../shared/data/whole-dataset.ts';
import { hashBytes } from '../../shared/hash.ts';
import { featureSets } from '../../shared/methods/meta-features/registry.ts';
import { isKeptRows, type Selection } from '../../shared/methods/selectors/selector.ts';
import { classSizes, type LabelledPoints } from '../../shared/numeric/points.ts';
import { isTunedInside, type Place } from '../../shared/study/keys.ts';
import type { Step } from '../../shared/study/layout.ts';
import type { Manifest } from '../../shared/study/manifest.ts';
import type { ResultRecord } from '../../shared/study/records.ts';
import { Fold } from './fold.ts';
import { type Methods, ofVersion } from './methods.ts';
import { TrainingSet } from './training-set.ts';

const FINGERPRINT_DIGITS = 12;
const host = hostname();

function fingerprintOf(selection: Selection): string {
  const content = isKeptRows(selection) ? selection : hashBytes(selection.x) + hashBytes(selection.y);
  return hashBytes(content, FINGERPRINT_DIGITS);
}

function perClass({ y, classCount }: LabelledPoints): number[] {
  return [...classSizes(y, classCount)];
}

/** Computes a run's results at one place. The steps there share its encoded rows and its selections. */
export class Evaluator {
  readonly #manifest: Manifest;
  readonly #table: Table;
  readonly #place: Place;
  readonly #methods: Methods;
  #fold?: Fold;
  #whole?: TrainingSet;

  constructor(manifest: Manifest, table: Table, place: Place, methods: Methods) {
    this.#manifest = manifest;
    this.#table = table;
    this.#place = place;
    this.#methods = methods;
  }

  async evaluate(step: Step): Promise<ResultRecord> {
    const { selectors, classifiers, protocol } = this.#manifest;
    const start = performance.now();
    const cost = (ms = performance.now() - start) => ({ ms: Math.round(1_000 * ms) / 1_000, host });
    if (step.kind === 'features') return { kind: 'dataset', values: await this.#measure(step.set), ...cost() };

    const selector = selectors[step.selector];
    if (step.kind === 'compression') {
      const { points } = await this.#allRows().reduce(selector);
      return { kind: 'dataset', values: { compression: 1 - points.rows / this.#table.rows }, ...cost() };
    }

    const fold = this.#outerFold();
    const { train } = fold.outer;
    if (step.kind === 'timing') return { kind: 'timing', ...cost(await train.time(selector)) };
    if (step.kind === 'score')
      return { kind: 'score', ...(await fold.score(selector, classifiers[step.classifier])), ...cost() };

    const { selection, points } = await train.reduce(selector);
    // Done here, so that their time and their failures are the selector's and not a classifier's.
    if (classifiers.some((classifier) => isTunedInside(classifier, protocol))) {
      for (const inner of fold.inner()) await inner.train.reduce(selector);
    }
    const sizes = {
      before: train.points.rows,
      after: points.rows,
      classes: { before: perClass(train.points), after: perClass(points) },
    };
    return { kind: 'selection', ...sizes, fingerprint: fingerprintOf(selection), ...cost() };
  }

  #outerFold(): Fold {
    if (this.#fold) return this.#fold;
    const { protocol } = this.#manifest;
    const { repeat = 0, fold = 0 } = this.#place;
    const folds = studyFolds(this.#table, protocol.folds, protocol.seed, repeat);
    this.#fold = new Fold(this.#table, folds, { repeat, fold }, protocol, this.#methods);
    return this.#fold;
  }

  #allRows(): TrainingSet {
    const { seed, encoding } = this.#manifest.protocol;
    this.#whole ??= new TrainingSet(encodeWhole(this.#table, seed, encoding).points, { seed }, this.#methods);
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
