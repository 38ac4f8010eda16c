import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { encodedWidth, encodeRows, fitEncoding, SCALINGS } from '../../../shared/data/encoding.ts';
import { rowsAt, studyFolds } from '../../../shared/data/folds.ts';
import { allRows, classSizes } from '../../../shared/numeric/points.ts';

const recorded = JSON.parse(readFileSync(new URL('fixtures/scikit-learn.json', import.meta.url), 'utf8'));
const tableOf = (rows, fields) => ({ rows, classes: ['a', 'b', 'c'], labels: new Int32Array(rows), ...fields });
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function splitsOf(table, count, seed = 1) {
  const folds = studyFolds(table, count, seed, 0);
  return Array.from({ length: folds.count }, (_, fold) => {
    const { train, test } = rowsAt(folds, fold);
    return { train: [...train], test: [...test] };
  });
}

it('distinct times give the splits of TimeSeriesSplit', () => {
  for (const { rows, splits } of recorded.time)
    expect(splitsOf(tableOf(rows, { times: allRows(rows) }), splits.length)).toEqual(splits);
});

it('ready-made folds and a fixed split give those of PredefinedSplit', () => {
  for (const { folds, splits } of recorded.predefined)
    expect(splitsOf(tableOf(folds.length, { folds: Int32Array.from(folds) }), 10)).toEqual(splits);
});

it('groups are stratified about as evenly as by StratifiedGroupKFold', () => {
  for (const { groups, labels, imbalance } of recorded.grouped) {
    const table = tableOf(labels.length, { groups: Int32Array.from(groups), labels: Int32Array.from(labels) });
    const deviations = [...allRows(10)].flatMap((seed) => {
      const splits = splitsOf(table, 5, seed);
      return [...classSizes(table.labels, 3)].map((size, label) => {
        const shares = splits.map(({ test }) => test.filter((row) => labels[row] === label).length / size);
        return Math.sqrt(mean(shares.map((share) => (share - 1 / 5) ** 2)));
      });
    });
    expect(mean(deviations)).toBeLessThan(imbalance + 0.01);
  }
});

it.each(SCALINGS)('one-hot columns with the scale %s are those of its encoder and scalers', (scale) => {
  const { numbers, symbols, encoded } = recorded.encoding;
  const attributes = [
    { kind: 'numeric', values: Float64Array.from(numbers, (value) => value ?? Number.NaN) },
    { kind: 'nominal', symbols: ['p', 'q', 'r', 's'], values: Int32Array.from(symbols) },
  ];
  const table = tableOf(10, { attributes });
  const settings = { nominal: 'one-hot', scale };
  const { x } = encodeRows(table, fitEncoding(table, allRows(8), settings), allRows(10));
  expect([...x]).toEqual(encoded[scale].map((value) => expect.closeTo(value, 12)));
  expect(encodedWidth(table, settings)).toBe(fitEncoding(table, allRows(10), settings).columns.length);
});
