import { encodeRows, fitEncoding } from '../../data/encoding.ts';
import { stratifiedFolds } from '../../data/fold-rules.ts';
import type { Split } from '../../data/folds.ts';
import { allRows, argMax, rowsByClass } from '../../numeric/points.ts';
import { type Random, randomStream } from '../../numeric/random.ts';
import { type Division, TIED_UNITS } from '../../numeric/trees/gain.ts';
import type { SortedRows } from '../../numeric/trees/sorted-rows.ts';
import { oneNn } from '../classifiers/knn.ts';
import { fitGaussian, logPosterior } from '../classifiers/naive-bayes.ts';
import { distinctCount, type RawData, ranksOf, treeTools } from './raw-data.ts';
import { type Features, meanOf } from './summaries.ts';

const FOLDS = 10;
const LANDMARKS = ['naiveBayes', 'oneNN', 'bestStump', 'averageStump', 'worstStump'] as const;

/** The class of the test row at a place of the split's list. */
type Predictor = (place: number) => number;

/** Normal distributions for the scaled numbers, and counts from 1 (Laplace's rule) for the symbols. */
function naiveBayes(data: RawData, { train, test }: Split): Predictor {
  const { table } = data;
  const numbers = { ...table, attributes: table.attributes.filter(({ kind }) => kind === 'numeric') };
  const encoding = fitEncoding(numbers, train);
  const known = encodeRows(numbers, encoding, train);
  const { x, columns } = encodeRows(numbers, encoding, test);
  const scores = Array.from(test, () => new Float64Array(known.classCount).fill(-Infinity));
  rowsByClass(known.y, known.classCount).forEach((places, label) => {
    if (places.length === 0) return;
    const gaussian = fitGaussian(known, places, label);
    for (let place = 0; place < test.length; place++) scores[place][label] = logPosterior(gaussian, x, place * columns);
    table.attributes.forEach(({ kind }, column) => {
      if (kind !== 'nominal') return;
      const symbols = ranksOf(data, column);
      const counts = new Float64Array(distinctCount(data, column)).fill(1);
      for (const place of places) counts[symbols[train[place]]]++;
      const logShares = counts.map((count) => Math.log(count / (places.length + counts.length)));
      for (let place = 0; place < test.length; place++) scores[place][label] += logShares[symbols[test[place]]];
    });
  });
  return (place) => argMax(scores[place]);
}

async function nearestNeighbour({ table }: RawData, { train, test }: Split, random: Random): Promise<Predictor> {
  const encoding = fitEncoding(table, train);
  const [known, unknown] = [train, test].map((rows) => encodeRows(table, encoding, rows));
  const [predicted] = await oneNn.predict(known, unknown, [{}], random);
  return (place) => predicted[place];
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
    for (let place = bounds[branch]; place < end; place++) sizes[table.labels[sorted.rowAt(column, place)]]++;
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
    test.filter((row, place) => predict(place) === labels[row]).length / test.length;

  const { sorted, search, divisions } = treeTools(data, train);
  const majority = argMax(search.enter(0, train.length));
  const stumps = divisions().map((division) => {
    const predict = division && stump(data, sorted, division);
    return { gain: division?.gain ?? 0, accuracy: accuracyOf((place) => predict?.(test[place]) ?? majority) };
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
  const { rows, labels, classes } = data.table;
  const random = randomStream({ seed }, 'features');
  const folds = Math.min(FOLDS, rows);
  const foldOf = stratifiedFolds(labels, classes.length, folds, random);
  const results: Features[] = [];
  for (let fold = 0; fold < folds; fold++) {
    // Rows stay in file order, in which the first of equally near rows wins.
    const train = allRows(rows).filter((row) => foldOf[row] !== fold);
    const test = allRows(rows).filter((row) => foldOf[row] === fold);
    if (train.length > 0) results.push(await foldLandmarks(data, { train, test }, random));
  }
  return Object.fromEntries(LANDMARKS.map((name) => [name, meanOf(results.map((result) => result[name]))]));
}
