import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { datasetFrom, select } from '../../../api/index.ts';
import { overlappingClasses } from '../../../shared/methods/checks/cases.ts';
import { budgetFor } from '../../../shared/methods/selectors/budget.ts';
import { equalQuotas } from '../../../shared/methods/selectors/quotas.ts';
import { rankByScore } from '../../../shared/methods/selectors/ranking.ts';
import { labelled } from '../../support/points.ts';
import { resolved } from '../../support/studies.ts';

const points = overlappingClasses(240);
const X = Array.from(points.y, (_, row) => [...points.x.subarray(row * points.columns, (row + 1) * points.columns)]);
/** 120, 100 and 20 rows. */
const y = X.map((_, row) => (row % 12 === 0 ? 'rare' : points.y[row] === 0 ? 'a' : 'b'));
const data = datasetFrom(X, y);
const kept = async (selector, options) => (await select(data, selector, options)).rows;
const after = async (selector) => (await select(data, selector)).classes.map((sizes) => sizes.after);
const rare = X.flatMap((_, row) => (y[row] === 'rare' ? [row] : []));
const sum = (counts) => counts.reduce((total, count) => total + count, 0);

describe('budgets', () => {
  it('rows is a count, and never more than there is', async () => {
    expect(await kept({ method: 'random', rows: 24 })).toEqual(await kept({ method: 'random', keep: 0.1 }));
    expect(await kept({ method: 'random', rows: 999 })).toHaveLength(240);
    expect(sum(await after({ method: 'k-means', rows: 31 }))).toBe(31);
  });

  it('equal classes pass on what a small one cannot fill', async () => {
    expect(await after({ method: 'random', rows: 30, balance: 'equal' })).toEqual([10, 10, 10]);
    expect(await after({ method: 'lvq1', rows: 90, balance: 'equal' })).toEqual([35, 35, 20]);
    fc.assert(
      fc.property(fc.array(fc.nat(30), { minLength: 1, maxLength: 8 }), fc.nat(), (sizes, draw) => {
        const total = draw % (sum(sizes) + 1);
        const granted = [...equalQuotas(Int32Array.from(sizes), total)];
        expect(sum(granted)).toBe(total);
        for (const [label, rows] of granted.entries()) {
          expect(rows).toBeLessThanOrEqual(sizes[label]);
          if (rows < sizes[label]) expect(Math.max(...granted) - rows).toBeLessThanOrEqual(1);
        }
      }),
      { seed: 1 },
    );
  });

  it('a ranking is cut by class, or freely with a row for each class', async () => {
    const train = labelled([0, 1, 2, 3, 4, 5, 6, 7], 'AAAAAABB');
    const ranking = rankByScore(train, [3, 9, 8, 8, 7, 1, 0, 2]);
    const cut = async (params) => [...(await ranking.cut(budgetFor(train, params)))];
    expect(await cut({ rows: 4, balance: 'equal' })).toEqual([1, 2, 6, 7]);
    expect(await cut({ rows: 4 })).toEqual([1, 2, 3, 7]);
    expect(await cut({ rows: 6, balance: 'free' })).toEqual([0, 1, 2, 3, 4, 7]);
    expect(await cut({ rows: 1 })).toEqual([1, 7]);
  });
});

describe('protect', () => {
  it('adds the rows of the rarest class, or of those named, and changes no other', async () => {
    const plain = await kept('drop3');
    const expected = [...new Set([...plain, ...rare])].sort((a, b) => a - b);
    expect(expected.length).toBeGreaterThan(plain.length);
    expect(await kept({ method: 'drop3', protect: 'minority' })).toEqual(expected);
    expect(await kept({ method: 'drop3', protect: ['rare'] })).toEqual(expected);
    await expect(kept({ method: 'drop3', protect: ['rar'] })).rejects.toThrow(/class "rar" is unknown/);
  });

  it('gives real rows in place of prototypes', async () => {
    const [a, b] = await after('k-means');
    expect(await after({ method: 'k-means', protect: 'rare' })).toEqual([a, b, 20]);
  });
});

describe('chain', () => {
  it('runs each selector on what the last one left', async () => {
    const options = { scale: false, shuffle: false };
    const first = await kept('enn', options);
    const left = datasetFrom(
      first.map((row) => X[row]),
      first.map((row) => y[row]),
    );
    const second = (await select(left, 'mss', options)).rows.map((index) => first[index]);
    expect(await kept({ chain: ['enn', 'mss'] }, options)).toEqual(second);
  });

  it('counts a budget against the rows that it began with', async () => {
    const [cleaned, sampled] = [await kept('enn'), await kept({ chain: ['enn', { method: 'random', keep: 0.25 }] })];
    expect(sampled).toHaveLength(60);
    expect(cleaned).toEqual(expect.arrayContaining(sampled));
  });

  it('gives prototypes if any of its selectors does', async () => {
    const { rows, prototypes } = await select(data, {
      chain: [
        { method: 'k-means', keep: 0.5 },
        { method: 'random', rows: 7 },
      ],
    });
    expect([rows, prototypes.length]).toEqual([undefined, 7]);
  });
});

describe('ensembles', () => {
  it.each([
    [0.3, 1],
    [0.5, 2],
    [2 / 3, 2],
    [1, 3],
  ])('a vote at %d keeps the rows with %d votes', async (threshold, least) => {
    const members = ['cnn', 'tomek', 'ib2'];
    const votes = (await Promise.all(members.map((member) => kept(member)))).flat();
    const expected = [...X.keys()].filter((row) => votes.filter((voted) => voted === row).length >= least);
    expect(await kept({ vote: members, threshold })).toEqual(expected);
  });

  it('gives an emptied class its best row', async () => {
    expect((await after({ method: 'enn', k: 99 }))[2]).toBe(0);
    expect(
      (
        await after({
          vote: [
            { method: 'enn', k: 99 },
            { method: 'renn', k: 99 },
          ],
        })
      )[2],
    ).toBe(1);
  });

  it('bagging divides by the rounds in which a row was drawn', async () => {
    expect(await kept({ bagging: 'none', threshold: 1 })).toHaveLength(240);
    const [loose, strict] = [
      await kept({ bagging: 'cnn', threshold: 0.2 }),
      await kept({ bagging: 'cnn', threshold: 0.9 }),
    ];
    expect(loose).toEqual(expect.arrayContaining(strict));
    expect(strict.length).toBeLessThan(loose.length);
  });

  it('parts share a budget, and one part is the selector itself', async () => {
    expect(await kept({ parts: { method: 'random', rows: 60 }, size: 80 })).toHaveLength(60);
    expect(sum(await after({ parts: { method: 'k-means', keep: 0.25 }, size: 60 }))).toBe(60);
    expect(await kept({ parts: 'drop3' })).toEqual(await kept('drop3'));
  });
});

it('select tunes for the classifier that it is given', async () => {
  const tuned = { method: 'random', keep: { tune: [0.02, 0.9] } };
  const easy = datasetFrom(X, points.y);
  const { rows, chosen } = await select(easy, tuned, { for: 'naive-bayes' });
  expect([rows.length, chosen]).toEqual([216, { 'random.keep': 0.9 }]);
  await expect(select(easy, tuned)).rejects.toThrow(/depends on the classifier/);
});

it('labels say what was written, or what tells selectors of one label apart', async () => {
  const sample = { method: 'random', keep: [0.1, 0.2] };
  const { manifest } = await resolved({
    selectors: [
      { chain: ['enn', sample] },
      { chain: ['enn', sample], label: 'clean' },
      { bagging: { method: 'drop3', k: { tune: [1, 3] } }, rounds: 3, protect: 'minority' },
      { method: 'k-means', match: 'clean(keep=0.1)' },
    ],
  });
  expect(manifest.selectors.map(({ label }) => label)).toEqual([
    'chain(enn, random(keep=0.1))',
    'chain(enn, random(keep=0.2))',
    'clean(keep=0.1)',
    'clean(keep=0.2)',
    'bagging(drop3(k=tuned), rounds=3, protect=minority)',
    'k-means(match=clean(keep=0.1))',
  ]);
  expect(manifest.selectors[4].candidates.map(({ values }) => values)).toEqual([{ 'drop3.k': 1 }, { 'drop3.k': 3 }]);
});
