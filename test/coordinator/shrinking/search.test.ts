import { describe, expect, it } from 'vitest';
import { measureLoss, withInterval } from '../../../coordinator/shrinking/loss.ts';
import { Search, sizesFor } from '../../../coordinator/shrinking/search.ts';
import { randomStream } from '../../../shared/numeric/random.ts';

const ROWS = 4_000;
const sizes = sizesFor(ROWS, 2);
const accuracy = { metric: 'accuracy', positive: 0 };
const foldsOf = (right, actual = [400, 400]) =>
  right.map((correct) => ({ outer: { actual, correct: [correct], predicted: [actual] } }));
const alike = (folds) => foldsOf(new Array(folds).fill([360, 360]));
const lossOf = (reduced, units, folds = 5) => measureLoss(alike(reduced.length), reduced, accuracy, { folds, units });

/**
 * `truth` gives a method's real loss at a size. Each fold misses it by `noise` points, in standard deviation. A third
 * of that variance comes with the rows, and is the same in both repeats; a third is the fold's, for all its sizes.
 */
function simulated(truth, noise = 0, seed = 1) {
  const random = randomStream({ seed }, 'data');
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.uniform())) * Math.cos(2 * Math.PI * random.uniform());
  const error = () => (noise / Math.sqrt(3)) * normal();
  const ofRows = Array.from({ length: 5 }, error);
  const ofFolds = (count) => Array.from({ length: count }, (_, fold) => ofRows[fold % 5] + error());
  const [searching, fresh] = [ofFolds(3), ofFolds(10)];
  const asked = [];
  const trial = (stage, method, keep) => {
    asked.push({ method, keep });
    const errors = stage === 'searching' ? searching : fresh;
    const reduced = foldsOf(errors.map((shared) => [360 - 8 * (truth(method, keep, stage) + shared + error()), 360]));
    return { method, keep, measured: [lossOf(reduced, ROWS, Math.min(5, errors.length))] };
  };
  const evaluate = async (stage, methods, keeps) =>
    methods.flatMap((method) => keeps.map((keep) => trial(stage, method, keep)));
  return { search: new Search(ROWS, 2, evaluate), asked };
}

describe('a loss', () => {
  it("has SciPy's 80% interval for paired differences, widened by the luck of one set", () => {
    const reduced = foldsOf([352, 356, 348, 360, 344].map((right) => [right, 360]));
    const { before, loss, low, high } = withInterval(lossOf(reduced, Infinity));
    const margin = Math.hypot(0.542071, 1.533206 / 4);
    expect([before, loss, low, high]).toEqual([90, 1, 1 - margin, 1 + margin].map((value) => expect.closeTo(value, 4)));
  });

  it('is not certain just because no test row shows it', () => {
    expect(withInterval(lossOf(alike(5), 100))).toMatchObject({ loss: 0, high: expect.closeTo(2.3) });
  });
});

describe('the search', () => {
  const curves = (method, keep) => (method === 'guided' ? 0.03 : 0.16) / keep;

  it('finds the smallest size within the limit, and what random sampling needs', async () => {
    const { search, asked } = simulated(curves);
    const { chosen, random } = await search.smallestSet(1);
    expect([chosen.method, chosen.keep, random.keep]).toEqual(['guided', 0.0442, 0.25]);
    expect(asked.filter(({ method, keep }) => method === 'guided' && keep > 0.3)).toEqual([]);
  });

  it('does not believe the folds that picked the winner', async () => {
    const lucky = (method, keep, stage) => curves(method, keep) / (stage === 'searching' ? 4 : 1);
    expect((await simulated(lucky).search.smallestSet(1)).chosen.keep).toBe(0.0442);
  });

  it.each([
    ['steep', (keep) => 0.1 / keep],
    ['flat', (keep) => 1.3 - 0.9 * keep],
    ['always just too high', () => 1.05],
  ])('passes the limit under one time in ten where the curve is %s', async (_, curve) => {
    let passed = 0;
    for (let seed = 0; seed < 100; seed++) {
      const { chosen } = await simulated((_, keep) => curve(keep), 0.8, seed).search.smallestSet(1);
      if (chosen && curve(chosen.keep) > 1) passed++;
    }
    expect(passed).toBeLessThan(10);
  });

  it('gives up on a hopeless method, and chooses nothing where no size serves', async () => {
    const { search, asked } = simulated((method) => (method === 'guided' ? 9 : 2));
    const { chosen, closest } = await search.smallestSet(1);
    expect([chosen, closest.keep]).toEqual([undefined, sizes.at(-1)]);
    expect(asked.filter(({ method, keep }) => method === 'guided' && keep > 0.3)).toEqual([]);
  });

  it('at a given size picks the method that loses least', async () => {
    const { chosen, random } = await simulated(curves).search.bestSet(0.1);
    expect([chosen.method, chosen.losses[0].loss, random.keep]).toEqual(['guided', expect.closeTo(0.3), sizes.at(-1)]);
  });
});
