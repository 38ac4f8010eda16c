import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { advise } from '../../api/advise.ts';
import { runStudy } from '../../api/run-study.ts';
import { prepareAgain } from '../../api/sweep/from-folder.ts';
import { loadDataset } from '../../coordinator/datasets/load.ts';
import { shippedMetaSet } from '../../coordinator/meta-learning/advice/meta-set.ts';
import { silentLog } from '../../shared/log.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { runCli } from '../support/cli.ts';
import { dataFolder } from '../support/data-files.ts';
import { resolved } from '../support/studies.ts';

const { path, write } = dataFolder();

/** 150 people with random classes, each seen three times, `jitter` apart. */
function visits(name, jitter) {
  const random = randomStream({ seed: 1 }, 'data');
  const people = Array.from({ length: 150 }, (_, person) => [person % 2, random.uniform(), random.uniform()]);
  const lines = [0, 1, 2].flatMap((visit) =>
    people.map(([label, ...x], person) =>
      [
        `p${person}`,
        ['train', 'train', 'test'][(person + visit * (person % 5 === 0)) % 3],
        ...x.map((value) => value + jitter * random.uniform()),
        'ab'[label],
      ].join(),
    ),
  );
  return write(name, `person,part,x,y,class\n${lines.join('\n')}\n`);
}

const copied = { path: visits('copied.csv', 0), name: 'copied', ignore: ['person', 'part'] };
const grouped = { path: visits('grouped.csv', 0.001), name: 'grouped', groupColumn: 'person', ignore: ['part'] };
const fixed = { path: copied.path, name: 'fixed', foldColumn: 'part', ignore: ['person'] };
const methods = { selectors: ['none'], classifiers: [{ method: 'knn', k: [1, 3] }], folds: 3 };

async function accuracies(out, study) {
  const { scores } = await runStudy({ ...methods, ...study }, { out: join(path, out), threads: 1 });
  return scores.map(({ metrics }) => metrics.accuracy);
}

const adviceOn = async ({ path: file, name, ...options }) =>
  advise(file, (await loadDataset(file, options)).table, shippedMetaSet(), {}, () => {});

describe('with random labels on copied or grouped rows', () => {
  it('a study stays near chance, unless copies are to be apart', async () => {
    for (const accuracy of await accuracies('together', { datasets: [copied, grouped, fixed] }))
      expect(accuracy).toBeLessThan(0.62);
    expect((await accuracies('apart', { datasets: [copied], copies: 'apart' }))[0]).toBeGreaterThan(0.85);
  });

  it.each([copied, grouped, fixed])('advise stays near chance: $name', async (dataset) => {
    const { classifiers, majority } = await adviceOn(dataset);
    for (const { accuracy } of classifiers) expect(accuracy).toBeLessThan(0.65);
    expect(majority.rate).toBeCloseTo(0.5, 1);
  });

  it('the commands count the copies, and folds keeps them together', async () => {
    const flags = [copied.path, '--ignore', 'person,part'];
    const { stdout, stderr } = await runCli(['folds', ...flags]);
    const folds = stdout
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',')[1]);
    expect(stderr).toContain('300 rows are copies of others');
    expect(folds.slice(300)).toEqual(folds.slice(0, 150));
    const verified = JSON.parse((await runCli(['advise', ...flags, '--verify', '--json', '--threads', '1'])).stdout);
    expect(verified.copies).toBe(300);
    for (const { actual } of verified.classifiers) expect(actual).toBeLessThan(0.65);
  });

  it('a run whose copies were apart is taken up again as it was', async () => {
    const study = { ...methods, datasets: [copied] };
    const out = join(path, 'earlier');
    await runStudy(write('study.json', JSON.stringify({ ...study, copies: 'apart' })), { out, threads: 1 });
    write('study.json', JSON.stringify(study));
    expect((await prepareAgain(out, {}, silentLog)).layout.manifest.datasets[0].copies).toBeUndefined();
  });
});

it('advise tests on the future, where the past may mislead', async () => {
  const random = randomStream({ seed: 1 }, 'data');
  const lines = Array.from(
    { length: 330 },
    (_, day) => `${day},${day + random.uniform()},${'ab'[Math.floor(day / 30) % 2]}`,
  );
  const { classifiers } = await adviceOn({
    path: write('days.csv', `day,x,class\n${lines.join('\n')}\n`),
    timeColumn: 'day',
  });
  for (const { accuracy } of classifiers) expect(accuracy).toBeLessThan(0.5);
});

it('advise promises no more than a class of one row allows', async () => {
  const lines = Array.from({ length: 60 }, (_, row) => `${10 * (row % 2) + row / 100},${'ab'[row % 2]}`);
  const { classifiers } = await adviceOn({
    path: write('lone.csv', `x,class\n${lines.join('\n')}\n20.5,c\n`),
    class: 'class',
  });
  for (const { low, high } of classifiers) {
    expect(high).toBeLessThanOrEqual(1 - 1 / 70 + 1e-12);
    expect(low).toBeLessThan(60 / 61);
  }
});

it('advise does not credit the SVM with what only kNN gains from more rows', async () => {
  const random = randomStream({ seed: 1 }, 'data');
  const lines = Array.from({ length: 4_000 }, () => {
    const [a, b, c] = [random.uniform(), random.uniform(), random.uniform()];
    return [a, b, c, Math.sin(14 * a) * Math.sin(11 * b) + 1.6 * c > 0.8 ? 'p' : 'q'].join();
  });
  const dataset = { path: write('waves.csv', `a,b,c,class\n${lines.join('\n')}\n`) };
  const { accuracy } = (await adviceOn(dataset)).classifiers.find(({ name }) => name === 'svm');
  const [actual] = await accuracies('waves', {
    datasets: [dataset],
    classifiers: [{ method: 'svm', C: 100, gamma: 0.6 }],
  });
  expect(Math.abs(accuracy - actual)).toBeLessThan(0.04);
});

describe('the encoding', () => {
  it('gives logistic regression its 98% on tic-tac-toe with one-hot columns', async () => {
    const study = { datasets: ['generated:tic-tac-toe'], classifiers: ['glm'], encoding: { nominal: 'one-hot' } };
    expect((await accuracies('one-hot', study))[0]).toBeGreaterThan(0.97);
  });

  it('changes the result keys only where it is not the default', async () => {
    const keyWith = async (changes) => (await resolved(changes)).layout.groupOf({ dataset: 0, repeat: 0, fold: 0 });
    expect(await keyWith({ encoding: { nominal: 'class-rates', scale: 'range' } })).toBe(
      await keyWith({ copies: 'apart' }),
    );
    expect(await keyWith({ encoding: { scale: 'standard' } })).not.toBe(await keyWith({}));
  });

  it('is refused where it would be too wide', async () => {
    const lines = Array.from({ length: 40_000 }, (_, row) => `s${row % 8_000},${row / 7},${'abc'[row % 3]}`);
    const wide = { path: write('wide.csv', `s,x,class\n${lines.join('\n')}\n`), nominal: ['s'], numeric: ['x'] };
    await expect(resolved({ datasets: [wide], encoding: { nominal: 'one-hot' } })).rejects.toThrow('8001 columns');
  });
});
