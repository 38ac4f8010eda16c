import { encodeRows, fitEncoding } from '../../data/encoding.ts';
import { cutFolds, rowsAt, type Split } from '../../data/folds.ts';
import { argMax, rowsByClass } from '../../numeric/points.ts';
import { type Random, randomStream } from '../../numeric/random.ts';
import { type Division, TIED_UNITS } from '../../numeric/trees/gain.ts';
import type { SortedRows } from '../../numeric/trees/sorted-rows.ts';
import { oneNn } from '../classifiers/knn.ts';
import { fitGaussian, logPosterior } from '../classifiers/naive-bayes.ts';
import { distinctCount, type RawData, ranksOf, treeTools } from './raw-data.ts';
import { type Features, meanOf } from './summaries.ts';

const FOLDS = 10;
const LANDMARKS = ['naiveBayes', 'oneNN', 'bestStump', 'averageStump', 'worstStump'] as const;

/** The class of the test row at an index of the split's list. */
type Predictor = (index: number) => number;

/** Normal distributions for the scaled numbers, and counts from 1 (Laplace's rule) for the symbols. */
function naiveBayes(data: RawData, { train, test }: Split): Predictor {
  const { table } = data;
  const numbers = { ...table, attributes: table.attributes.filter(({ kind }) => kind === 'numeric') };
  const encoding = fitEncoding(numbers, train);
  const known = encodeRows(numbers, encoding, train);
  const { x, columns } = encodeRows(numbers, encoding, test);
  const scores = Array.from(test, () => new Float64Array(known.classCount).fill(-Infinity));
  rowsByClass(known.y, known.classCount).forEach((indices, label) => {
    if (indices.length === 0) return;
    const gaussian = fitGaussian(known, indices, label);
    for (let index = 0; index < test.length; index++) scores[index][label] = logPosterior(gaussian, x, index * columns);
    table.attributes.forEach(({ kind }, column) => {
      if (kind !== 'nominal') return;
      const symbols = ranksOf(data, column);
      const counts = new Float64Array(distinctCount(data, column)).fill(1);
      for (const index of indices) counts[symbols[train[index]]]++;
      const logShares = counts.map((count) => Math.log(count / (indices.length + counts.length)));
      for (let index = 0; index < test.length; index++) scores[index][label] += logShares[symbols[test[index]]];
    });
  });
  return (index) => argMax(scores[index]);
}

async function nearestNeighbour({ table }: RawData, { train, test }: Split, random: Random): Promise<Predictor> {
  const encoding = fitEncoding(table, train);
  const [known, unknown] = [train, test].map((rows) => encodeRows(table, encoding, rows));
  const [predicted] = await oneNn.predict(known, unknown, [{}], random);
  return (index) => predicted[index];
}

/** The majority of the branch that a row takes; nothing for a symbol that no training row has. */
function stump(
  { table }: RawData,
  sorted: SortedRows,
  { column, bounds }: Division,
): (row: number) => number | undefined {
  const { kind, values } = table.attributes[column];
  const majorities = bounds.slice(1).map((end, branch) => {
    const sizes = new Int32Array(table.classes.length);
    for (let index = bounds[branch]; index < end; index++) sizes[table.labels[sorted.rowAt(column, index)]]++;
    return argMax(sizes);
  });
  if (kind === 'numeric') {
    const threshold = sorted.thresholdAt(column, bounds[1]);
    return (row) => majorities[values[row] <= threshold ? 0 : 1];
  }
  const bySymbol = new Map(majorities.map((label, branch) => [sorted.valueAt(column, bounds[branch]), label]));
  return (row) => bySymbol.get(values[row]);
}

async function foldLandmarks(data: RawData, split: Split, random: Random) {
  const { labels } = data.table;
  const { train, test } = split;
  const accuracyOf = (predict: Predictor): number =>
    test.filter((row, index) => predict(index) === labels[row]).length / test.length;

  const { sorted, search, divisions } = treeTools(data, train);
  const majority = argMax(search.enter(0, train.length));
  const stumps = divisions().map((division) => {
    const predict = division && stump(data, sorted, division);
    return { gain: division?.gain ?? 0, accuracy: accuracyOf((index) => predict?.(test[index]) ?? majority) };
  });
  let [best, worst] = [stumps[0], stumps[0]];
  for (const candidate of stumps) {
    if (candidate.gain > best.gain + TIED_UNITS) best = candidate;
    if (candidate.gain < worst.gain - TIED_UNITS) worst = candidate;
  }
  return {
    naiveBayes: accuracyOf(naiveBayes(data, split)),
    oneNN: accuracyOf(await nearestNeighbour(data, split, random)),
    bestStump: best.accuracy,
    averageStump: meanOf(stumps.map(({ accuracy }) => accuracy)),
    worstStump: worst.accuracy,
  };
}

/** The cross-validated accuracies of five cheap classifiers, all on the same folds. */
export async function landmarkFeatures(data: RawData, seed: number): Promise<Features> {
  const { table } = data;
  const random = randomStream({ seed }, 'features');
  const folds = cutFolds(table.labels, table.classes.length, table, FOLDS, random);
  const results: Features[] = [];
  for (let fold = 0; fold < folds.count; fold++) {
    // Rows stay in file order, in which the first of equally near rows wins.
    const { train, test } = rowsAt(folds, fold);
    if (train.length > 0) results.push(await foldLandmarks(data, { train, test }, random));
  }
  return Object.fromEntries(LANDMARKS.map((name) => [name, meanOf(results.map((result) => result[name]))]));
}
