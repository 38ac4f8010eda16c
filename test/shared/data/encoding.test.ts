import { describe, expect, it } from 'vitest';
import { encodeRows, fitEncoding } from '../../../shared/data/encoding.ts';
import { packTable, unpackTable } from '../../../shared/data/table-bytes.ts';
import { allRows } from '../../../shared/numeric/points.ts';

const numeric = (...values) => ({ kind: 'numeric', name: 'x', values: Float64Array.from(values) });
const nominal = (...values) => ({
  kind: 'nominal',
  name: 's',
  symbols: ['p', 'q', 'r'],
  values: Int32Array.from(values),
});
const tableOf = (labels, ...attributes) => ({
  rows: labels.length,
  attributes,
  className: 'class',
  classes: ['a', 'b', 'c'],
  labels: Int32Array.from(labels),
});
const encoded = (table, fitted, options) => [
  ...encodeRows(table, fitEncoding(table, allRows(fitted), options), allRows(table.rows)).x,
];

describe('encoding', () => {
  it('imputes the training mean and scales by the training range', () => {
    expect(encoded(tableOf([0, 1, 0, 1, 0], numeric(2, NaN, 6, 10, NaN)), 3)).toEqual([0, 0.5, 1, 2, 0.5]);
  });

  it('makes a constant column 0, also with gaps, with nothing but gaps, and for test rows', () => {
    expect(encoded(tableOf([0, 1, 0, 1, 0], numeric(0.1, 0.1, 0.1, NaN, 7)), 4)).toEqual([0, 0, 0, 0, 0]);
    expect(encoded(tableOf([0, 1, 0], numeric(NaN, NaN, 7)), 2)).toEqual([0, 0, 0]);
  });

  it('gives P(class | symbol), a missing symbol its own, and an unseen one the priors', () => {
    const table = tableOf([0, 1, 0, 0, 2], nominal(0, 0, 1, -1, 2));
    expect(encoded(table, 4, { scale: 'none' })).toEqual([0.5, 0.5, 0.5, 0.5, 1, 0, 1, 0, 0.75, 0.25]);
  });
});

describe('a packed table', () => {
  const table = { ...tableOf([0, 1, 2], nominal(2, -1, 0), numeric(1.5, NaN, 0)), folds: Int32Array.of(1, 0, 1) };

  it('unpacks to itself, from any offset', () => {
    const shifted = Buffer.concat([Buffer.alloc(3), packTable(table)]).subarray(3);
    for (const bytes of [packTable(table), shifted]) expect(unpackTable(bytes)).toEqual(table);
  });

  it('has the same bytes for every NaN and for both zeros', () => {
    const odd = numeric(1.5, NaN, -0);
    new Uint32Array(odd.values.buffer).set([1, 0xfff80000], 2);
    expect(packTable({ ...table, attributes: [table.attributes[0], odd] })).toEqual(packTable(table));
  });
});
