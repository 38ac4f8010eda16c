import { Centres } from '../../numeric/centres/centres.ts';
import { NO_CENTRE, Winners } from '../../numeric/centres/winners.ts';
import { squaredDistance } from '../../numeric/neighbours/distance.ts';
import { type LabelledPoints, rowsByClass, takeRows } from '../../numeric/points.ts';
import { integer } from '../parameters.ts';
import { drawRows, keep, keptCount } from './quotas.ts';
import { defineSelector } from './selector.ts';

interface Clustering {
  centres: Float64Array;
  /** The sum of squared distances from the rows to the centres that they were last assigned to. */
  scatter: number;
}

/**
 * A mean is summed as offsets from the cluster's first row, which makes it exact for duplicates. A rounded one would
 * lose them to a twin centre in every iteration. A centre that has no rows stays where it is.
 */
function moveToMeans(centres: Centres, centreOf: Int32Array): void {
  const { columns, x } = centres.data;
  const means = centres.points.x;
  rowsByClass(centreOf, centres.points.rows).forEach((cluster, centre) => {
    if (cluster.length === 0) return;
    for (let column = 0; column < columns; column++) {
      const origin = x[cluster[0] * columns + column];
      let offsets = 0;
      for (let place = 1; place < cluster.length; place++) offsets += x[cluster[place] * columns + column] - origin;
      means[centre * columns + column] = origin + offsets / cluster.length;
    }
  });
  centres.endPass();
}

function lloyd(members: LabelledPoints, start: LabelledPoints, maxIterations: number): Clustering {
  const { rows } = members;
  const centres = new Centres(members, start);
  const nearest = new Winners(centres, 1, 'all');
  const centreOf = new Int32Array(rows).fill(NO_CENTRE);
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    let changed = false;
    for (let row = 0; row < rows; row++) {
      nearest.recall(row);
      nearest.search(row);
      changed ||= centreOf[row] !== nearest.first;
      centreOf[row] = nearest.first;
    }
    if (!changed) break;
    moveToMeans(centres, centreOf);
  }
  const scatter = centreOf.reduce((sum, centre, row) => sum + squaredDistance(members, row, centres.points, centre), 0);
  return { centres: centres.points.x.slice(), scatter };
}

/** Clusters each class from each list of start rows, and keeps its tightest run. The lists have the same class quotas. */
export function clusterClasses(
  train: LabelledPoints,
  starts: Int32Array[],
  maxIterations: number,
  progress?: (fraction: number) => void,
): LabelledPoints {
  const { columns, classCount } = train;
  const prototypes = takeRows(train, starts[0]);
  const places = rowsByClass(prototypes.y, classCount);
  let rowsDone = 0;
  rowsByClass(train.y, classCount).forEach((rows, label) => {
    if (rows.length === 0) return;
    const members = takeRows(train, rows);
    const { centres } = starts
      .map((start) => start.filter((row) => train.y[row] === label))
      .map((start) => lloyd(members, takeRows(train, start), maxIterations))
      .reduce((best, run) => (run.scatter < best.scatter ? run : best));
    places[label].forEach((place, centre) => {
      prototypes.x.set(centres.subarray(centre * columns, (centre + 1) * columns), place * columns);
    });
    rowsDone += rows.length;
    progress?.(rowsDone / train.rows);
  });
  return prototypes;
}

export const kMeans = defineSelector({
  name: 'k-means',
  version: 1,
  family: 'prototypes',
  about: 'Replaces each class by the centres of its clusters.',
  citation: {
    authors: 'Lloyd, S. P.',
    year: 1982,
    title: 'Least squares quantization in PCM',
    venue: 'IEEE Transactions on Information Theory 28(2), 129-137',
  },
  parameters: {
    keep,
    maxIterations: integer({ about: 'The most iterations in one run.', default: 100, min: 1 }),
    restarts: integer({ about: 'The number of runs, of which each class keeps its tightest.', default: 1, min: 1 }),
  },
  cost: ({ rows, columns, classes }, params) =>
    1e-9 * params.restarts * rows * (1500 + columns * (60 + (0.3 * params.keep * rows) / classes)),
  select(train, params, { random, progress }) {
    const count = keptCount(train, params.keep);
    const starts = Array.from({ length: params.restarts }, () => drawRows(train, count, random));
    return clusterClasses(train, starts, params.maxIterations, progress);
  },
});
