import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { plainNumber } from '../../../coordinator/datasets/formats/numbers.ts';
import { dataFolder, rowsOf, workbookOf, zipOf } from '../../support/data-files.ts';

const { load } = dataFolder();
const NAMES = ['length', 'weight', 'site', 'species'];
const ROWS = [
  [5.1, 1250.5, 'north', 'a'],
  [-4.9, 980, 'São Paulo', 'a'],
  [4.75, null, 'north', 'b'],
  [7, 2100.25, null, 'b'],
  [6.4, 12, 'São Paulo', 'a'],
  [0.5, 3000, 'north', 'b'],
];

function text({ head = [NAMES], delimiter = ',', end = '\n', cell = (value) => value ?? '', row = (cells) => cells }) {
  return [...head, ...ROWS.map((cells, at) => row(cells.map(cell), at))]
    .map((cells) => cells.join(delimiter) + end)
    .join('');
}

const numbers = (spell) => (value) => (typeof value === 'number' ? spell(value) : (value ?? ''));
const inLocale = (locale) => numbers((value) => value.toLocaleString(locale));
const asInR = (value) => (typeof value === 'string' ? `"${value}"` : (value ?? 'NA'));
const numbered = (cells, at) => [`"${at + 1}"`, ...cells];
const CLEAN = text({});

describe('the same table', () => {
  it.each([
    ['clean', CLEAN],
    ['German Excel', `\ufeff${text({ delimiter: ';', end: '\r\n', cell: inLocale('de') })}`],
    ['French Excel', text({ delimiter: ';', cell: inLocale('fr') })],
    ['Swedish minus signs', text({ delimiter: '\t', cell: inLocale('sv') })],
    ['Swiss thousands', text({ delimiter: ';', cell: inLocale('de-CH') })],
    ['quoted thousands', text({ cell: numbers((value) => `"${value.toLocaleString('en')}"`) })],
    ['quoted decimal commas', text({ cell: numbers((value) => `"${value.toLocaleString('de')}"`) })],
    ['currency', text({ cell: numbers((value) => (value < 0 ? `($${-value})` : `$${value}`)) })],
    ['old Mac line ends', text({ end: '\r' })],
    ['mixed line ends', CLEAN.replace('\n', '\r\n')],
    ['spaces before quotes', text({ delimiter: ', ', cell: asInR })],
    ['decomposed accents', CLEAN.replace('ã', 'a\u0303')],
    ['a title', `Birds, 2024\n\n${CLEAN}`],
    ['padded export details', `Birds,,,\nRows:,6,,\n,,,\n${CLEAN}`],
    ['group names', text({ head: [['size', '', 'origin', ''], NAMES] })],
    ['units', text({ head: [NAMES, ['cm', 'g', '', '']] })],
    ['a rule under the names', text({ head: [NAMES, ['-', '-', '---', '---']] })],
    ['NumPy', text({ head: [['#', ...NAMES]], delimiter: ' ', cell: asInR })],
    ['comments', `# made by hand, in a hurry\n${CLEAN.replace('7,', '# checked\n7,')}`],
    ['blank rows', `${CLEAN.replace('7,', '\n,,,\n  \n7,')},,,\n\n`],
    ['a total and a footnote', `${CLEAN}18.85,7342.75,,Total\n\nSource: our survey\n`],
    ['a delimiter after each row', text({ row: (cells) => [...cells, ''] })],
    ["Excel's sep line", `sep=|\n${text({ delimiter: '|' })}`],
    ['no header', text({ head: [], delimiter: ';', cell: inLocale('de') })],
    ["R's write.csv", text({ head: [['', ...NAMES].map(asInR)], cell: asInR, row: numbered })],
    ["R's write.table", text({ head: [NAMES.map(asInR)], delimiter: ' ', cell: asInR, row: numbered })],
    ['pandas', text({ head: [['', ...NAMES]], row: (cells, at) => [at, ...cells] })],
    ['pandas without names', text({ head: [[0, 1, 2, 3]] })],
  ])('comes from CSV: %s', async (_, content) => {
    expect(rowsOf((await load('birds.csv', content)).table)).toEqual(ROWS);
  });

  it.each([
    ['birds.CSV.gz', gzipSync(CLEAN)],
    ['birds.zip', zipOf({ 'x/birds.csv': CLEAN, 'README.txt': 'Birds', '__MACOSX/._birds.csv': '' })],
    ['birds.xlsx', workbookOf({ birds: [NAMES, ...ROWS] })],
    [
      'offset.xlsx',
      workbookOf({ cover: [['Birds']], data: [['Birds'], [], ...[NAMES, ...ROWS].map((row) => [null, ...row])] }),
    ],
    ['text.xlsx', workbookOf({ birds: [NAMES, ...ROWS.map((row) => row.map(inLocale('de')))] })],
    ['latin.csv', Buffer.from(CLEAN, 'latin1'), { encoding: 'windows-1252' }],
    ['unicode.txt', Buffer.from(`\ufeff${text({ delimiter: '\t' })}`, 'utf16le'), { encoding: 'utf-16le' }],
    ['skipped.csv', `a,b,c,d\n"1,2,3,4\n${CLEAN}`, { skip: 2 }],
    ['coded.csv', text({ cell: (value) => value ?? -999 }), { missing: [-999] }],
  ])('comes from %s', async (name, content, options) => {
    const { table } = await load(name, content, options);
    expect(rowsOf(table)).toEqual(ROWS);
    expect([...table.attributes.map((attribute) => attribute.name), table.className]).toEqual(NAMES);
  });
});

describe('the first row', () => {
  it.each([
    ['names over words', 'sky,wind,play\nsun,low,yes\nsun,high,no\nrain,low,yes\nrain,high,no\n', 4],
    ['words without names', 'sun,low,yes\nsun,high,no\nrain,low,yes\nrain,high,no\n', 4],
    ['wavelengths', '400,410,420,class\n1,5,2,a\n2,6,1,a\n3,1,2,b\n', 3],
    ['numbers without names', '1,2,0\n2,1,1\n3,3,0\n', 3],
    ['a first row with gaps', ',,7,,a\n1,2,3,4,a\n4,3,2,1,b\n5,5,5,5,b\n', 4],
    ['two rows', 'x,y\n0,A\n1,B\n', 2],
    ['export details over two columns', 'Exported,today\nBy,me\n\nx,c\n0.5,A\n1,A\n2,B\n3,B\n', 4],
    ['a rare class first', '0,A\n0,B\n9,B\n10,B\n', 4],
    ['columns lined up with spaces', '  1.5  20 a\n 11.5   3 a\n  2.5   4 b\n', 3],
  ])('is told apart: %s', async (_, content, rows) => {
    expect((await load('first.csv', content)).table.rows).toBe(rows);
  });

  it('needs `header` where it could be either', async () => {
    const content = '400,410,420,Sorte\n1,5,2,a\n2,6,1,a\n3,1,2,b\n4,1,1,b\n5,1,1,b\n';
    await expect(load('either.csv', content)).rejects.toThrow(/either.csv:1: .*`header`/);
    expect((await load('either.csv', content, { header: true })).table.rows).toBe(5);
    expect((await load('either.csv', content, { header: false })).table.rows).toBe(6);
  });
});

describe('numbers', () => {
  it('need `decimal` where a mark could group thousands', async () => {
    const content = 'x;c\n1.234;a\n980;a\n12;b\n';
    await expect(load('marks.csv', content)).rejects.toThrow(/marks.csv:2: .*"1.234".*`decimal`/);
    expect(rowsOf((await load('marks.csv', content, { decimal: ',' })).table)[0][0]).toBe(1234);
    expect(rowsOf((await load('marks.csv', content, { decimal: '.' })).table)[0][0]).toBe(1.234);
  });

  it('take their mark from far down the file', async () => {
    const { table } = await load('late.csv', `x;c\n1.234;a\n${'7;a\n8;b\n'.repeat(1000)}2,5;b\n`);
    expect([table.attributes[0].values[0], table.attributes[0].values.at(-1)]).toEqual([1234, 2.5]);
  });

  it('may be more than a column can have symbols', async () => {
    const content = `x;c\n5;\n${Array.from({ length: 51_000 }, (_, row) => `${row},5 %;${row % 2}\n`).join('')}`;
    expect(
      (await load('many.csv', content)).table.attributes[0].values.every((value, row) => value === row + 0.5),
    ).toBe(true);
    await expect(load('many.csv', `${content}oops;1\n`)).rejects.toThrow('many.csv:51003: "x" holds numbers');
  });

  it('are read to the last bit', () => {
    const texts = fc.oneof(
      fc.stringMatching(/^-?\d{1,10}\.\d{0,10}$/),
      fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
    );
    fc.assert(
      fc.property(texts, (spelling) => plainNumber(spelling, '.') === Number(spelling)),
      { seed: 1, numRuns: 2000 },
    );
    for (const word of ['', ' ', '-', '.', '0x10', '1e', '1.2.3', 'Infinity', '1,5'])
      expect(plainNumber(word, '.')).toBeNaN();
  });
});

describe('a file that cannot be read', () => {
  const flipped = zipOf({ 'birds.csv': CLEAN });
  flipped[60] ^= 4;
  it.each([
    ['empty.csv', '', /empty.csv: it is empty/],
    ['names.csv', 'a,b,c\n', /no data rows/],
    ['short.csv', `${CLEAN}1,2\n`, /short.csv:8: the row has 2 fields, but the table has 4/],
    ['commas.csv', 'x,y,c\n1,5,2,5,a\n3,5,4,5,b\n', /commas.csv:2: the row has 5 fields.*decimal comma/],
    ['broken.csv', 'x,s,c\n1,"two\nlines",a\n2,"open,b\n3,u,a\n', /broken.csv:4: a quoted field is not closed/],
    ['latin.csv', Buffer.from(CLEAN, 'latin1'), /not utf-8 text; set `encoding`/],
    ['wide.csv', Buffer.from('a,b\n1,x\n', 'utf16le'), /`encoding`/],
    ['cut.csv.gz', gzipSync(CLEAN).subarray(0, 40), /damaged/],
    ['flipped.zip', flipped, /damaged/],
    ['two.zip', zipOf({ 'a.csv': CLEAN, 'b.csv': CLEAN }), /several datasets \("a.csv", "b.csv"\)/],
    ['old.xls', 'x', /save the table as/],
    ['fake.xlsx', CLEAN, /damaged/],
    ['two.xlsx', workbookOf({ one: [NAMES, ...ROWS], two: [NAMES, ...ROWS] }), /"one", "two".*`sheet`/],
  ])('is refused with its cause: %s', async (name, content, message) => {
    await expect(load(name, content)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  it('gives the right line of a large file', async () => {
    const content = `x,s,c\n${'1.5,"two\nlines",a\n2.5,one,b\n'.repeat(50_000)}oops,one,a\n`;
    await expect(load('large.csv', content)).rejects.toThrow('large.csv:150002: ');
  });
});

it('reads the characters in which windows-1252 differs from Latin-1', async () => {
  const { table } = await load('euro.csv', Buffer.from('x;c\n1,5 \x80;\x8a\n2 \x80;a\n', 'latin1'), {
    encoding: 'windows-1252',
  });
  expect(rowsOf(table)).toEqual([
    [1.5, 'Š'],
    [2, 'a'],
  ]);
});

it('reads the sheet that `sheet` names', async () => {
  const workbook = workbookOf({ one: [NAMES, ...ROWS], two: [NAMES, ...ROWS.slice(1)] });
  for (const sheet of ['two', 2]) expect((await load('two.xlsx', workbook, { sheet })).table.rows).toBe(5);
  await expect(load('two.xlsx', workbook, { sheet: 'tow' })).rejects.toThrow('the nearest is "two"');
});
