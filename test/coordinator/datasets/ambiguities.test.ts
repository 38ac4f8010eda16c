import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { loadDataset as loadForSelection } from '../../../api/table/datasets.ts';
import { select } from '../../../api/table/select.ts';
import { loadDataset } from '../../../coordinator/datasets/load.ts';
import { dataFolder, rowsOf, workbookOf } from '../../support/data-files.ts';

const { load, write } = dataFolder();
const fixture = (name) => `${import.meta.dirname}/fixtures/${name}`;

/** 200 rows, from a function of the row number for each column. */
function csv(columns, { header = true, rows = 200 } = {}) {
  const data = Array.from({ length: rows }, (_, row) => Object.values(columns).map((cell) => cell(row)));
  return [...(header ? [Object.keys(columns)] : []), ...data].map((cells) => `${cells}\n`).join('');
}
const scrambled = (number) => (Math.imul((number + 1) ** 2, 2654435761) >>> 9) % 9973;
const of =
  (values, salt = 0) =>
  (row) =>
    values[scrambled(row + 1000 * salt) % values.length];
const x = (row) => scrambled(row) / 100;

it.each([
  ['class-first.csv', /could be "edges", "letter"/],
  ['one-class.csv', /"remarks" is "ok" in every row; the class could be "y"/],
  ['r-row-numbers.csv', /"X" numbers the rows/],
  ['patients.csv', /"patient" names 40 groups of rows .*`groupColumn`/],
  ['class-named-na.csv', /"NA" could be a class or a missing value/],
  ['formulas-without-values.xlsx', /:2: the formula in B2 has never been computed/],
  ['quoted-lines.csv', /wrapped in quotes/],
])('%s is refused with its cause', (name, message) => expect(loadDataset(fixture(name))).rejects.toThrow(message));

it.each([
  ['class-first.csv', { class: 'letter' }, 12],
  ['patients.csv', { groupColumn: 'patient' }, 200],
  ['patients.csv', { nominal: ['patient'] }, 200],
  ['class-named-na.csv', { missing: ['?'] }, 72],
  ['class-named-na.csv', { dropUnlabelled: true }, 60],
  ['formulas-without-values.xlsx', { ignore: ['b'] }, 60],
  ['chart-sheet.xlsx', {}, 60],
])('%s is read with %j', async (name, options, rows) => {
  expect((await loadDataset(fixture(name), options)).table.rows).toBe(rows);
});

describe('the last column', () => {
  const votes = { v1: of('yn', 1), v2: of('yn', 2), v3: of('yn', 3) };
  it.each([
    ['has more values than another', { dead: of([0, 1]), sex: of('mf', 2), x, port: of('SCQ', 1) }],
    ['is one of a series', { party: of(['red', 'blue']), ...votes }],
    ['counts something, beside words', { letter: of('ABCDEFG'), x, edges: of([1, 2, 3], 1) }],
    ['has no name, and more values than the first', { a: of([1, 2]), x, b: of([1, 2, 3], 1) }, { header: false }],
  ])('is not taken if it %s', async (_, columns, form) => {
    await expect(load('t.csv', csv(columns, form))).rejects.toThrow('no column is plainly the class');
  });

  it.each([
    ['is named like a class', { sex: of('mf'), x, y: of([1, 2, 3], 1) }],
    ['has two values', { sex: of('mf'), x, ill: of([0, 1], 1) }],
    ['is the only one of words', { flag: of([0, 1]), x, bird: of('pqr', 1) }],
    ['follows a series', { ...votes, party: of('pqr') }],
  ])('is taken if it %s', async (_, columns) => {
    expect((await load('t.csv', csv(columns))).table.className).toBe(Object.keys(columns).at(-1));
  });

  it('is refused if it holds many scattered whole numbers', async () => {
    const content = csv({ x, target: (row) => scrambled(row) % 214 }, { rows: 442 });
    await expect(load('t.csv', content)).rejects.toThrow('looks continuous');
  });
});

it.each(['0,1,2\n1,3,0\n2,2,2\n4,1,1\n', 'inf,3.5,1.4,0\n1,3,2,0\n2,2,5,1\n4,1,1,1\n'])(
  'the first row of %j may be data',
  (content) => expect(load('t.csv', content)).rejects.toThrow('could be the column names or data'),
);

describe('groups that fix the class', () => {
  const group = (row) => row % 40;
  const label = (row) => of('pq')(group(row));
  it.each([
    ['numbers', { unit: group, x, y: label }],
    ['numbers in the order of the classes', { subject: group, x, y: (row) => group(row) < 20 }],
    ['words, with a few slips', { site: (row) => `s${group(row)}`, x, y: (row) => (row < 2 ? 'p' : label(row)) }],
  ])('stop a study, but no selection: %s', async (_, columns) => {
    const path = write('t.csv', csv(columns));
    await expect(loadDataset(path)).rejects.toThrow('`groupColumn`');
    expect((await loadForSelection(path)).table.attributes).toHaveLength(2);
  });

  it.each([
    ['a measurement with a threshold', { age: group, x, y: (row) => group(row) < 18 }],
    ['a few telling categories', { odour: (row) => 'abcdef'[row % 6], x, y: (row) => row % 2 }],
    ['groups of mixed classes', { patient: group, x, y: of('pq') }],
    ['copied rows', { size: (row) => scrambled(group(row)), x: (row) => x(group(row)), y: label }],
  ])('are not seen in %s', async (_, columns) => {
    expect((await load('t.csv', csv(columns))).table.rows).toBe(200);
  });
});

it('names all problems at once, each with its option', async () => {
  const columns = {
    id: (row) => row,
    x: (row) => (row === 3 ? 'n.d.' : x(row)),
    z: x,
    y: (row) => (row === 7 ? 'P' : 'pq'[row % 2]),
  };
  await expect(load('t.csv', csv(columns))).rejects.toThrow(
    /3 problems:\n.*:5: .*`missing`.*\n.*`ignore`.*\n.*:9: .*`similarLabels`/,
  );
});

it.each([
  ['blank.csv', readFileSync(fixture('blank-row.csv')), [0, 2, 3, 4]],
  ['lines.csv', 'a,b,y\n,,\n1,1,p\n\n  \n2,1,q\n,,\n', [1, 2]],
  ['units.csv', 'a,b,y\ncm,kg,\n1,1,p\n2,1,q\n3,3,q\n', [1, 2, 3]],
  ['bare.csv', ',,\n1,1,p\n2,1,q\n3,3,q\n4,3,p\n', [1, 2, 3, 4]],
  ['gap.xlsx', workbookOf({ s: [['a', 'y'], [1, 'p'], [], [2, 'q']] }), [0, 2]],
])('numbers the rows of %s as pandas does', async (name, content, rows) => {
  const dataset = await loadForSelection(write(name, content));
  expect((await select(dataset, 'none')).rows).toEqual(rows);
  expect(dataset.notes.join()).not.toMatch('without a class');
});

it('repeats a merged cell in all its rows', async () => {
  const sites = rowsOf((await loadDataset(fixture('merged-cells.xlsx'))).table).map((cells) => cells[2]);
  expect(sites).toEqual([...Array(30).fill('north'), ...Array(30).fill('south')]);
});

it.each(['libsvm-dense.txt', 'libsvm-sparse.txt'])(
  'takes the classes of %s from the start of each line',
  async (name) => {
    const lines = readFileSync(fixture(name), 'utf8').trim().split('\n');
    const rows = rowsOf((await loadDataset(fixture(name))).table);
    expect(rows.map((cells) => Number(cells.at(-1)))).toEqual(lines.map(Number.parseFloat));
  },
);
