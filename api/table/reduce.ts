import { prepareSplit } from '../../coordinator/datasets/splitting.ts';
import { decodePoints, type Prototype } from '../../coordinator/datasets/writing/decoding.ts';
import { protectionFault } from '../../coordinator/study/selectors.ts';
import { DEFAULT_ENCODING, type EncodingSettings, encodedWidth } from '../../shared/data/encoding.ts';
import { INNER_FOLDS, studyFolds } from '../../shared/data/folds.ts';
import type { Table } from '../../shared/data/table.ts';
import { encodeWhole } from '../../shared/data/whole-dataset.ts';
import { InputError } from '../../shared/errors.ts';
import type { Params } from '../../shared/methods/parameters.ts';
import { isKeptRows } from '../../shared/methods/selectors/selector.ts';
import { argMax, classSizes } from '../../shared/numeric/points.ts';
import type { Protocol, SelectorSpec } from '../../shared/study/manifest.ts';
import { variantsOf } from '../../shared/study/variants.ts';
import { Fold } from '../../worker/evaluation/fold.ts';
import { TrainingSet } from '../../worker/evaluation/training-set.ts';
import { defaultThreadCount } from '../../worker/pool/thread-count.ts';
import type { LoneSelector } from './lone-selector.ts';

/** With fewer encoded values, starting threads takes longer than they save. */
const LEAST_SHARED_VALUES = 500_000;

export interface ReduceOptions {
  seed?: number;
  /** False takes numbers as they are, instead of scaled to [0, 1]. */
  scale?: boolean;
  /** False hands the selector the rows in the table's order. */
  shuffle?: boolean;
  nominal?: EncodingSettings['nominal'];
  /** By default one a core. They change no result. */
  threads?: number;
  progress?: (fraction: number) => void;
}

export interface ClassReduction {
  label: string;
  before: number;
  after: number;
}

export interface Reduction {
  /** Kept row numbers of the table, ascending. Undefined if the selector constructs prototypes. */
  rows?: Int32Array;
  /** Constructed prototypes, in the table's units. */
  prototypes?: Prototype[];
  compression: number;
  classes: ClassReduction[];
  /** What tuning chose. */
  chosen?: Params;
}

/** The variant with which the classifier, in its best cell, gets the most rows right in cross-validation. */
async function tune(
  given: Table,
  { spec, classifier, methods }: Omit<LoneSelector, 'output'>,
  seed: number,
): Promise<{ spec: SelectorSpec; chosen?: Params }> {
  if (!classifier) return { spec };
  const variants = variantsOf(spec, classifier);
  if (!spec.candidates) return { spec: variants[0] };
  const protocol: Protocol = { folds: INNER_FOLDS, repeats: 1, tuning: 'nested', preprocess: 'per-fold', seed };
  const { table } = prepareSplit(given, protocol);
  const folds = studyFolds(table, protocol.folds, seed, 0);
  const cells = classifier.grid.length;
  const right = new Float64Array(variants.length * cells);
  for (let index = 0; index < folds.count; index++) {
    const fold = new Fold(table, folds, { repeat: 0, fold: index }, protocol, methods);
    for (const [variant, candidate] of variants.entries()) {
      const { outer } = await fold.score(candidate, classifier, false);
      for (const [cell, correct] of outer.correct.entries())
        for (const rows of correct) right[variant * cells + cell] += rows;
    }
  }
  const best = Math.floor(argMax(right) / cells);
  return { spec: variants[best], chosen: spec.candidates[best].values };
}

async function threadsFor(table: Table, nominal: EncodingSettings['nominal'], count = defaultThreadCount()) {
  const values = table.rows * encodedWidth(table, { ...DEFAULT_ENCODING, nominal });
  if (count === 1 || values < LEAST_SHARED_VALUES) return undefined;
  const { SelectionThreads } = await import('../../worker/pool/selection-threads.ts');
  return new SelectionThreads(count);
}

/** Runs a selector on all rows of a table. */
export async function reduceTable(
  table: Table,
  lone: Omit<LoneSelector, 'output'>,
  options: ReduceOptions = {},
): Promise<Reduction> {
  const { seed = 1, scale = true, shuffle = true, nominal = DEFAULT_ENCODING.nominal, progress } = options;
  const fault = protectionFault(lone.spec, [{ name: 'data', classes: table.classes }]);
  if (fault) throw new InputError(fault);
  const { spec, chosen } = await tune(table, lone, seed);
  const threads = await threadsFor(table, nominal, options.threads);
  const { points, order, encoding } = encodeWhole(table, seed, {
    nominal,
    scale: scale ? 'range' : 'none',
    shuffled: shuffle,
    shared: threads !== undefined,
  });
  const train = new TrainingSet(
    points,
    { table, rows: order, address: { seed } },
    { methods: lone.methods, progress, threads },
  );
  const selection = await train.select(spec).finally(() => threads?.close());

  const labels = isKeptRows(selection) ? selection.map((point) => points.y[point]) : selection.y;
  const [before, after] = [table.labels, labels].map((y) => classSizes(y, table.classes.length));
  return {
    ...(isKeptRows(selection)
      ? { rows: selection.map((point) => order[point]).sort() }
      : { prototypes: decodePoints(table, encoding, selection) }),
    compression: 1 - labels.length / table.rows,
    classes: table.classes.map((label, index) => ({ label, before: before[index], after: after[index] })),
    ...(chosen && { chosen }),
  };
}
