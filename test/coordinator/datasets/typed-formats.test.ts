import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { rowWriter } from '../../../api/outputs/output-files.ts';
import { loadDataset, readDataset } from '../../../coordinator/datasets/load.ts';
import { packTable } from '../../../shared/data/table-bytes.ts';
import { dataFolder, rowsOf } from '../../support/data-files.ts';
import { pythonWith } from '../../support/python.ts';

const { load, path, write } = dataFolder();
const fixture = (name) => `${import.meta.dirname}/fixtures/typed/${name}`;
const tableOf = async (name, options) => (await loadDataset(fixture(name), options)).table;
const bytesOf = async (name, options) => Buffer.from(packTable(await tableOf(name, options)));
const ODD = { ignore: ['tokens', 'meta'], groupColumn: 'key', timeColumn: 'when' };
const LABELS = { labels: fixture('labels.npy') };

describe('every format gives the table of the CSV file', () => {
  it.each([
    ...['frame-snappy', 'frame-zstd', 'frame-gzip', 'polars-frame'].map((name) => [`${name}.parquet`, 'frame.csv']),
    ...['.npz', '-images.npz', '-fortran.npz', '.libsvm'].map((name) => [`matrix${name}`, 'matrix.csv']),
    ['matrix.npy', 'matrix.csv', LABELS],
    ['matrix.npy', 'matrix.csv', { labels: fixture('labels.txt') }],
  ])('%s', async (name, csv, options) => expect(await bytesOf(name, options)).toEqual(await bytesOf(csv)));

  it.each(['matrix-lists.parquet', 'polars-lists.parquet'])('%s', async (name) => {
    expect(rowsOf(await tableOf(name))).toEqual(rowsOf(await tableOf('matrix.csv')));
  });
});

it('reads large identifiers, times, decimals and gaps in lists', async () => {
  const table = await tableOf('odd.parquet', ODD);
  const matrix = rowsOf(await tableOf('matrix.csv'));
  expect([new Set(table.groups).size, new Set(table.times).size]).toEqual([10, 40]);
  expect(rowsOf(table).slice(1, 4)).toEqual([
    [0.01, null, null, matrix[1][4]],
    [0.02, null, matrix[2][1], matrix[2][4]],
    [0.03, matrix[3][0], matrix[3][1], matrix[3][4]],
  ]);
  expect(new Set((await tableOf('matrix.npz', { groupColumn: 'patient' })).groups).size).toBe(10);
  expect((await tableOf('polars-lists.parquet', { ignore: ['list'] })).attributes).toHaveLength(2);
});

it('gives a LIBSVM file and its test file the same columns', async () => {
  const { table } = await load('a.txt', '+1 1:.5 3:2\n-1 # none\n', { test: write('b.txt', '-1 0:7 2:1e1\n') });
  expect(rowsOf(table).map(String)).toEqual(['0,0.5,0,2,1', '0,0,0,0,-1', '7,0,10,0,-1']);
});

describe('what cannot be read is refused with its cause', () => {
  const spoiled = (name, at) => readFileSync(fixture(name)).fill(7, at, at + 4);
  it.each([
    ['odd.parquet', {}, /"tokens" holds lists of different lengths.*\n.*"meta" holds neither/],
    ['objects.npz', {}, /y.npy: it holds pickled/],
    ['matrix.npy', {}, /`labels`/],
    ['matrix.npy', { labels: fixture('matrix.npy') }, /one label for each row/],
    ['matrix.npy', { labels: write('short.txt', 'a\nb\n') }, /short.txt: it has 2 labels for 40 rows/],
    ['matrix.csv', LABELS, /only for an .npy/],
  ])('%s with %j', (name, options, message) => expect(tableOf(name, options)).rejects.toThrow(message));

  it.each([
    ['spoiled.npz', spoiled('matrix.npz', 400), /damaged.*checksum/],
    ['cut.parquet', readFileSync(fixture('frame-gzip.parquet')).subarray(0, 900), /damaged, or not a Parquet/],
    ['twice.svm', '1 1:2\n0 2:1 2:3\n', /:2: index 2 is given twice/],
    ['labels.svm', '1,2 1:2\n', /:1: .*its class, not "1,2"/],
    ['wide.svm', '1 999999999:2\n', /limit is 100,000 columns/],
  ])('%s', (name, content, message) => expect(load(name, content)).rejects.toThrow(message));
});

describe('writing', () => {
  const oddRows = { rows: Int32Array.from({ length: 20 }, (_, index) => 1 + 2 * index) };
  async function save(name, out, options = {}, kept = oddRows) {
    const read = await readDataset(fixture(name), options, {});
    await (await rowWriter(fixture(name), read, join(path, out)))(kept);
    return join(path, out);
  }

  const python = pythonWith('pyarrow', 'pandas', 'sklearn');
  it.skipIf(!python)('keeps the types, as PyArrow, pandas, NumPy and scikit-learn read them', async () => {
    for (const name of ['frame-snappy', 'frame-zstd', 'frame-gzip', 'polars-frame', 'polars-lists', 'matrix-lists'])
      await save(`${name}.parquet`, `${name}.parquet`);
    for (const name of ['matrix.npz', 'matrix-images.npz', 'matrix-fortran.npz', 'matrix.libsvm'])
      await save(name, name);
    await save('odd.parquet', 'odd.parquet', ODD);
    await save('matrix.npy', 'matrix.npy', LABELS);
    await save('matrix.csv', 'from-csv.npz');
    await save('matrix.csv', 'from-csv.libsvm');
    await save('frame.csv', 'from-csv.parquet');
    await save('matrix.npz', 'from-npz.parquet');
    execFileSync(python, [`${import.meta.dirname}/typed_files.py`, 'check', path]);
  });

  const sources = ['matrix.csv', 'matrix-images.npz', 'matrix-lists.parquet', 'matrix.libsvm'];
  it.each(sources.flatMap((name) => ['npz', 'parquet', 'libsvm', 'csv'].map((format) => [name, format])))(
    'takes rows and prototypes of %s to .%s',
    async (name, format) => {
      const prototypes = [0, 1].map((label) => ({ values: [0.125, 1000.5, -3, label + 1], label: `${label}` }));
      const options = { class: name.endsWith('.parquet') && /parquet|csv/.test(format) ? 'topic' : 'y' };
      const readBack = async (kept) =>
        rowsOf((await loadDataset(await save(name, `out.${format}`, {}, kept), options)).table);
      expect(await readBack(oddRows)).toEqual(rowsOf(await tableOf(name)).filter((_, row) => row % 2 === 1));
      expect(await readBack({ prototypes })).toEqual(prototypes.map(({ values, label }) => [...values, label]));
    },
  );

  it.each([
    ['frame.csv', 'x.npz', {}, /only numbers, and not "flag"/],
    ['odd.parquet', 'x.csv', ODD, /"tokens" holds lists/],
    ['matrix.csv', 'x.json.gz', {}, /but not as .json/],
    ['matrix.csv', 'x.xlsm', {}, /but not as .xlsm/],
    ['matrix.npy', 'own.npy', { labels: write('own-labels.npy', readFileSync(LABELS.labels)) }, /would be lost/],
  ])('refuses %s as %s', (name, out, options, message) => expect(save(name, out, options)).rejects.toThrow(message));
});
