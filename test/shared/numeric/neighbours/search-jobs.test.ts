import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pairScanRounds, suitsPairScan } from '../../../../shared/numeric/neighbours/pair-scan.ts';
import { RowIndex } from '../../../../shared/numeric/neighbours/row-index.ts';
import { runSearchJob } from '../../../../shared/numeric/neighbours/search-jobs.ts';
import { treeSearchJobs } from '../../../../shared/numeric/neighbours/shared-tree.ts';
import { allRows } from '../../../../shared/numeric/points.ts';
import { randomStream, shuffle } from '../../../../shared/numeric/random.ts';
import { awkwardPoints } from '../../../support/awkward-points.ts';

/** By the index, which is tested against a full scan. */
function expectedLists(points, depth) {
  const rows = new Int32Array(points.rows * depth);
  using index = new RowIndex(points, allRows(points.rows));
  index.nearestToEach(allRows(points.rows), depth, (row) => rows.set(index.found.subarray(0, depth), row * depth));
  return rows.join();
}

function expectExact(points, k, roundsFor) {
  const depth = Math.min(k, points.rows - 1);
  const lists = { depth, rows: new Int32Array(points.rows * depth) };
  const random = randomStream({ seed: k }, 'shuffle');
  for (const jobs of roundsFor(points, lists, 3)) for (const job of shuffle(jobs, random)) runSearchJob(job);
  expect(lists.rows.join()).toBe(expectedLists(points, depth));
}

function check(shape, numRuns, roundsFor) {
  const property = fc.property(awkwardPoints(shape), fc.constantFrom(1, 3, 40), (recipe, k) =>
    expectExact(recipe.make(), k, roundsFor),
  );
  fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
}

/** Rows that vary along `rank` slanted directions, and a little along all others. */
function slanted(rows, columns, rank, noise) {
  const random = randomStream({ seed: rank }, 'data');
  const directions = Float64Array.from({ length: rank * columns }, () => random.uniform() - 0.5);
  const x = new Float64Array(rows * columns).map(() => noise * random.uniform());
  for (let row = 0; row < rows; row++) {
    for (let direction = 0; direction < rank; direction++) {
      const along = random.below(30);
      for (let column = 0; column < columns; column++)
        x[row * columns + column] += along * directions[direction * columns + column];
    }
  }
  return { rows, columns, x };
}

it('finds the same lists by scanning each pair once, whatever the order of jobs', () => {
  check({ maxRows: 300, columns: [16, 33, 70] }, 40, pairScanRounds);
});

it.each([
  ['ties that the sketches hold whole', slanted(10_500, 33, 3, 0)],
  ['remainders that decide', slanted(1_200, 230, 2, 1)],
])('scans pairs exactly with %s', (_, points) => expectExact(points, 3, pairScanRounds));

it('gives no row to two jobs of a round', () => {
  const lists = { depth: 1, rows: new Int32Array(200) };
  for (const jobs of pairScanRounds(slanted(200, 16, 2, 1), lists, 3).slice(1)) {
    const blocks = jobs.flatMap(({ queries, members }) => [...new Set([queries.first, members.first])]);
    expect(new Set(blocks).size).toBe(blocks.length);
  }
});

it('scans pairs only where a tree rules out too little', () => {
  expect(suitsPairScan(slanted(10_000, 100, 0, 1), 3)).toBe(true);
  expect(suitsPairScan(slanted(10_000, 100, 1, 0), 3)).toBe(false);
});

it('finds the same lists in a shared tree', () => {
  check({ maxRows: 900, columns: [1, 3, 8, 33] }, 25, (...given) => [treeSearchJobs(...given)]);
});
