import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { datasetFrom, loadDataset, shrink } from '../../api/index.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { runCli } from '../support/cli.ts';
import { dataFolder } from '../support/data-files.ts';

const { path, write } = dataFolder();
process.env.PROTOSIFT_CACHE_DIR = join(path, 'cache');
const cli = (line) => runCli([...line.split(' '), '--threads', '1'], { cwd: path });
const prose = (text) => text.replace(/\s+/g, ' ');

/** Two classes that a line parts, and a far one of six rows. */
function plane(rows, seed) {
  const random = randomStream({ seed }, 'data');
  return Array.from({ length: rows }, (_, row) => {
    const [x, y] = [random.uniform(), random.uniform()];
    return row < 6 ? [2 + x / 9, y / 9, 'rare'] : [x, y, x > y ? 'below' : 'above'];
  });
}

const X_RANGE = 2.1;
const lines = plane(1_200, 1).map(String);
write('plane.csv', `x,y,class\n${lines.join('\n')}\n`);
const quick = { for: '1nn', threads: 1 };

describe('protosift shrink', () => {
  it('writes a small set that serves on new rows, keeps a rare class whole, and replaces no file', async () => {
    write('small.csv', 'mine');
    const { status, stdout } = await cli('shrink plane.csv --for 1nn --max-loss 2 --plot loss.svg');
    const [header, ...kept] = readFileSync(join(path, 'small-2.csv'), 'utf8').trim().split('\n');
    expect([status, header, readFileSync(join(path, 'small.csv'), 'utf8')]).toEqual([0, 'x,y,class', 'mine']);
    expect(kept.length).toBeLessThan(400);
    expect(stdout).toContain(`Kept ${kept.length} of 1200 rows`);
    expect(stdout).toMatch(/^balanced accuracy .* to [01]\.\d\d$.*^rare +6 +6 +100\.0 +100\.0$/ms);
    expect(readFileSync(join(path, 'loss.svg'), 'utf8')).toContain('Rows kept');

    const errors = (train) => {
      const points = train.map((line) => line.split(','));
      return plane(2_000, 2).filter(([x, y, label]) => {
        const distances = points.map(([a, b]) => ((a - x) / X_RANGE) ** 2 + (b - y) ** 2);
        return points[distances.indexOf(Math.min(...distances))][2] !== label;
      }).length;
    };
    // The limit, and two standard errors of a count on these new rows.
    expect(errors(kept) - errors(lines)).toBeLessThanOrEqual(0.02 * 2_000 + 2 * Math.sqrt(errors(kept)));

    const { rows } = JSON.parse((await cli('shrink plane.csv --for 1nn --max-loss 2 --json')).stdout);
    expect(rows.map((row) => lines[row])).toEqual(kept);
    expect(existsSync(join(path, 'small-3.csv'))).toBe(false);
  });

  it('says when the data is too small to tell, and keeps every row', async () => {
    write('few.csv', `x,y,class\n${lines.slice(6, 66).join('\n')}\n`);
    const { status, stdout, stderr } = await cli('shrink few.csv --for naive-bayes --indices');
    expect([status, stdout.trim().split('\n').length]).toEqual([0, 60]);
    expect(prose(stderr)).toContain('too small to tell');
  });

  it('refuses to replace its input', async () => {
    expect(await cli('shrink plane.csv --out plane.csv')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('this is the input'),
    });
  });
});

describe('shrink', () => {
  const rows = plane(300, 3).slice(6);
  const dataset = datasetFrom(
    rows.map((row) => row.slice(0, 2)),
    rows.map((row) => row[2]),
  );

  it('gives as many rows as were asked for, and the same ones when it resumes, or runs twice at once', async () => {
    const options = { for: { method: 'knn', k: [1, 99] }, rows: 30, metric: 'f1', threads: 1 };
    const stop = new AbortController();
    const onProgress = (_, stage) => stage === 'selecting' && stop.abort(new Error('stopped'));
    const before = existsSync(join(path, 'cache')) ? readdirSync(join(path, 'cache')) : [];
    await expect(shrink(dataset, { ...options, signal: stop.signal, onProgress })).rejects.toThrow('stopped');
    const folder = readdirSync(join(path, 'cache')).find((name) => !before.includes(name));
    const journal = () => readFileSync(join(path, 'cache', folder, 'store/results.journal'), 'utf8');
    const stored = journal();

    const results = await Promise.all([shrink(dataset, options), shrink(dataset, options)]);
    expect(journal()).toBe(stored);
    expect(results[0].rows).toHaveLength(30);
    expect(results[0]).toMatchObject({ parameters: { k: 1 }, losses: [{ metric: 'f1' }] });
    expect(results[1]).toEqual({ ...results[0], fitSeconds: expect.anything() });
  });

  it('finds nothing to drop where every row is needed', async () => {
    const random = randomStream({ seed: 1 }, 'data');
    const X = Array.from({ length: 400 }, () => [random.uniform()]);
    // It knows the rule only if it sees nearly all rows.
    const plugin = write(
      'greedy.mjs',
      `export function classify(X, y, test) {
        return test.map(([x]) => (X.length > 300 ? Number(x > 0.5) : 0));
      }`,
    );
    const halves = datasetFrom(
      X,
      X.map(([x]) => x > 0.5),
    );
    const result = await shrink(halves, { for: { plugin }, threads: 1 });
    expect(result).toMatchObject({ outcome: 'nothing-to-drop', compression: 0, selector: 'none' });
    expect(result.rows).toHaveLength(400);
  });

  it('is not fooled by copies or groups with random labels', async () => {
    const random = randomStream({ seed: 1 }, 'data');
    const people = Array.from({ length: 100 }, (_, person) => [`p${person}`, random.uniform(), random.uniform()]);
    const visits = [0, 1, 2].flatMap(() => people.map((cells, person) => [...cells, 'ab'[person % 2]].join()));
    const copied = write('copied.csv', `person,x,y,class\n${visits.join('\n')}\n`);
    const jittered = visits.map((line, row) => line.replace(/(,0\.\d{4})\d+/, `$1${row}`));
    const grouped = write('grouped.csv', `person,x,y,class\n${jittered.join('\n')}\n`);
    await expect(shrink(await loadDataset(grouped), quick)).rejects.toThrow('groupColumn');
    for (const data of [loadDataset(copied, { ignore: ['person'] }), loadDataset(grouped, { groupColumn: 'person' })])
      expect((await shrink(await data, { ...quick, rows: 20 })).losses[0].before).toBeLessThan(65);
  });

  it('tests on the latest blocks of time', async () => {
    const days = Array.from({ length: 200 }, (_, day) => `${day},${day / 7},${'ab'[Math.floor(day / 20) % 2]}`);
    const data = await loadDataset(write('days.csv', `day,x,class\n${days.join('\n')}\n`), { timeColumn: 'day' });
    // Each of the last five blocks has another class than its nearest earlier row.
    const { losses, classes } = await shrink(data, { ...quick, rows: 50 });
    expect([losses[0].before, classes[0].recallBefore]).toEqual([0, 0]);
  });

  it.each([
    [{ rows: 10, maxLoss: 1 }, 'not both'],
    [{ rows: 294 }, 'from 2, one for each class, to 293'],
    [{ maxloss: 1 }, 'maxLoss'],
    [{ for: 'forest' }, 'classifier "forest" is unknown'],
    [{ metric: 'f1', positive: 'up' }, 'class "up" is unknown'],
  ])('refuses %o before any work', (options, cause) => expect(shrink(dataset, options)).rejects.toThrow(cause));
});
