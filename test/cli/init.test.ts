import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { runCli } from '../support/cli.ts';
import { dataFolder } from '../support/data-files.ts';

const { path, write } = dataFolder();
const cli = (...args) => runCli(args, { cwd: path });
const read = (name) => readFileSync(join(path, name), 'utf8');
const table = (step) => `x,c\n${Array.from({ length: 30 }, (_, row) => `${row * step},${'ab'[row % 2]}\n`).join('')}`;

it('writes a study that runs, and never over another', async () => {
  write('data/a: [#1].csv', table(2));
  write('data/b.csv', table(3));
  write('data/more/b.csv', table(4));
  write('data/bad.csv', `${table(5)}"two\nlines",a\n`);
  write('data/README.txt', 'About');
  write('data/run/ranks.csv', table(6));
  expect(await cli('init', 'data')).toMatchObject({ status: 0, stderr: expect.stringContaining('bad.csv:32') });

  const study = read('study.yaml');
  expect(study.split('\n')[0]).toBe('# yaml-language-server: $schema=./study.schema.json');
  expect(JSON.parse(read('study.schema.json')).properties).toHaveProperty('datasets');
  expect(parse(study).datasets).toEqual([
    { path: 'data/a: [#1].csv' },
    { path: 'data/b.csv', name: 'b.csv' },
    { path: 'data/more/b.csv', name: 'more/b.csv' },
  ]);
  expect(await cli('run', 'study.yaml', '--dry-run')).toMatchObject({ status: 0 });

  expect(await cli('init', 'data/more')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exists already'),
  });
  expect(read('study.yaml')).toBe(study);
});
