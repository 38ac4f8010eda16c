import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { defaultsOf } from '../../../../shared/methods/parameters.ts';
import { findSelector } from '../../../../shared/methods/selectors/registry.ts';
import { awkwardPoints } from '../../../support/awkward-points.ts';
import { labelled } from '../../../support/points.ts';
import { plainSelectors } from './plain-instance-selectors.ts';

const NAMES = Object.keys(plainSelectors(labelled([0, 1], 'AB')));

const settings = fc.record({
  k: fc.constantFrom(1, 2, 3, 4, 30),
  kMin: fc.constantFrom(1, 3),
  kMax: fc.constantFrom(5, 8),
  variant: fc.constantFrom('published', 'authors'),
  rule: fc.constantFrom('plain', 'weighted'),
  epsilon: fc.constantFrom(0, 0.1),
  thin: fc.boolean(),
});

function select(name, train, params = {}, context = {}) {
  const selector = findSelector(name);
  return [...selector.select(train, { ...defaultsOf(selector.parameters), ...params }, context)];
}

describe('on data full of ties and duplicates', () => {
  it.each([
    { maxRows: 50, numRuns: 120 },
    { maxRows: 170, numRuns: 12 },
  ])('every selector follows its definition, alone and after others ($maxRows rows)', ({ maxRows, numRuns }) => {
    const order = fc.shuffledSubarray(NAMES, { minLength: NAMES.length });
    const property = fc.property(awkwardPoints({ maxRows }), settings, order, (recipe, params, names) => {
      const train = recipe.make();
      const plain = plainSelectors(train);
      const expected = names.map((name) => [name, plain[name](params)]);
      expect(names.map((name) => [name, select(name, train, params)])).toEqual(expected);
      expect(names.map((name) => [name, select(name, { ...train }, params)])).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
  });
});

describe('inputs that other tools get wrong', () => {
  it('ENN goes by the majority, not by unanimity', () => {
    const train = labelled([0, 1, 3, 7, 4.5, 20, 21, 23, 27], 'AAAABBBBB');
    expect(select('enn', train, { k: 3 })).toEqual([0, 1, 2, 3, 5, 6, 7, 8]);
  });

  it('a row is never its own neighbour, but its duplicate is one', () => {
    expect(select('enn', labelled([0, 0, 9, 10], 'ABBB'), { k: 1 })).toEqual([2, 3]);
  });

  it('CNN keeps one row of each of three separate classes', () => {
    expect(select('cnn', labelled([0, 1, 2, 10, 11, 12, 20, 21, 22], 'AAABBBCCC'))).toEqual([0, 3, 6]);
  });
});

it.each(NAMES)('%s reports progress that rises from 0 towards 1', (name) => {
  const train = fc.sample(awkwardPoints({ maxRows: 9, columns: [2] }), { seed: 3, numRuns: 1 })[0].make(2500);
  const reports = [];
  select(name, train, {}, { progress: (fraction) => reports.push(fraction) });
  expect(reports).toEqual(reports.toSorted((a, b) => a - b));
  expect(reports[0]).toBe(0);
  expect(reports.at(-1)).toBeGreaterThan(0);
  expect(reports.at(-1)).toBeLessThanOrEqual(1);
});

it('all-knn refuses a range with no k to test', () => {
  const { conflict } = findSelector('all-knn');
  expect(conflict({ kMin: 3, kMax: 4, variant: 'published' })).toBeUndefined();
  expect(conflict({ kMin: 3, kMax: 4, variant: 'authors' })).toMatch('kMax must be at least 5');
});

it.each(NAMES.filter((name) => 'k' in findSelector(name).parameters))('%s takes any k above the row count', (name) => {
  const train = labelled([0, 1, 2, 3, 10, 11], 'AAAABB');
  expect(select(name, train, { k: 1e12 })).toEqual(plainSelectors(train)[name]({ k: 6 }));
});
