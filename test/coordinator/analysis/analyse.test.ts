import { describe, expect, test } from 'vitest';
import { analyse } from '../../../coordinator/analysis/analyse.ts';
import { scoreRun } from '../../../coordinator/analysis/scores.ts';
import { viewOf } from '../../../coordinator/analysis/view.ts';
import { failure, syntheticRun } from '../../support/synthetic-run.ts';

async function measuresOf(run) {
  return Object.fromEntries(analyse(await scoreRun(run)).measures.map((measure) => [measure.name, measure]));
}
const measure = async (options) => (await measuresOf(syntheticRun(options)))['1nn'];
const marksOf = ({ standings }) => standings.slice(1).map(({ versusBaseline }) => versusBaseline.mark);
const levels =
  (...values) =>
  (place) =>
    values[place.selector];

describe('marks', () => {
  const options = { selectors: ['none', 'up', 'down', 'same'], noise: 0, accuracy: levels(0.8, 0.9, 0.7, 0.8) };

  test("Holm's family is the selectors against the baseline", async () => {
    const found = await measure(options);
    expect(marksOf(found)).toEqual(['+', '-', '=']);
    expect(found.standings[1].versusBaseline).toMatchObject({
      p: 2 / 256,
      adjustedP: 6 / 256,
      wins: 8,
      ties: 0,
      losses: 0,
    });
    expect(found.pairs[0].adjustedP).toBe(12 / 256);
  });

  test('n/a where no outcome could be significant', async () => {
    expect(marksOf(await measure({ ...options, datasets: 6 }))).toEqual(['n/a', 'n/a', 'n/a']);
    expect(marksOf(await measure({ ...options, datasets: 6, analysis: { correction: 'none' } }))).toEqual([
      '+',
      '-',
      '=',
    ]);
  });

  test("the paper's way: + is one-sided, - is blank, the highest rank is best", async () => {
    const found = await measure({ ...options, analysis: { marks: 'paper', correction: 'none', bestRank: 'highest' } });
    expect(marksOf(found)).toEqual(['+', '', '=']);
    expect(found.standings.map(({ rank }) => rank)).toEqual([2.5, 4, 1, 2.5]);
    expect(found.standings[1].versusBaseline.adjustedP).toBe(1 / 256);
  });

  test('one dataset is tested over its folds', async () => {
    const found = await measure({ ...options, noise: 0.01, datasets: 1, protocol: { repeats: 3 } });
    expect([found.test, found.friedman, ...marksOf(found)]).toEqual(['corrected-t', undefined, '+', '-', '=']);
    expect(found.standings[1].versusBaseline.wins).toBe(15);
  });
});

describe('one dataset whose folds lack a class', () => {
  /** `folds` gives, for each fold, the test rows of the two classes, and each selector's hits in them. */
  async function contrastOn(folds, metric) {
    const edit = (record, { selector, fold }) => {
      if (record.kind !== 'score') return record;
      const [actual, ...hits] = folds[fold];
      const [a, b] = hits[selector];
      return { ...record, outer: { actual, correct: [[a, b]], predicted: [[a + actual[1] - b, b + actual[0] - a]] } };
    };
    const options = {
      datasets: 1,
      selectors: ['none', 'enn'],
      protocol: { folds: folds.length },
      analysis: { metric },
    };
    return (await measure({ ...options, edit })).standings[1].versusBaseline;
  }

  test.each(['kappa', 'mcc'])('leave-one-out, where no fold has a %s of its own', async (metric) => {
    const folds = Array.from({ length: 60 }, (_, fold) => {
      const row = fold % 2 ? [0, 1] : [1, 0];
      return [row, row, fold < 30 ? row : [0, 0]];
    });
    const { difference, mark, posterior } = await contrastOn(folds, metric);
    expect([difference, mark]).toEqual([-1, '-']);
    expect(posterior.worse).toBeGreaterThan(0.99);
  });

  test('a rare class weighs in the test as it does in the score', async () => {
    // The selector misses the rare class altogether, and is right more often on the common one.
    const folds = Array.from({ length: 20 }, (_, fold) => {
      const rare = Number(fold < 2);
      return [
        [10, rare],
        [6, rare],
        [10, 0],
      ];
    });
    const { difference, posterior } = await contrastOn(folds, 'balanced-accuracy');
    expect(difference).toBeCloseTo(-0.3, 12);
    expect(posterior.worse).toBeGreaterThan(0.99);
  });
});

describe('gaps', () => {
  const failing = (fails) => (record, place) => (fails(place) ? failure() : record);

  test.each([0, 1])('a selector that works on %d of 8 datasets costs the others none', async (working) => {
    const found = await measure({ edit: failing(({ selector, dataset }) => selector === 2 && dataset >= working) });
    expect([found.order, found.datasets.length]).toEqual([['none', 'enn'], 8]);
    expect(found.leftOut).toMatchObject([
      { kind: 'selector', name: 'cnn', reason: expect.stringContaining('failed on') },
    ]);
  });

  test('one failed fold costs that dataset, for that classifier and the average', async () => {
    const edit = failing((at) => at.dataset === 3 && at.selector === 1 && at.classifier === 1 && at.fold === 0);
    const found = await measuresOf(syntheticRun({ classifiers: ['1nn', 'svm'], edit }));
    expect(Object.values(found).map(({ datasets }) => datasets.length)).toEqual([8, 8, 7, 7]);
    expect(found.svm.leftOut).toEqual([{ kind: 'dataset', name: 'data3', reason: 'failed for "enn"' }]);
  });

  test('a classifier that failed everywhere is left out of the average', async () => {
    const edit = failing(({ classifier }) => classifier === 2);
    const accuracy = ({ classifier }) => [0.6, 0.8][classifier];
    const found = await measuresOf(syntheticRun({ classifiers: ['a', 'b', 'c'], edit, accuracy, noise: 0 }));
    expect(found['all classifiers'].standings[0].mean).toBeCloseTo(0.7, 12);
    expect(found['all classifiers'].leftOut).toMatchObject([{ kind: 'classifier', name: 'c' }]);
  });

  test('datasets that a meta-learning study does not cross-validate are not missing', async () => {
    const analysis = analyse(await scoreRun(syntheticRun({ meta: { caseBMaxRows: 1001, featureSets: [] } })));
    expect(analysis.progress).toMatchObject({ failed: 0, pending: 0 });
    expect(analysis.measures[1]).toMatchObject({ datasets: ['data0', 'data1'], order: ['none', 'enn', 'cnn'] });
  });
});

test('the Pareto front and the line of random samples', async () => {
  const random = (label) => ({ label, method: 'random' });
  const { tradeOffs } = await measure({
    selectors: ['none', random('r3'), random('r1'), 'on', 'over', 'left', 'past'],
    noise: 0,
    compression: levels(0, 0.7, 0.9, 0.8, 0.8, 0.2, 0.95),
    accuracy: levels(0.9, 0.8, 0.7, 0.75, 0.76, 0.79, 0.5),
  });
  expect(tradeOffs.filter(({ onFront }) => onFront.mean).map(({ name }) => name)).toEqual([
    'none',
    'r3',
    'r1',
    'over',
    'past',
  ]);
  expect(tradeOffs.slice(3).map(({ versusRandom }) => versusRandom.mean)).toEqual([
    'dominated',
    'above',
    'dominated',
    'beyond',
  ]);
  // By rank, "over" (4) lies exactly half-way between the samples (2 and 6).
  expect(tradeOffs[4].versusRandom.rank).toBe('dominated');
});

test('a selector is tested against the control that matches it', async () => {
  const enn = (k) => ({ label: `enn-${k}`, method: 'enn', version: '1', params: { k } });
  const selectors = ['none', enn(1), enn(3), { label: 'control', method: 'random', match: enn(3) }];
  const { controls } = await measure({ selectors, accuracy: levels(0.9, 0.5, 0.8, 0.7) });
  expect(controls).toMatchObject([{ a: 'enn-3', b: 'control', verdict: 'better' }]);
});

describe('a view', () => {
  const run = syntheticRun({ selectors: ['none', 'enn(k=1,x)', 'cnn', 'ib2'], classifiers: ['1nn', 'svm'] });

  test('keeps the scores of what it names, and the baseline', async () => {
    const view = viewOf(run, { selectors: ['enn(k=1,x)', 'i*'], datasets: ['data5,data2'], classifiers: ['svm'] });
    const [whole, part] = [(await measuresOf(run)).svm, (await measuresOf(view)).svm];
    expect(part.values).toEqual([0, 1, 3].map((selector) => [2, 5].map((dataset) => whole.values[selector][dataset])));
  });

  test.each(['enn(k=1,x),cnn', 'cnn, enn(k=1, x)', 'enn(*, x),c*'])('splits %s only outside brackets', (names) => {
    const labels = viewOf(run, { selectors: [names] }).manifest.selectors.map(({ label }) => label);
    expect(labels).toEqual(['none', 'enn(k=1,x)', 'cnn']);
  });

  test('names the nearest to a wrong name', () => {
    expect(() => viewOf(run, { selectors: ['ib3'] })).toThrow('selector "ib3" is unknown; the nearest is "ib2"');
    expect(() => viewOf(run, { baseline: 'non' })).toThrow('the nearest is "none"');
  });
});
