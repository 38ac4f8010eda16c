import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { overlappingClasses } from '../../../../shared/methods/checks/cases.ts';
import { selectFrom } from '../../../../shared/methods/checks/selector-checks.ts';
import { defaultsOf } from '../../../../shared/methods/parameters.ts';
import { budgetFor } from '../../../../shared/methods/selectors/budget.ts';
import { confidentRows } from '../../../../shared/methods/selectors/confident.ts';
import { shapleyValues } from '../../../../shared/methods/selectors/knn-shapley.ts';
import { findSelector } from '../../../../shared/methods/selectors/registry.ts';
import { squaredDistance } from '../../../../shared/numeric/neighbours/distance.ts';
import { neighbourLists } from '../../../../shared/numeric/neighbours/neighbour-lists.ts';
import { allRows } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { awkwardPoints } from '../../../support/awkward-points.ts';
import { labelled } from '../../../support/points.ts';
import { plainBaselines } from './plain-baselines.ts';

async function select(name, train, params = {}) {
  const selector = findSelector(name);
  return [...(await selectFrom(selector, train, { ...defaultsOf(selector.parameters), ...params }))];
}

const settings = fc.record({
  k: fc.constantFrom(1, 3, 30),
  keep: fc.constantFrom(0.1, 0.25, 0.6, 1),
  swaps: fc.constant(60),
  evaluations: fc.constant(150),
});

test.each([
  ...['k-center', 'facility-location', 'twinning', 'ldis', 'ncr', 'oss', 'uncertainty'].map((name) => [name, 45, 30]),
  ['rmhc', 30, 15],
  ['ssma', 22, 8],
])('%s follows its definition on data full of ties', async (name, maxRows, numRuns) => {
  // Sums of infinite distances have no order.
  const recipes = awkwardPoints({ maxRows }).filter(({ values }) => values !== 'overflowing');
  const property = fc.asyncProperty(recipes, settings, async (recipe, params) => {
    const train = recipe.make();
    const context = { budget: budgetFor(train, params), random: randomStream({ seed: 1 }, 'selection') };
    const expected = await plainBaselines(train, context)[name](params);
    expect(await select(name, train, params)).toEqual(expected.toSorted((a, b) => a - b));
  });
  await fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
});

test.each([1, 3, 10])("knn-shapley gives Shapley's sum over all subsets, with k = %i", (k) => {
  const train = overlappingClasses(8);
  const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));
  const expected = new Array(8).fill(0);
  for (const query of allRows(8)) {
    const toQuery = (row) => squaredDistance(train, query, train, row);
    const others = [...allRows(8)].filter((row) => row !== query).sort((a, b) => toQuery(a) - toQuery(b));
    const members = (subset) => others.filter((_, bit) => (subset >> bit) & 1);
    const worth = (subset) =>
      members(subset).filter((row, rank) => rank < k && train.y[row] === train.y[query]).length / k;
    for (let subset = 0; subset < 128; subset++) {
      const size = members(subset).length;
      for (const [bit, row] of others.entries())
        expected[row] +=
          (factorial(size) * factorial(6 - size) * (worth(subset | (1 << bit)) - worth(subset))) / factorial(7);
    }
  }
  expect([...shapleyValues(train, k)]).toEqual(expected.map((value) => expect.closeTo(value, 12)));
});

describe('against outside implementations', () => {
  const peers = JSON.parse(readFileSync(new URL('fixtures/peers.json', import.meta.url), 'utf8'));
  const train = labelled(peers.x, peers.y);
  const onlyIn = (rows, others) => rows.filter((row) => !others.includes(row));

  test.each([1, 2, 3])("near-miss version %i keeps imbalanced-learn's rows", async (version) => {
    expect(await select('near-miss', train, { version })).toEqual(peers.nearMiss[version - 1]);
  });

  test("facility-location keeps apricot's rows", async () => {
    expect(await select('facility-location', train, { rows: 30, balance: 'equal' })).toEqual(peers.facilityLocation);
  });

  test('confident removes what cleanlab flags', () => {
    const kept = [...confidentRows(train, Float64Array.from(peers.probabilities))];
    expect(peers.labelIssues.length).toBeGreaterThan(30);
    expect(onlyIn([...allRows(train.rows)], kept)).toEqual(peers.labelIssues);
  });

  test("hardness keeps nearly imbalanced-learn's rows, on other folds", async () => {
    const kept = await select('hardness', train, { rows: peers.hardness.length, balance: 'equal' });
    expect(onlyIn(kept, peers.hardness).length).toBeLessThan(0.1 * kept.length);
  });

  test("oss keeps imbalanced-learn's rows from the same seeds", () => {
    const seeds = [...peers.ossSeeds];
    const kept = [...findSelector('oss').select(train, {}, { random: { below: () => seeds.shift() } })];
    expect(kept).toEqual(peers.oss);
  });

  test('ncr differs from imbalanced-learn only where that counts a row as its own neighbour', async () => {
    const { depth, rows } = neighbourLists(train, 3);
    const neighbours = (row) => [...rows.subarray(row * depth, row * depth + 3)];
    const rare = [...allRows(train.rows)].filter((row) => train.y[row] === 2);
    const edited = await select('enn', train);
    const cleaned = (voters) => {
      const outvoted = rare.filter((row) => voters(row).filter((voter) => rare.includes(voter)).length < 2);
      return [...rare, ...onlyIn(edited, [...rare, ...outvoted.flatMap(neighbours)])].sort((a, b) => a - b);
    };
    expect(await select('ncr', train)).toEqual(cleaned(neighbours));
    expect(peers.ncr).toEqual(cleaned((row) => [row, ...neighbours(row).slice(0, 2)]));
  });
});
