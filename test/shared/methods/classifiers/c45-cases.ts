import { randomStream } from '../../../../shared/numeric/random.ts';
import { labelled } from '../../../support/points.ts';

/** Noisy problems on grids of several widths, so that ties, pruning and subtree raising all occur. */
export const c45Cases = Array.from({ length: 40 }, (_, seed) => {
  const { below, uniform } = randomStream({ seed }, 'data');
  const classCount = 2 + (seed % 3);
  const sample = (rows) => {
    const x = Array.from({ length: rows }, () => [3, 7, 30, 1000, 11].map((steps) => below(steps + 1) / steps));
    const y = x.map(([a, b, c, d]) =>
      uniform() < 0.2 ? below(classCount) : Math.floor(a + 2 * b * c + d) % classCount,
    );
    return { ...labelled(x, y), classCount };
  };
  return { train: sample(40 + 20 * seed), test: sample(100) };
});
