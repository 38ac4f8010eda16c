import { randomBytes } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { datasetNameOf, describeTable, loadDataset } from '../../../coordinator/datasets/load.ts';
import { inNaturalOrder } from '../../../coordinator/datasets/reading/natural-order.ts';
import { rowsAt, studyFolds } from '../../../shared/data/folds.ts';
import { dataFolder, rowsOf, workbookOf, zipOf } from '../../support/data-files.ts';

const { load, write } = dataFolder();

/** 60 rows, from a function of the row number for each column. */
function csv(columns) {
  const rows = Array.from({ length: 60 }, (_, row) => Object.values(columns).map((cell) => cell(row)));
  return [Object.keys(columns), ...rows].map((cells) => `${cells}\n`).join('');
}
const x = (row) => ((row * 7) % 23) / 4;
const c = (row) => 'ab'[row % 2];
const but = (usual, odd) => (row) => (row === 5 ? odd : usual(row));

describe('a likely wrong result is an error, which an option settles', () => {
  it.each([
    [
      'a text identifier',
      { name: (row) => `bird${row}`, x, c },
      /"name" looks like an identifier.*`ignore`/,
      { ignore: ['name'] },
    ],
    [
      'a numeric identifier',
      { birdID: (row) => 900 + row * 3, x, c },
      /"birdID" looks like an identifier/,
      { ignore: [1] },
    ],
    ['row numbers', { n: (row) => row + 1, x, c }, /"n" numbers the rows.*`numeric`/, { numeric: ['n'] }],
    [
      'scattered serial numbers',
      { customerid: (row) => 100 + ((row * 37) % 601), x, c },
      /"customerid" numbers the rows/,
      { ignore: [1] },
    ],
    ['a sample of row numbers', { n: (row) => (row * 37) % 83, x, c }, /"n" numbers the rows/, { ignore: [1] }],
    ['a rival for the class', { species: (row) => 'xyz'[row % 3], x, c }, /could be "species", "c"/, { class: 'c' }],
    ['a fold column', { fold: (row) => row % 3, x, c }, /`foldColumn`/, { foldColumn: 'fold' }],
    ['a continuous class', { c, x }, /"x" has 23 different numbers.*continuous.*could be "c"/, { class: 'c' }],
    [
      'a stray word',
      { x: but(x, 'n.d.'), c },
      /:7: "x" holds numbers, but here "n.d.".*`missing`/,
      { missing: ['n.d.'] },
    ],
    ['infinity', { x: but(x, 'inf'), c }, /:7: "x" holds numbers/, { missing: ['inf'] }],
    ['a stray unit', { x: but(x, '3 kg'), c }, /:7: .*its unit/, { nominal: ['x'] }],
    ['a stray decimal comma', { x: but(x, '"3,5"'), c }, /:7: .*decimal mark/, { nominal: ['x'] }],
    [
      'labels in two cases',
      { x, c: but(c, 'B') },
      /:7: .*both "b" and, on line 7, "B".*`similarLabels`/,
      { similarLabels: 'merge' },
    ],
    [
      'many missing labels',
      { x, c: (row) => (row < 40 ? c(row) : '') },
      /:42: 20 rows of 60 without a class/,
      { dropUnlabelled: true },
    ],
    ['two likely classes', { Class: (row) => 'xyz'[row % 3], x, c }, /could be "Class", "c"/, { class: 'C' }],
  ])('%s', async (_, columns, message, options) => {
    await expect(load('t.csv', csv(columns))).rejects.toThrow(message);
    expect((await load('t.csv', csv(columns), options)).table.classes).toEqual(['a', 'b']);
  });
});

describe('a lesser doubt is a note', () => {
  it.each([
    ['a missing label', { x, c: but(c, 'NA') }, /left out 1 row of 60 without a class in "c", the first on line 7/],
    ['a label with a space', { x, c: but(c, 'b ') }, /both "b" and, on line 7, "b ", which were taken as one/],
    ['symbols in two cases', { s: but(c, 'A'), c }, /"s" holds both "a" and, on line 7, "A", which were kept apart/],
    ['numbers among categories', { doors: (row) => [2, 3, 4, 'more'][row % 4], c }, /"doors" .* taken as nominal/],
    ['an empty column', { x, gap: () => '', c }, /left out "gap"/],
    ['dates', { day: (row) => `2024-01-0${1 + (row % 4)}`, x, c }, /"day" holds dates/],
    ['a constant last column', { x, species: c, status: () => 'checked' }, /took "species" as the class/],
    ['a class that comes first', { label: c, x }, /took "label" as the class/],
  ])('%s', async (_, columns, message) => {
    const { table, notes } = await load('t.csv', csv(columns));
    expect(notes).toEqual([expect.stringMatching(message)]);
    expect(table.classes).toEqual(['a', 'b']);
  });

  it('and a clean file has none', async () => {
    const { table, notes } = await load('t.csv', csv({ x: but(x, '?'), s: (row) => ['None', '-'][(row >> 1) % 2], c }));
    expect(notes).toEqual([]);
    expect(describeTable(table)).toBe(
      '60 rows; class "c" with 2 classes; 2 attributes, 1 nominal ("s"); 1 missing value',
    );
  });
});

describe('names', () => {
  it('of columns and files are corrected to the nearest', async () => {
    await expect(load('birds.csv', csv({ x, species: c }), { class: 'specis' })).rejects.toThrow(
      '`class`: column "specis" is unknown; the nearest is "species"',
    );
    await expect(loadDataset(write('birds.csv', '').replace('birds', 'brids'))).rejects.toThrow(
      'the nearest is "birds.csv"',
    );
  });

  it('may be those of JavaScript properties, or repeat', async () => {
    const { table } = await load('t.csv', '__proto__,x,x,constructor\n1,2,3,__proto__\n4,5,6,toString\n');
    expect(table.attributes.map(({ name }) => name)).toEqual(['__proto__', 'x', 'x_3']);
    expect(table.classes).toEqual(['__proto__', 'toString']);
  });

  it('of datasets lose their extensions only', () => {
    const locations = ['a/v1.2.CSV.gz', 'b.zip', 'iris-10-3tra.dat', 'uci:glass', '.csv'];
    expect(locations.map(datasetNameOf)).toEqual(['v1.2', 'b', 'iris-10', 'uci:glass', '.csv']);
  });

  it('of classes have one order', () => {
    const ordered = ['-10', '-2', '0.25', '0.5', '02', '2', '10', 'B', 'a2', 'a10', 'b'];
    expect(inNaturalOrder(ordered.toReversed())).toEqual(ordered);
  });
});

describe('limits', () => {
  const list = (count, make) => Array.from({ length: count }, (_, place) => make(place));
  const lyingZip = Buffer.from(zipSync({ 'a.csv': randomBytes(1_000_000) }));
  lyingZip.writeUInt32LE(600_000_000, lyingZip.indexOf('PK\x01\x02') + 24);
  it.each([
    ['wide.csv', `${list(100_001, () => 1)}\n`, /100,001 columns, and the limit is 100,000/],
    ['classes.csv', `x,c\n${list(3003, (row) => `1,k${row % 1001}\n`).join('')}`, /1,001 classes/],
    ['names.csv', `s,x,c\n${list(50_001, (row) => `n${row},1,a\n`).join('')}`, /`ignore`.*50,000 symbols/],
    ['huge.csv', 'x,c\n-1e308,a\n1e308,b\n', /huge.csv:2: "-1e308" in "x" is beyond the limit/],
    [
      'sparse.arff',
      `${list(5000, (place) => `@attribute a${place} real\n`).join('')}@data\n${'{}\n'.repeat(50_001)}`,
      /250,005,000 values/,
    ],
    ['far.xlsx', workbookOf({ far: '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>' }), /workbook cells/],
    ['large.zip', lyingZip, /600,000,000 bytes once decompressed/],
    ['large.csv.gz', Buffer.concat(Array(51).fill(gzipSync(Buffer.alloc(10_000_000)))), /too large once decompressed/],
  ])('refuse %s', async (name, content, message) => {
    await expect(load(name, content)).rejects.toThrow(message);
  });

  it('refuse a large file unread', async () => {
    const path = write('large.csv', '');
    truncateSync(path, 500_000_001);
    await expect(loadDataset(path)).rejects.toThrow('500,000,001 bytes');
  });
});

describe('ready-made folds', () => {
  const keel = (rows) => `@relation r\n@attribute x real\n@attribute c {a, b}\n@data\n${rows.join('\n')}\n`;
  const [first, second] = [
    ['1, a', '2, b', '3, a'],
    ['4, b', '5, a'],
  ];
  const files = {
    'r-2-1tst.dat': keel(first),
    'r-2-1tra.dat': keel(second.toReversed()),
    'r-2-2tst.dat': keel(second),
    'r-2-2tra.dat': keel(first),
  };
  const writeSet = (folder, set) => Object.entries(set).map(([name, text]) => write(`${folder}/${name}`, text));

  it('come from a column', async () => {
    const { table } = await load('t.csv', 'x,c,part\n1,a,10\n2,b,2\n3,a,2\n4,b,10\n', { foldColumn: 'part' });
    expect([...table.folds]).toEqual([1, 0, 0, 1]);
    expect(rowsOf(table)[0]).toEqual([1, 'a']);
    await expect(load('t.csv', 'x,c,part\n1,a,1\n2,b,\n3,a,2\n', { foldColumn: 3 })).rejects.toThrow(
      't.csv:3: the row has no fold',
    );
  });

  it("come from any of KEEL's files, their folder or their archive", async () => {
    const [, member] = writeSet('set', files);
    for (const location of [member, member.replace(/.r-2-1tra.dat$/, ''), write('set.zip', zipOf(files))]) {
      const { table } = await loadDataset(location);
      expect(rowsOf(table)).toEqual([
        [1, 'a'],
        [2, 'b'],
        [3, 'a'],
        [4, 'b'],
        [5, 'a'],
      ]);
      expect([...table.folds]).toEqual([0, 0, 0, 1, 1]);
    }
  });

  it('must be whole, and must agree with their training files', async () => {
    const { 'r-2-2tst.dat': _, ...partial } = files;
    await expect(loadDataset(writeSet('partial', partial)[0])).rejects.toThrow('lacks r-2-2tst.dat');
    for (const rows of [
      [...first, '9, b'],
      [...second, '1, a'],
    ]) {
      const odd = writeSet('odd', { ...files, 'r-2-2tra.dat': keel(rows) });
      await expect(loadDataset(odd[0])).rejects.toThrow('r-2-2tra.dat: its rows are not those');
    }
  });

  it('train on their training files where those are noisy', async () => {
    const noisy = { ...files, 'r-2-2tra.dat': keel(['1, b', '2.5, b', '3, a']) };
    const { table } = await loadDataset(writeSet('noisy', noisy)[0]);
    const texts = (rows) => Array.from(rows, (row) => rowsOf(table)[row].join(', '));
    const splits = [0, 1].map((fold) => rowsAt(studyFolds(table, 10, 1, 0), fold));
    expect(splits.map(({ test }) => texts(test))).toEqual([first, second]);
    expect(splits.map(({ train }) => texts(train))).toEqual([second.toReversed(), ['1, b', '2.5, b', '3, a']]);
  });
});
