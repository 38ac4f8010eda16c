import { LazyGreedy } from '../../numeric/lazy-greedy.ts';
import { distancesToMean } from '../../numeric/neighbours/distance.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { argMax, type Points } from '../../numeric/points.ts';
import { keep } from './budget.ts';
import { searches } from './neighbour-based.ts';
import { rankWithinClasses } from './ranking.ts';
import { defineSelector } from './selector.ts';

function* farthestFirst(points: Points): Generator<number[]> {
  const kept = [argMax(distancesToMean(points))];
  const greedy = new LazyGreedy(points.rows, kept[0]);
  // A ranking may be dropped at any yield, so no index lives across one.
  const nextBatch = (): number[] => {
    using index = new RowIndex(points, kept);
    const distanceToKept = (row: number): number => (index.nearest(row, 1) > 0 ? index.distances[0] : Infinity);
    return Array.from({ length: Math.min(greedy.left, Math.ceil(kept.length / 4)) }, () => {
      const row = greedy.take(distanceToKept);
      index.add(row);
      kept.push(row);
      return row;
    });
  };
  yield [kept[0]];
  while (greedy.left > 0) yield nextBatch();
}

export const kCenter = defineSelector({
  name: 'k-center',
  version: 1,
  family: 'sampler',
  about: 'In each class, keeps adding the row that is farthest from the kept ones (Kennard-Stone).',
  citation: {
    authors: 'Kennard, R. W. and Stone, L. A.',
    year: 1969,
    title: 'Computer aided design of experiments',
    venue: 'Technometrics 11(1), 137-148',
  },
  returns: 'ranking',
  budget: 'proportional',
  parameters: { keep },
  cost: searches(2),
  select: (train) => rankWithinClasses(train, farthestFirst),
});
