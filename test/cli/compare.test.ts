import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readScoreFile } from '../../coordinator/analysis/score-file.ts';
import { runCli, scratchFolder } from '../support/cli.ts';

const scratch = scratchFolder();
afterAll(scratch.remove);

function file(text) {
  const path = join(scratch.path, 'scores.csv');
  writeFileSync(path, text);
  return path;
}

const ORDERED = `dataset,A,B,C\n${Array.from({ length: 10 }, (_, row) => `d${row},0.9${row},0.8,0.7\n`).join('')}`;

test('--json gives ranks, tests and pairs, and says what it left out', async () => {
  const { status, stdout, stderr } = await runCli(['compare', file(`${ORDERED}gap,0.1,,0.9\n`), '--json']);
  expect([status, stderr]).toEqual([0, 'note: Left out: dataset gap (no score for "B").\n']);
  expect(JSON.parse(stdout)).toMatchObject({
    ranks: { A: 1, B: 2, C: 3 },
    friedman: { statistic: 20, p: expect.closeTo(Math.exp(-10), 12) },
    criticalDifference: expect.closeTo(1.048, 3),
    pairs: ['AB', 'AC', 'BC'].map(([a, b]) => ({ a, b, p: 2 / 1024, adjustedP: 6 / 1024 })),
  });
});

test('--lower-is-better turns the order round, and --out writes the figures', async () => {
  const out = join(scratch.path, 'out');
  const { stdout } = await runCli(['compare', file(ORDERED), '--lower-is-better', '--baseline', 'B', '--out', out]);
  expect(stdout).toMatch(/\nC +1\.00 +0\.7000 +-0\.1000 +10\/0\/0 .* \+\nB +2\.00/);
  expect(existsSync(join(out, 'figures/critical-difference-scores.pdf'))).toBe(true);
});

test.each([
  ['semicolons, decimal commas and a title', 'Results\n\nset;A;B\nx;0,5;0,25\ny;0,75;1\n'],
  ['no name over the first column', ',A,B\nx,0.5,0.25\ny,0.75,1\n'],
  ['the names last, and remarks', 'A,B,set,note\n0.5,0.25,x,checked\n0.75,1,y,\n'],
  ['a closing row of means', 'set,A,B\nx,0.5,0.25\ny,0.75,1\nAverage,0.625,0.625\n'],
])('a table with %s is read', async (_, text) => {
  expect(await readScoreFile(file(text), {})).toMatchObject({
    methods: ['A', 'B'],
    datasets: ['x', 'y'],
    scores: [
      [0.5, 0.25],
      [0.75, 1],
    ],
  });
});

test.each([
  ['set,A,B\nx,0.5,0.2\ny,O.7,1\nz,1,1\n', /scores.csv:3: .*"O.7"/],
  ['set,A,B\nx,0.5,0.2\nx,0.7,1\n', /scores.csv:3: dataset "x" is on line 2 too/],
  ['A,B,C\n0.5,0.2,0.1\n0.7,0.3,0.1\n', /must name the datasets/],
  ['dataset,selector,classifier,accuracy\nx,enn,knn,0.5\n', /protosift report/],
])('a mistake is named: %j', async (text, message) => {
  await expect(readScoreFile(file(text), {})).rejects.toThrow(message);
});
