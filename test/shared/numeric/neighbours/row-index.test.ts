import fc from 'fast-check';
import { expect, it } from 'vitest';
import { squaredDistance } from '../../../../shared/numeric/neighbours/distance.ts';
import { RowIndex } from '../../../../shared/numeric/neighbours/row-index.ts';
import { allRows } from '../../../../shared/numeric/points.ts';
import { randomStream, shuffle } from '../../../../shared/numeric/random.ts';
import { awkwardPoints } from '../../../support/awkward-points.ts';
import { points } from '../../../support/points.ts';

const anyShape = awkwardPoints({ maxRows: 900, columns: [1, 2, 3, 8, 13, 33] });
const check = (arbitrary, numRuns, test) =>
  fc.assert(fc.property(arbitrary, test), { seed: 1, numRuns, endOnFailure: true });

/** Members and their distances, nearest first; the sort is stable, so the earlier member wins a tie. */
function ranked(train, members, queries, row) {
  const measured = members.map((member) => [member, squaredDistance(queries, row, train, member)]);
  return measured.sort((a, b) => a[1] - b[1] || 0);
}

const results = (index, count) => Array.from({ length: count }, (_, at) => [index.found[at], index.distances[at]]);

function expectExactSearches(index, train, members, random) {
  const row = random.below(train.rows);
  const others = ranked(train, members, train, row).filter(([member]) => member !== row);
  const k = [1, 4, 40][random.below(3)];
  // Some row lies exactly on this radius.
  const radius = others[random.below(Math.min(others.length, 60) + 1)]?.[1] ?? Infinity;
  const inside = others.filter(([, distance]) => distance < radius).map(([member]) => member);

  expect(results(index, index.nearest(row, k))).toEqual(others.slice(0, k));
  expect(results(index, index.nearest(row, k, row, radius))).toEqual(others.filter(([, d]) => d <= radius).slice(0, k));
  const count = index.within(row, radius);
  expect(index.found.slice(0, count).sort().join()).toBe(Int32Array.from(inside).sort().join());
}

it('finds what a full scan finds, while members come and go', () => {
  check(anyShape, 80, (recipe) => {
    const train = recipe.make();
    const random = randomStream(recipe, 'shuffle');
    const waiting = shuffle([...allRows(train.rows)], random);
    const members = waiting.splice(0, random.below(train.rows + 1));
    using index = new RowIndex(train, members);
    for (let step = 0; members.length + waiting.length > 0; step++) {
      if (step % 60 === 0) expectExactSearches(index, train, members, random);
      if (waiting.length > 0 && (members.length === 0 || random.below(4) > 0)) {
        members.push(waiting.pop());
        index.add(members.at(-1));
      } else index.remove(members.splice(random.below(members.length), 1)[0]);
    }
    expect(index.nearest(0, 3)).toBe(0);
  });
});

it('is exact with 2,400 columns', () => {
  check(awkwardPoints({ maxRows: 200, columns: [2400] }), 6, (recipe) => {
    const train = recipe.make();
    const members = [...allRows(train.rows)];
    using index = new RowIndex(train, members);
    const random = randomStream(recipe, 'shuffle');
    for (let query = 0; query < 10; query++) expectExactSearches(index, train, members, random);
  });
});

it('is exact for queries from outside, however far out of range', () => {
  check(fc.tuple(anyShape, fc.constantFrom(1, 1.4, -1, 3, 1e5, 1e150, 1e300)), 80, ([recipe, factor]) => {
    const [train, near] = [recipe.make(), recipe.make(10)];
    const test = { ...near, x: near.x.map((value) => value * factor) };
    const members = [...allRows(train.rows)];
    using index = new RowIndex(train, members);
    for (let row = 0; row < test.rows; row++) {
      expect(results(index, index.nearestTo(test, row, 5))).toEqual(ranked(train, members, test, row).slice(0, 5));
    }
  });
});

it('finds the same for queries in batches, from inside and outside, after removals', () => {
  check(fc.tuple(anyShape, fc.constantFrom(1, 3, 40), fc.constantFrom(1, 1.4, 1e5)), 80, ([recipe, k, factor]) => {
    const [train, near] = [recipe.make(), recipe.make(30)];
    const test = { ...near, x: near.x.map((value) => value * factor) };
    const members = [...allRows(train.rows)];
    using index = new RowIndex(train, members);
    for (const row of members.splice(0, recipe.seed % Math.min(train.rows, 70))) index.remove(row);
    const rows = allRows(train.rows).slice(-30);
    const found = [];
    index.nearestToEach(rows, k, (_, count) => found.push(results(index, count)));
    index.nearestToPoints(test, k, (query, count) => (found[rows.length + query] = results(index, count)));

    const inside = Array.from(rows, (row) => ranked(train, members, train, row).filter(([member]) => member !== row));
    const outside = Array.from(allRows(test.rows), (row) => ranked(train, members, test, row));
    expect(found).toEqual([...inside, ...outside].map((list) => list.slice(0, k)));
  });
});

it('is exact where every coordinate rounds the wrong way', () => {
  // The two outer rows fix the centre at 0 and a code unit at 1. Rounding then moves the nearest row away from the
  // query by almost a unit in each column, the most that it can.
  const filled = (value) => Array(16).fill(value);
  const rows = [3750, -0.52, 0.49, 1.49, -0.51, 0.51].flatMap((value) => [filled(value), filled(-value)]);
  const train = points(rows);
  const members = [...allRows(train.rows)];
  using index = new RowIndex(train, members);
  for (const row of members) {
    for (const [, radius] of ranked(train, members, train, row)) {
      const others = ranked(train, members, train, row).filter(([member]) => member !== row);
      expect(index.nearest(row, train.rows, row, radius)).toBe(others.filter(([, d]) => d <= radius).length);
      expect(index.within(row, radius)).toBe(others.filter(([, d]) => d < radius).length);
    }
  }
});

it('measures all distances from a row to the last bit', () => {
  check(anyShape, 30, (recipe) => {
    const train = recipe.make();
    const row = recipe.seed % train.rows;
    const expected = Array.from(allRows(train.rows), (other) => squaredDistance(train, row, train, other));
    using index = new RowIndex(train, []);
    expect([...index.measure(row, allRows(train.rows))]).toEqual(expected);
  });
});
