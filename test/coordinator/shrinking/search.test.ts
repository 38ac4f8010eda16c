import { describe, expect, it } from 'vitest';
import { lossOf } from '../../../coordinator/shrinking/loss.ts';
import { bestSet, sizesFor, smallestSet } from '../../../coordinator/shrinking/search.ts';
import { randomStream } from '../../../shared/numeric/random.ts';

const ROWS = 4_000;
const sizes = sizesFor(ROWS, 2);
const accuracy = { metric: 'accuracy', positive: 0 };
const foldsOf = (right, actual = [400, 400]) =>
  right.map((correct) => ({ outer: { actual, correct: [correct], predicted: [actual] } }));
const full = foldsOf(new Array(5).fill([360, 360]));

/** `truth` gives a method's real loss at a size. Each fold misses it by `noise` points, in standard deviation. */
function simulated(truth, noise = 0, seed = 1) {
  const random = randomStream({ seed }, 'data');
  const error = () => noise * Math.sqrt(-2 * Math.log(1 - random.uniform())) * Math.cos(2 * Math.PI * random.uniform());
  const asked = [];
  const evaluate = async (stage, methods, keeps) =>
    methods.map((method) =>
      keeps.map((keep) => {
        asked.push({ stage, method, keep });
        const reduced = foldsOf(full.map(() => [360 - 8 * (truth(method, keep, stage) + error()), 360]));
        return { method, keep, losses: [lossOf(full, reduced, accuracy, ROWS)] };
      }),
    );
  return { evaluate, asked };
}

describe('a loss', () => {
  it("has SciPy's 80% interval for paired differences", () => {
    const reduced = foldsOf([352, 356, 348, 360, 344].map((right) => [right, 360]));
    const { before, loss, low, high } = lossOf(full, reduced, accuracy, Infinity);
    expect([before, loss, low, high]).toEqual([90, 1, 0.457929, 1.542071].map((value) => expect.closeTo(value, 4)));
  });

  it('is not certain just because no test row shows it', () => {
    expect(lossOf(full, full, accuracy, 100)).toMatchObject({ loss: 0, high: expect.closeTo(2.3) });
  });
});

describe('the search', () => {
  const curves = (method, keep) => (method === 'guided' ? 0.04 : 0.2) / keep;

  it('finds the smallest size within the limit, and what random sampling needs', async () => {
    const { evaluate, asked } = simulated(curves);
    const { chosen, random } = await smallestSet(ROWS, sizes, 1, evaluate);
    expect([chosen.method, chosen.keep, random.keep]).toEqual(['guided', 0.0442, 0.25]);
    expect(asked.filter(({ method, keep }) => method === 'guided' && keep > 0.3)).toEqual([]);
  });

  it('does not believe the folds that picked the winner', async () => {
    const lucky = (method, keep, stage) => curves(method, keep) / (stage === 'searching' ? 4 : 1);
    expect((await smallestSet(ROWS, sizes, 1, simulated(lucky).evaluate)).chosen.keep).toBe(0.0442);
  });

  it.each([
    ['steep', (keep) => 0.1 / keep],
    ['flat', (keep) => 1.3 - 0.9 * keep],
    ['always just too high', () => 1.05],
  ])('passes the limit under one time in ten where the curve is %s', async (_, curve) => {
    let passed = 0;
    for (let seed = 0; seed < 100; seed++) {
      const { chosen } = await smallestSet(ROWS, sizes, 1, simulated((_, keep) => curve(keep), 0.8, seed).evaluate);
      if (chosen && curve(chosen.keep) > 1) passed++;
    }
    expect(passed).toBeLessThan(10);
  });

  it('gives up on a hopeless method, and chooses nothing where no size serves', async () => {
    const { evaluate, asked } = simulated((method) => (method === 'guided' ? 9 : 2));
    const { chosen, closest } = await smallestSet(ROWS, sizes, 1, evaluate);
    expect([chosen, closest.keep]).toEqual([undefined, sizes.at(-1)]);
    expect(asked.filter(({ method, keep }) => method === 'guided' && keep > 0.3)).toEqual([]);
  });

  it('at a given size picks the method that loses least', async () => {
    const { chosen, random } = await bestSet(0.1, sizes, simulated(curves).evaluate);
    expect([chosen.method, chosen.losses[0].loss, random.keep]).toEqual(['guided', expect.closeTo(0.4), 0.5]);
  });
});
