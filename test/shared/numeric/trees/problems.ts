import fc from 'fast-check';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { labelled } from '../../../support/points.ts';

export const stream = (seed) => randomStream({ seed }, 'classifier');

/** Training and test points whose columns are constant, full of ties, sparse, skewed or continuous. */
export function problems(mostRows) {
  const shape = fc.record({
    seed: fc.nat(),
    rows: fc.oneof(fc.integer({ min: 2, max: 30 }), fc.noBias(fc.integer({ min: 2, max: mostRows }))),
    classes: fc.constantFrom(2, 2, 3, 5, 12),
    noise: fc.constantFrom(0, 0.1, 1),
    kinds: fc.array(fc.noBias(fc.nat(6)), { minLength: 1, maxLength: 9 }),
  });
  return shape.map(({ seed, rows, classes, noise, kinds }) => {
    const { below, uniform } = randomStream({ seed }, 'data');
    const draws = [
      () => 0.5,
      () => below(2),
      () => below(8) / 8,
      () => below(100) / 100,
      () => (below(5) ? 0 : uniform()),
      () => Math.exp(-30 * uniform()),
      uniform,
    ];
    const sample = (count) => {
      const x = Array.from({ length: count }, () => kinds.map((kind) => draws[kind]()));
      const y = x.map((row) => (uniform() < noise ? below(classes) : Math.floor((row[0] + row.at(-1)) * 3) % classes));
      return { ...labelled(x, y), classCount: classes };
    };
    return { seed, train: sample(rows), test: sample(1 + below(rows)) };
  });
}

export function forAll(arbitrary, numRuns, check) {
  fc.assert(fc.property(arbitrary, check), { seed: 1, numRuns, endOnFailure: true });
}
