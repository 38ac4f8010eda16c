import { LazyGreedy } from '../../numeric/lazy-greedy.ts';
import { allPairsSeconds } from '../../numeric/neighbours/cost.ts';
import { distancesToMean } from '../../numeric/neighbours/distance.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { allRows, argMax, type Points } from '../../numeric/points.ts';
import { keep } from './budget.ts';
import { rankWithinClasses } from './ranking.ts';
import { defineSelector } from './selector.ts';

/** The most row numbers that the lists of one class may hold. */
const LISTED_ROWS = 1 << 24;

function* byCoverage(points: Points): Generator<number[]> {
  // The row nearest to the mean has the least sum of squared distances.
  const first = argMax(distancesToMean(points).map((distance) => -distance));
  const greedy = new LazyGreedy(points.rows, first);
  const everyRow = allRows(points.rows);
  const nearestKept = new Float64Array(points.rows).fill(Infinity);
  /** For a candidate, the rows that it was last found nearer to than any kept row. They only become fewer. */
  const clients = new Array<Int32Array | undefined>(points.rows);
  const nearer = new Int32Array(points.rows);

  const gainOf = (index: RowIndex, candidate: number): number => {
    const rows = clients[candidate] ?? everyRow;
    const distances = index.measure(candidate, rows);
    let [gain, count] = [0, 0];
    for (let at = 0; at < rows.length; at++) {
      const saved = nearestKept[rows[at]] - distances[at];
      const isNearer = Number(saved > 0);
      // Without a branch, which would be a toss-up.
      nearer[count] = rows[at];
      count += isNearer;
      gain += isNearer * saved;
    }
    if (2 * count <= rows.length && count * points.rows <= LISTED_ROWS) clients[candidate] = nearer.slice(0, count);
    return gain;
  };
  const take = (isFirst: boolean): number => {
    using index = new RowIndex(points, []);
    const kept = isFirst ? first : greedy.take((candidate) => gainOf(index, candidate));
    const rows = clients[kept] ?? everyRow;
    const distances = index.measure(kept, rows);
    for (let at = 0; at < rows.length; at++) nearestKept[rows[at]] = Math.min(nearestKept[rows[at]], distances[at]);
    return kept;
  };
  for (let taken = 0; taken < points.rows; taken++) yield [take(taken === 0)];
}

export const facilityLocation = defineSelector({
  name: 'facility-location',
  version: 1,
  family: 'sampler',
  about: 'In each class, keeps adding the row that most lowers the sum of squared distances to the nearest kept row.',
  citation: {
    authors: 'Wei, K. and Iyer, R. and Bilmes, J.',
    year: 2015,
    title: 'Submodularity in data subset selection and active learning',
    venue: 'Proceedings of the 32nd International Conference on Machine Learning, 1954-1963',
  },
  returns: 'ranking',
  budget: 'proportional',
  parameters: { keep },
  cost: ({ rows, columns, classes }) => (4 * allPairsSeconds(rows, columns)) / classes,
  select: (train) => rankWithinClasses(train, byCoverage),
});
