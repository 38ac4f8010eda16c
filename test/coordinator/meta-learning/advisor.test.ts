import { describe, expect, test } from 'vitest';
import { estimate, fitModels } from '../../../coordinator/meta-learning/advice/advisor.ts';
import { spreadOf } from '../../../coordinator/meta-learning/advice/candidates.ts';
import { familiesOf } from '../../../coordinator/meta-learning/advice/families.ts';
import { validate } from '../../../coordinator/meta-learning/advice/validation.ts';
import { randomStream } from '../../../shared/numeric/random.ts';

const METHODS = ['knn', 'random-forest'];

/** Each accuracy is its own trial's, give or take two spreads. */
function madeUp(count, seed) {
  const random = randomStream({ seed }, 'data');
  const level = () => 0.5 + 0.4 * random.uniform();
  return Array.from({ length: count }, (_, index) => {
    const rows = 100 + random.below(900);
    const trials = { knn: level(), forest: level(), naiveBayes: level(), sampledSvm: level(), sampledKnn: level() };
    const measured = { rows, testedRows: rows, sampledSvmOnSample: 1, enn: level(), ib2: level(), ...trials };
    const accuracies = [trials.knn, trials.forest].map(
      (own) => own + spreadOf(own, measured) * (4 * random.uniform() - 2),
    );
    return { name: `d${index}`, family: `d${index}`, columns: 4, classes: 2, measured, accuracies };
  });
}

describe('the advisor', () => {
  test('covers nine in ten new datasets of the same population', () => {
    const covered = [1, 2, 3, 4, 5].flatMap((seed) => {
      const models = fitModels(madeUp(60, seed), METHODS);
      return madeUp(200, seed + 100).flatMap(({ measured, accuracies }) =>
        estimate(models, measured).map(({ low, high }, index) => low <= accuracies[index] && accuracies[index] <= high),
      );
    });
    const share = covered.filter(Boolean).length / covered.length;
    expect(share).toBeGreaterThan(0.86);
    expect(share).toBeLessThan(0.95);
  });

  test('tells classifiers apart only by a gap that its errors allow', () => {
    const known = madeUp(40, 1);
    const ties = (forest) =>
      estimate(fitModels(known, METHODS), { ...known[0].measured, knn: 0.7, forest }).map(({ tiedWith }) => tiedWith);
    expect(ties(0.71)).toEqual([[1], [0]]);
    expect(ties(0.9)).toEqual([[], []]);
  });

  test("is validated without a family's own accuracies", () => {
    const datasets = madeUp(14, 2).map((dataset, index) => (index < 2 ? { ...dataset, family: 'twins' } : dataset));
    const classifiers = METHODS.map((method) => ({ label: method, method }));
    const missesWith = (twin) =>
      validate({ classifiers, datasets: datasets.with(1, { ...datasets[1], accuracies: twin }) }).classifiers[0].misses;
    const [before, after] = [missesWith([0.2, 0.2]), missesWith([0.9, 0.9])];
    expect(after[0]).toBe(before[0]);
    expect(after[2]).not.toBe(before[2]);
  });
});

test('families join known kin, equal tables and declared lists', () => {
  const names = ['keel:chess', 'a', 'b', 'uci:kr-vs-kp', 'c', 'd'];
  const datasets = names.map((name) => ({ name, hash: name === 'b' ? 'a' : name }));
  expect(familiesOf(datasets, [['c', 'b']])).toEqual(['keel:chess', 'a', 'a', 'keel:chess', 'a', 'd']);
  expect(() => familiesOf(datasets, [['keel:ches']])).toThrow('the nearest is "keel:chess"');
});
