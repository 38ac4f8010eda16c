import { rowsByClass } from '../../numeric/points.ts';
import { distinctCount, type RawData, ranksOf } from './raw-data.ts';
import { type Features, meanOf, ratio, summarise } from './summaries.ts';

export function sizeFeatures(data: RawData): Features {
  const { rows, attributes, classes } = data.table;
  const symbols = attributes.flatMap(({ kind }, column) => (kind === 'nominal' ? [distinctCount(data, column)] : []));
  const numerical = attributes.length - symbols.length;
  return {
    samples: rows,
    attributes: attributes.length,
    classes: classes.length,
    numerical,
    nominal: symbols.length,
    numericalRatio: ratio(numerical, attributes.length),
    nominalRatio: ratio(symbols.length, attributes.length),
    samplesPerAttribute: ratio(rows, attributes.length),
    ...summarise({ symbols }),
  };
}

/** In bits, of whole numbers below `bound`. */
function entropyOf(codes: Int32Array, bound: number): number {
  const counts = new Int32Array(bound);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  let entropy = 0;
  for (const count of counts) if (count > 0) entropy += (count / codes.length) * Math.log2(codes.length / count);
  return entropy;
}

/** Equally full bins, as many as the cube root of the row count. Equal values share a bin. */
function binsOf(ranks: Int32Array, distinct: number): { codes: Int32Array; bound: number } {
  let bins = 2;
  while ((bins + 1) * (bins + 1) * (bins + 1) <= ranks.length) bins++;
  const sorted = ranks.toSorted();
  const binOfRank = new Int32Array(distinct + 1);
  for (let cut = 1; cut < bins; cut++) binOfRank[sorted[Math.floor((cut * (ranks.length - 1)) / bins)] + 1] = 1;
  for (let rank = 1; rank < distinct; rank++) binOfRank[rank] += binOfRank[rank - 1];
  return { codes: ranks.map((rank) => binOfRank[rank]), bound: bins };
}

export function informationFeatures(data: RawData): Features {
  const { attributes, labels, classes } = data.table;
  const classEntropy = entropyOf(labels, classes.length);
  const groups = rowsByClass(labels, classes.length);
  const entropy: number[] = [];
  const conditionalEntropy: number[] = [];
  const mutualInformation: number[] = [];
  attributes.forEach(({ kind }, column) => {
    const ranks = { codes: ranksOf(data, column), bound: distinctCount(data, column) };
    const { codes, bound } = kind === 'numeric' ? binsOf(ranks.codes, ranks.bound) : ranks;
    const own = entropyOf(codes, bound);
    let givenClass = 0;
    for (const rows of groups) {
      const inClass = rows.map((row) => codes[row]);
      givenClass += (rows.length / labels.length) * entropyOf(inClass, bound);
    }
    const mutual = Math.min(classEntropy, Math.max(0, own - givenClass));
    entropy.push(own);
    conditionalEntropy.push(classEntropy - mutual);
    mutualInformation.push(mutual);
  });
  const signal = meanOf(mutualInformation);
  return {
    ...summarise({ entropy, conditionalEntropy, mutualInformation }),
    classEntropy,
    equivalentAttributes: ratio(classEntropy, signal),
    noiseToSignal: ratio(meanOf(entropy) - signal, signal),
  };
}

export function momentFeatures(data: RawData): Features {
  const { values: distinct, firstValues } = data.ranked;
  const kurtosis: number[] = [];
  const skewness: number[] = [];
  data.table.attributes.forEach(({ kind, values }, column) => {
    if (kind !== 'numeric' || distinctCount(data, column) < 2) return;
    // Neither feature depends on the unit, and fourth powers of scaled values cannot overflow or vanish.
    const low = distinct[firstValues[column]];
    const range = distinct[firstValues[column + 1] - 1] - low;
    const scaled = Array.from(values, (value) => (value - low) / range);
    const mean = meanOf(scaled);
    let [second, third, fourth] = [0, 0, 0];
    for (const value of scaled) {
      const square = (value - mean) * (value - mean);
      second += square;
      third += square * (value - mean);
      fourth += square * square;
    }
    const variance = second / (values.length - 1);
    kurtosis.push(fourth / values.length / (variance * variance) - 3);
    skewness.push(third / values.length / (variance * Math.sqrt(variance)));
  });
  return summarise({ kurtosis, skewness });
}
