import { type Encoding, encodeRows, fitEncoding } from '../../shared/data/encoding.ts';
import { type Split, splitAt, stratifiedFolds } from '../../shared/data/folds.ts';
import type { Table } from '../../shared/data/table.ts';
import { runClassifier } from '../../shared/methods/classifiers/classifier.ts';
import { allRows, type LabelledPoints } from '../../shared/numeric/points.ts';
import { randomStream, type StreamAddress } from '../../shared/numeric/random.ts';
import { isTunedInside } from '../../shared/study/keys.ts';
import type { ClassifierSpec, Protocol, SelectorSpec } from '../../shared/study/manifest.ts';
import type { Counts, ScoreRecord } from '../../shared/study/records.ts';
import { addPredictions, emptyCounts } from './counts.ts';
import type { Methods } from './methods.ts';
import { TrainingSet } from './training-set.ts';

const INNER_FOLDS = 5;

interface Holdout {
  train: TrainingSet;
  test: LabelledPoints;
}

/** One outer fold of a dataset, with the inner folds of its training part. */
export class Fold {
  readonly outer: Holdout;
  readonly #table: Table;
  readonly #protocol: Protocol;
  readonly #methods: Methods;
  readonly #trainRows: Int32Array;
  readonly #wholeEncoding?: Encoding;
  #inner?: Holdout[];

  /** `foldOf` gives each row of the table its test fold. */
  constructor(
    table: Table,
    foldOf: Int32Array,
    place: { repeat: number; fold: number },
    protocol: Protocol,
    methods: Methods,
  ) {
    this.#table = table;
    this.#protocol = protocol;
    this.#methods = methods;
    if (protocol.preprocess === 'whole-dataset') this.#wholeEncoding = fitEncoding(table, allRows(table.rows));
    const address = { seed: protocol.seed, ...place };
    const split = splitAt(foldOf, place.fold, randomStream(address, 'shuffle'));
    this.#trainRows = split.train;
    this.outer = this.#encode(split, address);
  }

  /** Each is encoded and selected afresh, and tested on unselected rows: a reduced set is no sample of the data. */
  inner(): Holdout[] {
    this.#inner ??= this.#cutInner();
    return this.#inner;
  }

  async score(
    selector: SelectorSpec,
    classifier: ClassifierSpec,
  ): Promise<Pick<ScoreRecord, 'outer' | 'inner' | 'empty'>> {
    const isEmpty = (await this.outer.train.reduce(selector)).points.rows === 0;
    const isTuned = isTunedInside(classifier, this.#protocol);
    return {
      outer: await this.#count([this.outer], selector, classifier),
      ...(isTuned && { inner: await this.#count(this.inner(), selector, classifier) }),
      ...(isEmpty && { empty: true }),
    };
  }

  async #count(holdouts: Holdout[], selector: SelectorSpec, spec: ClassifierSpec): Promise<Counts> {
    const classifier = await this.#methods.classifier(spec);
    const counts = emptyCounts(spec.grid.length, this.#table.classes.length);
    for (const { train, test } of holdouts) {
      const unlabelled = { rows: test.rows, columns: test.columns, x: test.x };
      const problem = { train: (await train.reduce(selector)).points, unselected: train.points, test: unlabelled };
      const random = randomStream(train.address, 'classifier');
      addPredictions(counts, await runClassifier(classifier, problem, spec.grid, random), test);
    }
    return counts;
  }

  #encode({ train, test }: Split, address: StreamAddress): Holdout {
    const encoding = this.#wholeEncoding ?? fitEncoding(this.#table, train);
    return {
      train: new TrainingSet(encodeRows(this.#table, encoding, train), address, this.#methods),
      test: encodeRows(this.#table, encoding, test),
    };
  }

  #cutInner(): Holdout[] {
    const rows = this.#trainRows;
    if (rows.length < 2) return [];
    const { address, points } = this.outer.train;
    const folds = Math.min(INNER_FOLDS, rows.length);
    const foldOf = stratifiedFolds(points.y, points.classCount, folds, randomStream(address, 'folds'));
    const inTable = (places: Int32Array): Int32Array => places.map((place) => rows[place]);
    return Array.from({ length: folds }, (_, innerFold) => {
      const innerAddress = { ...address, innerFold };
      const { train, test } = splitAt(foldOf, innerFold, randomStream(innerAddress, 'shuffle'));
      return this.#encode({ train: inTable(train), test: inTable(test) }, innerAddress);
    });
  }
}
