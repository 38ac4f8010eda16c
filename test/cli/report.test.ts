import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCli, scratchFolder } from '../support/cli.ts';

const scratch = scratchFolder();
afterAll(scratch.remove);
const cli = (...args) => runCli(args, { cwd: scratch.path });
const read = (path) => readFileSync(join(scratch.path, path), 'utf8');

let ranks: string;
beforeAll(async () => {
  const study = {
    name: 'tiny',
    datasets: ['builtin:iris'],
    selectors: ['none', 'enn', 'ib2'],
    classifiers: ['1nn'],
    folds: 3,
  };
  writeFileSync(join(scratch.path, 'study.json'), JSON.stringify(study));
  expect((await cli('run', 'study.json', '--out', 'run', '--threads', '1')).status).toBe(0);
  ranks = read('run/ranks.csv');
});

test("a subset goes beside the run's own tables", async () => {
  const { status, stdout } = await cli('report', 'run', '--selectors', 'ib2', '--metric', 'kappa');
  expect([status, read('run/ranks.csv')]).toEqual([0, ranks]);
  expect(stdout).toContain("Cohen's kappa");
  expect(read('run/subset/scores.csv')).toBe(read('run/scores.csv').replace(/.*,enn,.*\n/, ''));
});

test('a folder that is no run, or that holds one, is refused', async () => {
  expect(await cli('report', '.')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not the output folder'),
  });
  writeFileSync(join(scratch.path, 'mine.csv'), 'set,A,B\nx,1,2\n');
  expect(await cli('compare', 'mine.csv', '--out', 'run')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('outputs of a run'),
  });
});
