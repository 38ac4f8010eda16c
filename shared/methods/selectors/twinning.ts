import { distancesToMean } from '../../numeric/neighbours/distance.ts';
import { NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { allRows, argMax, type Points, rowsByClass, takeRows } from '../../numeric/points.ts';
import { keep } from './budget.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

/** Each kept row stands for a group of its neighbours. Where `count` does not divide the rows, sizes differ by one. */
function twin(points: Points, count: number): number[] {
  using index = new RowIndex(points, allRows(points.rows));
  const kept: number[] = [];
  for (let row = argMax(distancesToMean(points)); kept.length < count; row = index.found[0]) {
    kept.push(row);
    index.remove(row);
    const left = points.rows - Math.floor((kept.length * points.rows) / count);
    const group = index.size > left ? index.found.slice(0, index.nearest(row, index.size - left)) : [];
    for (const member of group) index.remove(member);
    index.nearest(group.at(-1) ?? row, 1, NO_ROW);
  }
  return kept;
}

export const twinning = defineSelector({
  name: 'twinning',
  version: 1,
  family: 'sampler',
  about: 'In each class, keeps one row of each small neighbourhood, so that the sample is spread as the data is.',
  citation: {
    authors: 'Vakayil, A. and Joseph, V. R.',
    year: 2022,
    title: 'Data twinning',
    venue: 'Statistical Analysis and Data Mining 15(5), 598-610',
  },
  budget: 'proportional',
  parameters: { keep },
  cost: searches(0.5),
  select(train, _, { budget }) {
    const kept = rowsByClass(train.y, train.classCount).flatMap((rows, label) =>
      budget.quotas[label] > 0 ? twin(takeRows(train, rows), budget.quotas[label]).map((member) => rows[member]) : [],
    );
    return Int32Array.from(kept).sort();
  },
});
