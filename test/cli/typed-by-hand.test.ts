import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { prepareSweep } from '../../api/sweep/sweep.ts';
import { loadDataset } from '../../coordinator/datasets/load.ts';
import { silentLog } from '../../shared/log.ts';

const folder = mkdtempSync(join(tmpdir(), 'protosift-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const rows = (cells: (row: number) => unknown[]) =>
  Array.from({ length: 60 }, (_, row) => `${cells(row).join()}\n`).join('');
const measured = rows((row) => [(row * 7) % 11, (row % 13) + 0.5, 'abc'[row % 3]]);
saved('wine.csv', `x,z,class\n${measured}`);

function prepare({ dataset = 'wine.csv', selector = 'enn', more = '' }, out = join(folder, 'out')) {
  const text = `datasets:\n  - ${dataset}\nselectors:\n  - ${selector}\nclassifiers: [1nn]\n${more}`;
  return prepareSweep(saved('study.yaml', text), { out }, silentLog);
}

test.each([
  [{ selector: 'ICF' }, /yaml:4: .*nearest is "icf"/],
  [{ selector: 'drop3(k=1)' }, /yaml:4: .*\{ method: drop3, /],
  [{ selector: 'enn: {k: 3}' }, /yaml:4: .*\{ method: enn, /],
  [{ selector: '{name: enn, k: 3}' }, /yaml:4: .*\{ method: enn, /],
  [{ dataset: '*.csv' }, /yaml:2: .*needs quotes/],
  [{ dataset: 'wnie.csv' }, /yaml:2: .*nearest is "wine.csv"/],
  [{ dataset: 'builtin:irs' }, /yaml:2: .*nearest is "builtin:iris"/],
  [{ dataset: '{path: wine.csv, class: clas}' }, /yaml:2: .*nearest is "class"/],
  [{ dataset: '{path: wine.csv, class: 0}' }, /yaml:2: class must be at least 1/],
  [{ dataset: '{path: wine.csv, ignore: x}' }, /yaml:2: ignore must be a list/],
  [{ more: 'folds: "5"' }, /yaml:6: .*without quotes/],
  [{ more: 'metric: kappa' }, /yaml:6: key "metric" belongs under analysis/],
])('the mistake in %j is located and explained', (parts, message) => expect(prepare(parts)).rejects.toThrow(message));

test.each(['wine.csv', 'wine.csv/below'])('--out %s is refused as bad input', (out) =>
  expect(prepare({}, join(folder, out))).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining('is a file'),
  }),
);

const load = (content: string | Buffer) => loadDataset(saved('data.csv', content));

test('a header is found though its other names also occur as values', async () => {
  const { table } = await load(`x,y,class\n${rows((row) => ['xo'[row % 2], 'yn'[(row >> 1) % 2], 'abc'[row % 3]])}`);
  expect([table.rows, table.classes]).toEqual([60, ['a', 'b', 'c']]);
});

test.each([
  [`0,1,y\n${measured}`, /:1: .*`header`/],
  [
    `,Unnamed: 0,x,class\n${rows((row) => [row, 3 * row, row % 7, 'abc'[row % 3]])}`,
    /"Unnamed: 0" looks like an identifier/,
  ],
  [Buffer.from(`x,z,class\n${measured}`, 'utf16le'), /:1: .*`encoding`/],
])('doubtful file %# is refused', (content, message) => expect(load(content)).rejects.toThrow(message));

test.each([
  [`x,z,class\n${measured}5,6.5,Mean\n`, /left out 1 line below the data/],
  [`x,target,name\n${rows((row) => [row % 7, row % 3, 'abc'[row % 3]])}`, /"name" matches the class in every row/],
  [`x,mass,class\n${rows((row) => [row % 7, `${row % 17}kg`, 'abc'[row % 3]])}`, /"mass" holds numbers joined to text/],
])('doubtful file %# gets a note', async (content, note) => expect((await load(content)).notes.join()).toMatch(note));
