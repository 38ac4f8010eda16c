import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { loadDataset } from '../../coordinator/datasets/load.ts';
import { decodePoints } from '../../coordinator/datasets/writing/decoding.ts';
import { studyFolds } from '../../shared/data/folds.ts';
import { encodeWhole } from '../../shared/data/whole-dataset.ts';
import { runCli } from '../support/cli.ts';
import { dataFolder, rowsOf, workbookOf } from '../support/data-files.ts';

const { path, write, load } = dataFolder();
const cli = (line) => runCli(line.split(' '), { cwd: path });
const read = (name) => readFileSync(join(path, name), 'utf8');

/** ENN drops only the row at 4.5. */
const LINES = [0, 1, 3, 7, 4.5, 20, 21, 23, 27].map(
  (x, row) => `n${row};${x.toFixed(2).replace('.', ',')};${row < 4 ? 'A' : 'B'}`,
);
const german = (lines) => `\ufeff${['id;x;c', ...lines].join('\r\n')}\r\n`;
write('german.csv', german(LINES));
const KEEL_HEAD = '@relation r\n@attribute x integer [0, 90]\n@attribute s {u, v}\n@attribute c {a, b}\n@data\n';
write('keel.dat', `${KEEL_HEAD}10, u, a\n11, u, a\n80, v, b\n85, v, b\n`);

describe('protosift select', () => {
  it('writes the kept rows as they stood, ignored columns too', async () => {
    const { stdout, stderr } = await cli('select german.csv --ignore id --method enn --set k=3 --out new/kept.csv');
    expect(read('new/kept.csv')).toBe(german(LINES.toSpliced(4, 1)));
    expect(stderr).toContain('9 rows; class "c"');
    expect(stdout).toMatch(/kept 8 of 9 rows: compression 11.1%[\s\S]*A +4 +4 +0.0%\nB +5 +4 +20.0%/);
  });

  it('copies quotes and spaces, also far down a file', async () => {
    const content = `"x", s,c\n${'1.50, u,"a"\n2,"v\n""w"" z",b\n'.repeat(50_000)}3, w,b`;
    write('spaced.csv', content);
    await cli('select spaced.csv --method none --out copy.csv');
    expect(read('copy.csv') === `${content}\n`).toBe(true);
  });

  it('numbers rows as in the file, also past one without a class', async () => {
    write('gap.csv', german(LINES.toSpliced(1, 0, 'm;2;')));
    expect((await cli('select gap.csv --ignore 1 --method enn --indices')).stdout).toBe('0\n2\n3\n4\n6\n7\n8\n9\n');
  });

  it('maps prototypes back to units and symbols', async () => {
    const { stdout } = await cli('select keel.dat --method k-means --set keep=0.5');
    expect(stdout).toBe(`${KEEL_HEAD.replace('integer', 'real')}10.5,u,a\n82.5,v,b\n`);
  });

  it("writes prototypes with the file's decimal mark, and no ignored values", async () => {
    const { stdout } = await cli('select german.csv --ignore id --method k-means --set keep=0.2');
    expect(stdout.split('\n').sort()).toEqual(german([';2,75;A', ';19,1;B']).split('\n').sort());
  });

  it('follows --no-scale and --no-shuffle', async () => {
    write('scales.csv', 'x,y,c\n0,0,a\n0,30,a\n1,20,b\n1,50,b\n');
    const kept = async (more) => (await cli(`select scales.csv --indices --no-shuffle --method ${more}`)).stdout;
    expect(await kept('enn --set k=1')).toBe('0\n1\n2\n3\n');
    expect(await kept('enn --set k=1 --no-scale')).toBe('');
    expect(await kept('ib2')).toBe('0\n2\n');
  });

  it('says when a class vanishes', async () => {
    write('lone.csv', 'x,c\n1,a\n2,a\n3,rare\n4,a\n5,a\n6,a\n');
    expect((await cli('select lone.csv --method enn')).stderr).toContain('class "rare"; it has vanished');
  });

  it('writes CSV for a workbook, with text that stays text', async () => {
    write(
      'book.xlsx',
      workbookOf({
        data: [
          ['x', 'c'],
          [-1.5, '=1+1'],
          [2, '-'],
        ],
      }),
    );
    await cli('select book.xlsx --method none --out book.csv.gz');
    expect(gunzipSync(readFileSync(join(path, 'book.csv.gz'))).toString()).toBe("x,c\n-1.5,'=1+1\n2,-\n");
  });

  it('draws what it kept', async () => {
    await cli('select keel.dat --method ib2 --plot kept.svg --plot-columns s,x');
    expect(read('kept.svg')).toContain('ib2 kept 2 of 4 rows');
  });

  it.each([
    ['keel.dat --method enn --out link.dat', 'this is the input'],
    ['keel.dat --method enn --out other.xlsx', 'not as .xlsx'],
    ['keel.dat --method enn --set kk=3', 'the nearest is "k"'],
    ['keel.dat --method enn --set k=0.5', 'k must be a whole number'],
    ['keel.dat --method k-means --indices', 'constructs new rows'],
    ['german.csv --method enn', 'list it under --ignore'],
  ])('refuses %s', async (line, message) => {
    if (line.includes('link')) symlinkSync(join(path, 'keel.dat'), join(path, 'link.dat'));
    expect(await cli(`select ${line}`)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

it('decodes encoded rows to themselves', async () => {
  const { table } = await load('mixed.csv', 'x,k,s,c\n0.1,7,u,a\n1e6,7,v,a\n250.75,7,v,b\n3,7,,b\n');
  for (const settings of [{}, { scale: 'none' }, { nominal: 'one-hot' }]) {
    const { points, encoding } = encodeWhole(table, 1, { ...settings, shuffled: false });
    expect(decodePoints(table, encoding, points).map(({ values, label }) => [...values, label])).toEqual(rowsOf(table));
  }
});

describe('protosift folds', () => {
  it("prints a study's folds", async () => {
    const { table } = await loadDataset('builtin:iris');
    const lines = Array.from(studyFolds(table, 5, 7, 1).foldOf, (fold, row) => `${row},${fold}\n`);
    expect((await cli('folds builtin:iris --folds 5 --seed 7 --repeat 1')).stdout).toBe(`row,fold\n${lines.join('')}`);
  });

  it('writes files that come back as ready-made folds', async () => {
    await cli('folds keel.dat --folds 2 --split parts');
    expect(readdirSync(join(path, 'parts'))).toEqual(
      ['1tra', '1tst', '2tra', '2tst'].map((part) => `keel-2-${part}.dat`),
    );
    const { table } = await loadDataset(join(path, 'parts'));
    const original = (await loadDataset(join(path, 'keel.dat'))).table;
    const foldByX = ({ attributes }, folds) => new Map(Array.from(attributes[0].values, (x, row) => [x, folds[row]]));
    expect(foldByX(table, table.folds)).toEqual(foldByX(original, studyFolds(original, 2, 1, 0).foldOf));
  });
});

it('protosift datasets says where each dataset lies', async () => {
  const stored = write('data/keel/iris.dat', '');
  const { stdout } = await runCli(['datasets', '--json'], {
    env: { PROTOSIFT_DATA_DIR: join(path, 'data'), PROTOSIFT_CACHE_DIR: path },
  });
  const listed = JSON.parse(stdout);
  expect(listed).toHaveLength(90);
  expect(listed).toContainEqual({ name: 'keel:iris', rows: 150, attributes: 4, classes: 3, stored });
  expect(listed).toContainEqual({ name: 'uci:flags', rows: 194, attributes: 28, classes: 8, stored: null });
});
