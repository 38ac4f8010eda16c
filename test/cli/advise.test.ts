import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { randomStream } from '../../shared/numeric/random.ts';
import { runCli } from '../support/cli.ts';
import { dataFolder } from '../support/data-files.ts';

const { path, write } = dataFolder();
const cli = (line) => runCli(line.split(' '), { cwd: path });
const prose = (text) => text.replace(/\s+/g, ' ');

/** Two classes that lie `gap` apart in the first of two columns. The class comes first. */
function blobs(rows, gap) {
  const random = randomStream({ seed: rows }, 'data');
  const lines = Array.from(
    { length: rows },
    (_, row) => `${'ab'[row % 2]},${gap * (row % 2) + random.uniform()},${random.uniform()}`,
  );
  return `kind,x,y\n${lines.join('\n')}\n`;
}

describe('protosift advise', () => {
  it('prints estimates with intervals, best first, and says what they estimate', async () => {
    const { status, stdout } = await cli('advise builtin:iris --json');
    const { classifiers, estimates, unlike } = JSON.parse(stdout);
    expect(status).toBe(0);
    expect(classifiers.map(({ name }) => name).sort()).toEqual(['boosting', 'knn', 'random-forest', 'svm']);
    expect(classifiers).toEqual(classifiers.toSorted((a, b) => b.accuracy - a.accuracy));
    for (const { low, accuracy, high } of classifiers)
      expect([0.85, low, accuracy, high, 1]).toEqual([0.85, low, accuracy, high, 1].sort());
    expect(estimates).toContain("best cell of the meta-set study's grids");
    expect(unlike).toEqual([]);
    expect(prose((await cli('advise builtin:iris')).stdout)).toMatch(
      /cannot be told apart.*protosift shrink.*protosift suspects/,
    );
  });

  it('warns of a file unlike the meta-set, and verifies with the same read options', async () => {
    write('tiny.csv', blobs(20, 5));
    const { stdout } = await cli('advise tiny.csv --class kind --verify --threads 1');
    expect(stdout).toMatch(/^knn .* 100\.0 +inside$/m);
    expect(prose(stdout)).toContain(
      'unlike anything in the meta-set, so the intervals may not hold: the number of rows is 20',
    );
  });

  it('refuses too few rows, and a file that is no meta-set', async () => {
    write('six.csv', blobs(6, 5));
    write('other.json', '{"format": 1}');
    expect(await cli('advise six.csv --class kind')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('six.csv: the dataset has 6 rows'),
    });
    expect(await cli('advise builtin:iris --meta-set other.json')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('other.json: cannot be read as a meta-set (study:'),
    });
  });

  it("estimates from a user's own meta-set, until its methods change", async () => {
    for (let index = 0; index < 13; index++) write(`own-${index}.csv`, blobs(60 + index, index / 10));
    const study = {
      datasets: [{ path: 'own-*.csv', class: 'kind' }],
      selectors: ['none', 'enn', 'ib2'],
      classifiers: ['naive-bayes', { method: 'knn', k: [1, 5] }],
      folds: 3,
      meta: { caseBMaxRows: 0 },
    };
    write('mine.json', JSON.stringify(study));
    expect((await cli('run mine.json --out run --threads 1')).status).toBe(0);
    expect(readFileSync(join(path, 'run/correlations.csv'), 'utf8')).toMatch(/^A,enn,knn,13,-0\.9/m);

    expect((await cli('meta-set run --out mine.json')).stderr).toContain('would be lost');
    const tooRelated = await cli('meta-set run --out set.json --family own-0,own-1,own-2');
    expect(tooRelated).toMatchObject({ status: 2, stderr: expect.stringContaining('the run has 11') });
    expect(prose((await cli('meta-set run --out set.json --family own-0,own-1')).stdout)).toContain(
      'their 12 families',
    );
    const advice = JSON.parse((await cli('advise own-12.csv --class kind --meta-set set.json --json')).stdout);
    expect(advice.classifiers.map(({ name }) => name).sort()).toEqual(['knn', 'naive-bayes']);
    expect(advice.classifiers[0].accuracy).toBeGreaterThan(0.9);
    expect(advice.estimates).toContain('3-fold');

    write('old.json', readFileSync(join(path, 'set.json'), 'utf8').replace('"knn":"', '"knn":"0.'));
    expect((await cli('advise builtin:iris --meta-set old.json')).stderr).toMatch(
      /another version of knn.*\n.*protosift run .*\n.*protosift meta-set .* --out old.json/,
    );
  });
});
