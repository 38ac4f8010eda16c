import fc from 'fast-check';
import { expect, test } from 'vitest';
import { selectFrom } from '../../../../shared/methods/checks/selector-checks.ts';
import { budgetFor, drawRows } from '../../../../shared/methods/selectors/budget.ts';
import { clusterClasses, kMeans } from '../../../../shared/methods/selectors/k-means.ts';
import {
  glvq,
  glvqRule,
  learnPrototypes,
  lvq1,
  lvq1Rule,
  lvq21,
  lvq21Rule,
} from '../../../../shared/methods/selectors/lvq.ts';
import { randomSample } from '../../../../shared/methods/selectors/random.ts';
import { Centres } from '../../../../shared/numeric/centres/centres.ts';
import { allRows, takeRows } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { labelled } from '../../../support/points.ts';
import { plainKMeans, plainLvq } from './plain-prototypes.ts';

/** Rows on a lattice, at scales and offsets where the codes and bounds are coarse, underflow or overflow. */
const problems = fc
  .record({
    seed: fc.nat(),
    count: fc.constantFrom(3, 20, 90, 150),
    columns: fc.integer({ min: 1, max: 5 }),
    classes: fc.integer({ min: 1, max: 4 }),
    levels: fc.constantFrom(2, 4, 12, 1000),
    scale: fc.constantFrom([1, 0], [0.1, 0], [0.1, 0], [1e-7, 1], [0.1, 1e5], [1e-23, 0], [1e14, 0], [1e40, 0]),
    keep: fc.constantFrom(0.1, 0.4, 0.7),
    outlier: fc.constantFrom(1, 1, 1e4),
  })
  .map(({ seed, count, columns, classes, levels, scale: [unit, offset], keep, outlier }) => {
    const random = randomStream({ seed }, 'data');
    const rows = Array.from({ length: count }, (_, row) => ({
      at: Array.from({ length: columns }, () => offset + unit * random.below(levels) * (row % 40 === 1 ? outlier : 1)),
      label: 2 * random.below(classes),
    }));
    const train = labelled(
      rows.map(({ at }) => at),
      rows.map(({ label }) => label),
    );
    return {
      rows,
      train,
      start: drawRows(train, budgetFor(train, { rows: Math.max(classes, Math.round(keep * count)) }), random),
    };
  });

function expectPrototypes(actual, expected) {
  expect([...actual.y]).toEqual(expected.map(({ label }) => label));
  expect([...actual.x]).toEqual(expected.flatMap(({ at }) => at));
}

test.each([
  ['lvq1', lvq1Rule],
  ['lvq2.1', lvq21Rule],
  ['glvq', glvqRule],
])('%s equals its plain version to the last bit', (name, rule) => {
  const settings = fc.record({
    epochs: fc.constant(6),
    rate: fc.constantFrom(0.02, 0.3),
    window: fc.constantFrom(0.2, 0.9),
  });
  fc.assert(
    fc.property(problems, settings, fc.constantFrom(undefined, 1000), ({ rows, train, start }, params, boundBytes) => {
      using centres = new Centres(train, takeRows(train, start), boundBytes);
      const learned = learnPrototypes(centres, rule, params);
      expectPrototypes(learned, plainLvq(name, rows, [...start], params));
    }),
    { seed: 1, numRuns: 80 },
  );
});

test('k-means equals its plain version to the last bit', () => {
  fc.assert(
    fc.property(problems, fc.constantFrom(1, 2, 8), ({ rows, train, start }, iterations) => {
      expectPrototypes(clusterClasses(train, [start], iterations), plainKMeans(rows, [...start], iterations));
    }),
    { seed: 1, numRuns: 120 },
  );
});

test('each class keeps its own tightest k-means run', () => {
  const train = labelled([0, 2, 10, 12, 20, 22, 0, 2, 10, 12, 20, 22], 'AAAAAABBBBBB');
  const starts = [Int32Array.of(0, 1, 2, 6, 8, 10), Int32Array.of(0, 2, 4, 6, 7, 8)];
  expect([...clusterClasses(train, [starts[0]], 100).x]).toEqual([0, 2, 16, 1, 11, 21]);
  expect([...clusterClasses(train, starts, 100).x]).toEqual([1, 11, 21, 1, 11, 21]);
});

const line = [...allRows(200)];

test.each([kMeans, lvq1, lvq21, glvq])('$name starts from the rows that random draws', async (selector) => {
  const train = labelled(
    line,
    line.map((row) => row % 3),
  );
  const unmoving = { keep: 0.2, epochs: 0, maxIterations: 0, restarts: 1 };
  const drawn = await selectFrom(randomSample, train, unmoving);
  expect(await selectFrom(selector, train, unmoving)).toEqual(takeRows(train, drawn));
});

test('prototypes that run off to infinity are an error', async () => {
  const train = labelled(
    line,
    line.map((row) => row % 10),
  );
  await expect(selectFrom(lvq1, train, { keep: 0.01, epochs: 500, rate: 1 })).rejects.toThrow(/diverged; lower "rate"/);
});
