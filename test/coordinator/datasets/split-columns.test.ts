import { describe, expect, it } from 'vitest';
import { describeTable, loadDataset } from '../../../coordinator/datasets/load.ts';
import { dataFolder, rowsOf } from '../../support/data-files.ts';

const { load, write } = dataFolder();
const withColumn = (values, name = 's') =>
  `x,${name},c\n${values.map((value, row) => `${row / 4},${value},${'ab'[row % 2]}\n`).join('')}`;

describe('a fold column', () => {
  it.each([
    ['train Test train Test', [-1, 0, -1, 0]],
    ['validation train train train', [0, -1, -1, -1]],
    ['-1 1 0 -1', [-1, 1, 0, -1]],
    ['0 1 1 0', [0, 1, 1, 0]],
  ])('reads %s', async (values, folds) => {
    const { table } = await load('t.csv', withColumn(values.split(' ')), { foldColumn: 's' });
    expect([...table.folds]).toEqual(folds);
  });

  it.each([
    ['train valid test train', 's'],
    ['TRUE FALSE TRUE TRUE', 's'],
    ['0 1 0 0', 'is_test'],
  ])('refuses %s, which does not say what to test', async (values, name) => {
    await expect(load('t.csv', withColumn(values.split(' '), name), { foldColumn: 2 })).rejects.toThrow(
      'write train or test',
    );
  });
});

describe('a group column', () => {
  it('is numbered by first appearance, and is no attribute', async () => {
    const { table } = await load('t.csv', withColumn(['q', 'p', 'q ', 'r']), { groupColumn: 's' });
    expect([...table.groups]).toEqual([0, 1, 0, 2]);
    expect(describeTable(table)).toMatch(/1 attribute, .*; 3 groups$/);
  });

  it('may have more groups than an attribute has symbols', async () => {
    const { table } = await load('t.csv', withColumn([...Array(50_002).keys()]), { groupColumn: 's' });
    expect(table.groups.at(-1)).toBe(50_001);
  });
});

describe('a time column', () => {
  it.each([
    ['10', '-2.5', '9', '10.0'],
    ['2024-10-01', '2023-12-31', '2024-09-30 23:59:59.5', '2024-10-01T02:00:00+02:00'],
    ['01/10/2024', '31/12/2023', '30/09/2024', '1/10/2024'],
    ['10/01/2024 1:00 PM', '12/31/2023', '10/01/2024 11:00 AM', '10/1/2024 13:00'],
    ['01.10.2024', '02.01.2024', '01.02.2024', '1.10.2024'],
    ['1 Oct 2024', '31-Dec-2023', '30 September 2024', '01 Oct 2024'],
    ['01/10/2024', '01/02/2024', '01/03/2024', '01/10/2024'],
    ['2024-10', '2023-12', '2024-09', '2024-10'],
  ])('ranks %s, %s, %s, %s', async (...values) => {
    const { table } = await load('t.csv', withColumn(values), { timeColumn: 's' });
    expect([...table.times]).toEqual([2, 0, 1, 2]);
    expect(table.attributes).toHaveLength(1);
  });

  it.each([
    [['01/02/2024', '02/01/2024'], /:2: .*the day or the month first/],
    [['2024-02-28', '2024-02-30'], /:3: .*"2024-02-30" is no number or date/],
    [['1/2/24', '3/4/24'], /:2: .*no number or date/],
    [['1', '', '2'], /:3: the row has no time/],
    [['1', '1'], /only one value/],
  ])('refuses %j', async (values, message) => {
    await expect(load('t.csv', withColumn(values), { timeColumn: 's', header: true })).rejects.toThrow(message);
  });
});

describe('a test file', () => {
  const train = write('train.csv', 'x,s,c\n1,p,a\n2,q,b\n3,q,a\n');
  const loadWith = (content, options) =>
    loadDataset(train, { test: write('test.csv', content), class: 'c', ...options });

  it('joins the table as one split, whatever the order of its columns', async () => {
    const { table } = await loadWith('c;x;s\nb;4;r\nnew;5;p\n');
    expect(rowsOf(table).slice(2)).toEqual([
      [3, 'q', 'a'],
      [4, 'r', 'b'],
      [5, 'p', 'new'],
    ]);
    expect([...table.folds]).toEqual([-1, -1, -1, 0, 0]);
    expect(describeTable(table)).toMatch(/a fixed split with 2 test rows$/);
  });

  it('may keep groups apart, or follow in time', async () => {
    expect([...(await loadWith('x,s,c\n4,r,a\n', { groupColumn: 's' })).table.groups]).toEqual([0, 1, 1, 2]);
    expect([...(await loadWith('x,s,c\n4,r,a\n', { timeColumn: 'x' })).table.times]).toEqual([0, 1, 2, 3]);
  });

  it.each([
    ['x,s,z\n4,p,a\n', {}, /test.csv: .*lacks "c", and adds "z"/],
    ['x,s,c\n4,p,a\noops,p,a\n', {}, /test.csv:3: "x" holds numbers/],
    ['x,s,c\n4,p,?\n', { dropUnlabelled: true }, /must both have rows with a class/],
    ['x,s,c\n4,p,a\n', { foldColumn: 's' }, /both split the rows/],
    ['x,s,c\n4,q,a\n', { groupColumn: 's' }, /group "q" among both/],
    ['x,s,c\n3,r,a\n', { timeColumn: 'x' }, /do not precede/],
    ['x,s,c\n4,r,a\n', { groupColumn: 'c' }, /cannot be both the class and/],
    ['', { test: train }, /the training file itself/],
  ])('is refused: %j with %j', async (content, options, message) => {
    await expect(loadWith(content, options)).rejects.toThrow(message);
  });
});
