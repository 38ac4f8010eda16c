import { squaredDistance } from '../../numeric/neighbours/distance.ts';
import { openEndedStage, reportRow } from '../../numeric/neighbours/progress.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { groupByClass, rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { allRows, type Points } from '../../numeric/points.ts';
import { NearestPrototypes } from './nearest-prototypes.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

function nearestToMean(points: Points, group: Int32Array): number {
  const { columns, x } = points;
  const sums = new Float64Array(columns);
  for (const row of group) for (let column = 0; column < columns; column++) sums[column] += x[row * columns + column];
  const mean = { rows: 1, columns, x: sums.map((sum) => sum / group.length) };
  const distances = Float64Array.from(group, (row) => squaredDistance(points, row, mean, 0));
  return group[distances.reduce((best, distance, index) => (distance < distances[best] ? index : best), 0)];
}

export const fcnn = defineSelector({
  name: 'fcnn',
  version: 1,
  family: 'condenser',
  about: "Fast condensed nearest neighbour (FCNN1): grows from the class centres by each member's nearest mistake.",
  citation: {
    authors: 'Angiulli, F.',
    year: 2007,
    title: 'Fast nearest neighbor condensation for large data sets classification',
    venue: 'IEEE Transactions on Knowledge and Data Engineering 19(11), 1450-1464',
  },
  parameters: {},
  cost: searches(1),
  select(train, _, { progress }) {
    const nearest = new NearestPrototypes(train);
    const isMember = new Uint8Array(train.rows);
    const classes = groupByClass(allRows(train.rows), train);
    let batch = Int32Array.from(classes.values(), (group) => nearestToMean(train, group));
    for (let round = 0; batch.length > 0; round++) {
      using newcomers = new RowIndex(train, batch.sort());
      const roundProgress = openEndedStage(progress, round);
      for (const row of batch) isMember[row] = 1;
      const nearestMistakes = new Map<number, number>();
      for (let row = 0; row < train.rows; row++) {
        reportRow(roundProgress, row, train.rows);
        if (isMember[row]) continue;
        nearest.update(row, newcomers);
        if (nearest.isRight(row)) continue;
        const rival = nearestMistakes.get(nearest.rows[row]);
        if (rival === undefined || nearest.distances[row] < nearest.distances[rival]) {
          nearestMistakes.set(nearest.rows[row], row);
        }
      }
      batch = Int32Array.from(nearestMistakes.values());
    }
    return rowsOf(isMember);
  },
});
