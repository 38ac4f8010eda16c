import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { datasetFrom, loadDataset, suspects } from '../../api/index.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { runCli } from '../support/cli.ts';
import { dataFolder } from '../support/data-files.ts';
import { averagePrecision } from '../support/ranking.ts';

const { path, write } = dataFolder();
const NAMES = ['ant', 'bee', '=cat'];

/** Three classes that lie apart. */
function separable(rows) {
  const { uniform } = randomStream({ seed: 1 }, 'data');
  const classes = Array.from({ length: rows }, (_, row) => row % 3);
  const X = classes.map((label) => [1.2 * label + uniform(), uniform(), uniform()]);
  return { X, y: classes.map((label) => NAMES[label]) };
}
const rowsOf = (result) => result.suspects.map(({ row }) => row);
const sorted = (rows) => [...rows].sort((a, b) => a - b);

describe('suspects', () => {
  const { X, y } = separable(600);
  const find = (labels, options) => suspects(datasetFrom(X, labels), { threads: 1, ...options });

  it('finds, counts and mends changed labels, alike on any number of threads', async () => {
    const wrong = new Set([...y.keys()].filter((row) => row % 10 === 0));
    const noisy = y.map((label, row) => (wrong.has(row) ? NAMES[(row + 1 + ((row / 10) % 2)) % 3] : label));
    const ranked = await find(noisy, { all: true });
    expect(sorted(rowsOf(ranked))).toEqual([...y.keys()]);
    expect(averagePrecision(rowsOf(ranked), wrong)).toBeGreaterThan(0.99);
    expect(Math.abs(ranked.estimate - wrong.size)).toBeLessThan(wrong.size / 10);
    const listed = await find(noisy, { threads: 3 });
    expect(listed.suspects).toEqual(ranked.suspects.filter(({ score }) => score > 0.5));
    for (const { row, label, suggested } of listed.suspects) expect([label, suggested]).toEqual([noisy[row], y[row]]);
  });

  it('finds mistakes that go only from one class to one other', async () => {
    const large = separable(2_400);
    const noisy = large.y.map((label, row) => (row % 15 === 0 ? 'bee' : label));
    const listed = rowsOf(await suspects(datasetFrom(large.X, noisy)));
    expect(listed.filter((row) => row % 15 !== 0)).toEqual([]);
    expect(listed.length).toBeGreaterThan(0.8 * 160);
  });

  it('lists nothing on clean data, and does not judge the only row of a class', async () => {
    const notes = [];
    const log = { info: (note) => notes.push(note), warn() {} };
    const result = await find(y.with(7, 'dog'), { log });
    expect(result).toMatchObject({ suspects: [], estimate: 0, rows: 599 });
    expect(notes).toEqual([expect.stringMatching(/^1 row cannot be judged.*"dog"/)]);
  });

  it('does not take a rare class that it cannot predict for mistakes', async () => {
    const { uniform } = randomStream({ seed: 2 }, 'data');
    expect((await find(y.map(() => (uniform() < 0.1 ? 'rare' : 'usual')))).suspects).toEqual([]);
  });

  it('lets no rows of a group vouch for each other', async () => {
    const { uniform } = randomStream({ seed: 3 }, 'data');
    const lines = X.slice(0, 90).flatMap((values, group) => {
      const label = group === 4 ? 'ant' : y[group];
      return Array.from({ length: 8 }, () => [`p${group}`, ...values.map((value) => value + uniform() / 1e3), label]);
    });
    const file = write('visits.csv', Papa.unparse([['patient', 'a', 'b', 'c', 'class'], ...lines]));
    const result = await suspects(await loadDataset(file, { groupColumn: 'patient' }), { threads: 1 });
    expect(sorted(rowsOf(result))).toEqual([32, 33, 34, 35, 36, 37, 38, 39]);
    await expect(suspects(await loadDataset(file))).rejects.toThrow('groupColumn');
  });

  it.each([
    [separable(19), '19 rows cannot show which labels are wrong'],
    [{ X, y: y.map(() => 'ant') }, 'has only the class "ant"'],
  ])('refuses data that cannot tell (%#)', async ({ X, y }, message) => {
    await expect(suspects(datasetFrom(X, y))).rejects.toThrow(message);
  });
});

describe('the command', () => {
  const { X, y } = separable(150);
  const lines = X.map((values, row) => [...values, row === 99 || row === 30 ? '=cat' : y[row]]);
  write('animals.csv', Papa.unparse([['a', 'b', 'score', 'label'], ...lines.toSpliced(50, 0, ['', '', '', ''])]));
  const cli = (...flags) => runCli(['suspects', 'animals.csv', '--threads', '1', ...flags], { cwd: path });

  it("numbers rows as in the file, and writes them in order with the file's columns", async () => {
    const { suspects } = JSON.parse((await cli('--json', '--out', 'review.csv')).stdout);
    expect(sorted(suspects.map(({ row }) => row))).toEqual([30, 100]);
    const [header, ...written] = Papa.parse(readFileSync(join(path, 'review.csv'), 'utf8').trim()).data;
    expect(header).toEqual(['row', 'suspect-label', 'suggested', 'suspect-score', 'a', 'b', 'score', 'label']);
    const expected = ({ row, score }) => [row, "'=cat", 'ant', score, ...X[Math.min(row, 99)], "'=cat"].map(String);
    expect(written).toEqual(suspects.map(expected));
    expect((await cli()).stdout).toMatch(/100 +=cat +ant +[01]\.\d{3}\n[\s\S]*Estimated wrong: 2 of 150 labels/);
  });

  it.each([
    ['animals.csv', 'this is the input'],
    ['review.xlsx', 'written as .csv or .tsv'],
  ])('refuses to write %s', async (out, message) => {
    expect(await cli('--out', out)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
