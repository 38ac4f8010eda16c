import { randomStream } from '../../../../shared/numeric/random.ts';
import { labelled } from '../../../support/points.ts';

export function gridOf(costs, gammas) {
  return gammas.flatMap((gamma) => costs.map((C) => ({ C, gamma })));
}

/** Classes are rings about a corner of the unit cube's first face, and one label in ten is random. */
export function noisyRings({ rows, columns, classes, seed = 1 }) {
  const random = randomStream({ seed }, 'data');
  const x = Array.from({ length: rows }, () => Array.from({ length: columns }, () => random.uniform()));
  const y = x.map(([a, b]) =>
    random.below(10) === 0 ? random.below(classes) : Math.floor(Math.hypot(a, b) * classes) % classes,
  );
  return labelled(x, y);
}
