import { type Encoding, encodeRows, fitEncoding } from '../../shared/data/encoding.ts';
import { type Folds, innerSplits, type Split, splitAt } from '../../shared/data/folds.ts';
import { withLabelNoise } from '../../shared/data/noise.ts';
import type { Table } from '../../shared/data/table.ts';
import {
  type ClassScores,
  type Predictions,
  runClassifier,
  runClassifierWithScores,
} from '../../shared/methods/classifiers/classifier.ts';
import { allRows, type LabelledPoints } from '../../shared/numeric/points.ts';
import { randomStream, type StreamAddress } from '../../shared/numeric/random.ts';
import { isTunedInside } from '../../shared/study/keys.ts';
import type { ClassifierSpec, Protocol, SelectorSpec } from '../../shared/study/manifest.ts';
import type { Counts, ScoreRecord, SelectionRecord } from '../../shared/study/records.ts';
import { addAreas, addPredictions, emptyCounts } from './counts.ts';
import type { Methods } from './methods.ts';
import { type Supplies, TrainingSet } from './training-set.ts';

/** By selector id. */
export type StoredSelections = ReadonlyMap<string, SelectionRecord>;

interface Holdout {
  train: TrainingSet;
  test: LabelledPoints;
  /** For each test point, its row of the table. */
  testRows: Int32Array;
}

/** Past this size of the encoded training rows, one inner fold at a time is held, and is encoded again for each use. */
export const HELD_FOLD_BYTES = 64 << 20;

type EncodedSplit = Record<keyof Split, LabelledPoints>;

interface FoldOptions {
  stored?: StoredSelections;
  noise?: number;
  heldFoldBytes?: number;
}

/** Points that hold no values of their own. Work that is cached under them lasts while the values come and go. */
function onDemand(encoded: () => LabelledPoints): LabelledPoints {
  const { rows, columns, y, classCount } = encoded();
  return {
    rows,
    columns,
    y,
    classCount,
    get x() {
      return encoded().x;
    },
  };
}

/** One outer fold of a dataset, with the inner folds of its training part. */
export class Fold {
  readonly outer: Holdout;
  /** Under label noise: for each training point, 1 if its label was changed. */
  readonly changed?: Int32Array;
  readonly #table: Table;
  readonly #protocol: Protocol;
  readonly #methods: Methods;
  readonly #stored?: StoredSelections;
  readonly #trainRows: Int32Array;
  readonly #wholeEncoding?: Encoding;
  readonly #isLarge: boolean;
  #inner?: Holdout[];
  #held?: { split: Split; encoded: EncodedSplit };

  constructor(
    table: Table,
    folds: Folds,
    position: { repeat: number; fold: number },
    protocol: Protocol,
    methods: Methods,
    { stored, noise, heldFoldBytes = HELD_FOLD_BYTES }: FoldOptions = {},
  ) {
    const address = { seed: protocol.seed, ...position };
    const split = splitAt(folds, position.fold, randomStream(address, 'shuffle'));
    this.#table = noise ? withLabelNoise(table, split.train, noise, randomStream(address, 'noise')) : table;
    if (noise) this.changed = split.train.map((row) => Number(this.#table.labels[row] !== table.labels[row]));
    this.#protocol = protocol;
    this.#methods = methods;
    this.#stored = stored;
    if (protocol.preprocess === 'whole-dataset')
      this.#wholeEncoding = fitEncoding(this.#table, allRows(table.rows), protocol.encoding);
    this.#trainRows = split.train;
    const encoded = this.#encode(split);
    this.#isLarge = encoded.train.x.byteLength > heldFoldBytes;
    this.outer = this.#holdout(split, encoded, address, { stored: (id) => stored?.get(id)?.kept });
  }

  /** Each is encoded and selected afresh, and tested on unselected rows: a reduced set is no sample of the data. */
  inner(): Holdout[] {
    this.#inner ??= innerSplits(this.#table, this.#trainRows, this.outer.train.address).map((split, index) =>
      this.#holdout(split, this.#isLarge ? this.#encodeOnDemand(split) : this.#encode(split), split.address, {
        stored: (id) => this.#stored?.get(id)?.innerKept?.[index],
        holdsReduced: !this.#isLarge,
      }),
    );
    return this.#inner;
  }

  async score(
    selector: SelectorSpec,
    classifier: ClassifierSpec,
    isTuned = isTunedInside(classifier, this.#protocol),
  ): Promise<Pick<ScoreRecord, 'outer' | 'inner' | 'empty'>> {
    const isEmpty = (await this.outer.train.reduce(selector)).points.rows === 0;
    return {
      outer: await this.#count([this.outer], selector, classifier),
      ...(isTuned && { inner: await this.#count(this.inner(), selector, classifier) }),
      ...(isEmpty && { empty: true }),
    };
  }

  /** The labels of a holdout's test rows in each cell, with class scores if they are wanted. */
  async predict(
    { train, test }: Holdout,
    selector: SelectorSpec,
    spec: ClassifierSpec,
    wantsScores: boolean,
  ): Promise<{ predictions: Predictions; scores?: ClassScores }> {
    const classifier = await this.#methods.classifier(spec);
    const unlabelled = { rows: test.rows, columns: test.columns, x: test.x };
    const problem = { train: (await train.reduce(selector)).points, unselected: train.points, test: unlabelled };
    const random = randomStream(train.address, 'classifier');
    if (wantsScores) return runClassifierWithScores(classifier, problem, spec.grid, random);
    return { predictions: await runClassifier(classifier, problem, spec.grid, random) };
  }

  async #count(holdouts: Holdout[], selector: SelectorSpec, spec: ClassifierSpec): Promise<Counts> {
    const counts = emptyCounts(spec.grid.length, this.#table.classes.length);
    for (const holdout of holdouts) {
      const { predictions, scores } = await this.predict(holdout, selector, spec, this.#protocol.classScores === true);
      addPredictions(counts, predictions, holdout.test);
      if (scores) addAreas(counts, scores, holdout.test);
    }
    return counts;
  }

  #encode({ train, test }: Split): EncodedSplit {
    const encoding = this.#wholeEncoding ?? fitEncoding(this.#table, train, this.#protocol.encoding);
    return { train: encodeRows(this.#table, encoding, train), test: encodeRows(this.#table, encoding, test) };
  }

  #encodeOnDemand(split: Split): EncodedSplit {
    const encoded = (): EncodedSplit => {
      if (this.#held?.split === split) return this.#held.encoded;
      // First, so that its memory can be collected while the next is made.
      this.#held = undefined;
      this.#held = { split, encoded: this.#encode(split) };
      return this.#held.encoded;
    };
    return { train: onDemand(() => encoded().train), test: onDemand(() => encoded().test) };
  }

  #holdout(
    split: Split,
    { train, test }: EncodedSplit,
    address: StreamAddress,
    supplies: Omit<Supplies, 'methods'>,
  ): Holdout {
    const origin = { table: this.#table, rows: split.train, address };
    return {
      train: new TrainingSet(train, origin, { ...supplies, methods: this.#methods }),
      test,
      testRows: split.test,
    };
  }
}
