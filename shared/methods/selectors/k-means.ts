import { Centres } from '../../numeric/centres/centres.ts';
import { NO_CENTRE, Winners } from '../../numeric/centres/winners.ts';
import { squaredDistance } from '../../numeric/neighbours/distance.ts';
import { type LabelledPoints, rowsByClass, takeRows } from '../../numeric/points.ts';
import { integer } from '../parameters.ts';
import { drawRows, keep } from './budget.ts';
import { defineSelector } from './selector.ts';

interface Clustering {
  centres: Float64Array;
  /** The sum of squared distances from the rows to the centres that they were last assigned to. */
  scatter: number;
}

/** Each row's centre and squared distance to it. The distance is out of date where that centre is marked as changed. */
interface Assignment {
  centreOf: Int32Array;
  distances: Float64Array;
  /** For each centre, whether it gained or lost a row. */
  changed: Uint8Array;
}

/**
 * A mean is summed as offsets from the cluster's first row, which makes it exact for duplicates. A rounded one would
 * lose them to a twin centre in every iteration. A centre that has no rows stays where it is.
 */
function moveToMeans(centres: Centres, { centreOf, changed }: Assignment): void {
  const { rows, columns, x } = centres.data;
  const means = centres.points.x;
  const sizes = new Int32Array(changed.length);
  const origins = new Int32Array(changed.length);
  for (let row = 0; row < rows; row++) {
    const centre = centreOf[row];
    if (!changed[centre]) continue;
    if (sizes[centre]++ > 0) centres.addOffset(centre, row, origins[centre]);
    else {
      origins[centre] = row;
      means.fill(0, centre * columns, (centre + 1) * columns);
    }
  }
  for (let centre = 0; centre < sizes.length; centre++) {
    const size = sizes[centre];
    if (size === 0) continue;
    const mean = centre * columns;
    const origin = origins[centre] * columns;
    for (let column = 0; column < columns; column++)
      means[mean + column] = x[origin + column] + means[mean + column] / size;
    centres.moved(centre);
  }
  centres.settle();
}

function reassign(nearest: Winners, assignment: Assignment): void {
  const { centreOf, distances, changed } = assignment;
  const moved = changed.slice();
  changed.fill(0);
  for (let row = 0; row < centreOf.length; row++) {
    const last = centreOf[row];
    if (last === NO_CENTRE || moved[last]) nearest.recall(row);
    else nearest.assume(last, distances[row]);
    nearest.search(row);
    distances[row] = nearest.firstDistance;
    if (nearest.first === last) continue;
    centreOf[row] = nearest.first;
    changed[nearest.first] = 1;
    if (last !== NO_CENTRE) changed[last] = 1;
  }
}

function lloyd(members: LabelledPoints, start: LabelledPoints, maxIterations: number): Clustering {
  using centres = new Centres(members, start);
  const nearest = new Winners(centres, 1, 'all');
  const centreOf = new Int32Array(members.rows).fill(NO_CENTRE);
  const distances = new Float64Array(members.rows);
  const changed = new Uint8Array(start.rows);
  const assignment = { centreOf, distances, changed };
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    reassign(nearest, assignment);
    if (!changed.includes(1)) break;
    moveToMeans(centres, assignment);
  }
  const scatter = centreOf.reduce(
    (sum, centre, row) =>
      sum + (changed[centre] ? squaredDistance(members, row, centres.points, centre) : distances[row]),
    0,
  );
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
  const indices = rowsByClass(prototypes.y, classCount);
  let rowsDone = 0;
  rowsByClass(train.y, classCount).forEach((rows, label) => {
    if (rows.length === 0) return;
    const members = takeRows(train, rows);
    const { centres } = starts
      .map((start) => start.filter((row) => train.y[row] === label))
      .map((start) => lloyd(members, takeRows(train, start), maxIterations))
      .reduce((best, run) => (run.scatter < best.scatter ? run : best));
    indices[label].forEach((index, centre) => {
      prototypes.x.set(centres.subarray(centre * columns, (centre + 1) * columns), index * columns);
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
  returns: 'prototypes',
  budget: 'proportional',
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
  select(train, params, { budget, random, progress }) {
    const starts = Array.from({ length: params.restarts }, () => drawRows(train, budget, random));
    return clusterClasses(train, starts, params.maxIterations, progress);
  },
});
