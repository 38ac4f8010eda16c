import fc from 'fast-check';
import { randomStream } from '../../shared/numeric/random.ts';
import { labelled } from './points.ts';

/** Ways to draw a value, each hard for a neighbour search in its own way. */
const VALUES = {
  binary: (random) => random.below(2),
  grid: (random) => random.below(6),
  // Distances that tie on paper differ in the last bit.
  tenths: (random) => random.below(11) / 10,
  smooth: (random) => random.uniform(),
  nearTies: (random) => random.below(3) + random.below(3) * 1e-9,
  offset: (random) => 1e12 + random.below(40) / 8,
  outliers: (random) => (random.below(50) === 0 ? 1e9 : random.below(20) / 7),
  unscaled: (random, column) => random.below(30) * [1e6, 1, 1e-6][column % 3],
  underflowing: (random) => random.below(5) * 1e-162,
  overflowing: (random) => (random.below(5) - 2) * 5e153,
};

/** Sets of at least two classes, full of ties and duplicates. Classes follow the values, but for some noise. */
export function awkwardPoints({ maxRows, columns = [1, 2, 3, 5, 12] }) {
  return fc
    .record({
      seed: fc.nat(),
      rows: fc.oneof(fc.integer({ min: 2, max: 9 }), {
        weight: 4,
        arbitrary: fc.nat(9).map((n) => maxRows - Math.floor((n * maxRows) / 11)),
      }),
      columns: fc.constantFrom(...columns),
      classes: fc.constantFrom(2, 2, 3, 5),
      noise: fc.constantFrom(0, 0.1, 0.6),
      values: fc.constantFrom(...Object.keys(VALUES)),
    })
    .map((recipe) => ({ ...recipe, make: (rows = recipe.rows) => make({ ...recipe, rows }) }));
}

function make({ seed, rows, columns, classes, noise, values }) {
  const random = randomStream({ seed, fold: rows }, 'data');
  const x = Array.from({ length: rows }, () => Array.from({ length: columns }, (_, at) => VALUES[values](random, at)));
  const firsts = x.map((row) => row[0]).sort((a, b) => a - b);
  const y = x.map((row) =>
    random.uniform() < noise ? random.below(classes) : Math.floor((firsts.indexOf(row[0]) * classes) / rows),
  );
  if (y.every((label) => label === y[0])) y[0] = (y[0] + 1) % classes;
  // Class 1 never occurs, as happens to a rare class in a fold.
  return labelled(
    x,
    y.map((label) => (label > 0 ? label + 1 : 0)),
  );
}
