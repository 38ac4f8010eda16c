import { distancesToMean } from '../../numeric/neighbours/distance.ts';
import { maskOf, rowsOf } from '../../numeric/neighbours/row-sets.ts';
import {
  allRows,
  argMax,
  classSizes,
  type LabelledPoints,
  type Points,
  rowsByClass,
  takeRows,
} from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import { drawRows } from './budget.ts';
import { drawByWeight, mostPromising, relevanceScales } from './guided-batches.ts';
import { Student } from './guided-student.ts';
import { atMost, consultTeacher, type Validation } from './guided-teacher.ts';
import { equalQuotas } from './quotas.ts';
import type { Guide } from './selector.ts';

/** A batch, as a share of the rows kept so far. */
const GROWTH = 0.2;
const CANDIDATES_PER_ROW = 6;
/** The chance of a row that the student has right, against one that it has wrong. */
const LEAST_REGRET = 0.05;
/** Neighbour searches take quadratic time, and pay only while rows are few. */
const SEARCHED_UP_TO = 500;
const VALIDATION = { least: 2000, perKeptRow: 10 };

interface Sample extends Validation {
  /** For each of its rows, the training row. */
  source: Int32Array;
}

/** For each class, a learnable row near its mean. */
function typicalRows(train: LabelledPoints, learnability: Float64Array): number[] {
  const classes = rowsByClass(train.y, train.classCount).filter((rows) => rows.length > 0);
  return classes.map((rows) => {
    const distances = distancesToMean(takeRows(train, rows));
    return rows[argMax(distances.map((distance, at) => -distance * (learnability[rows[at]] < 1 ? 4 : 1)))];
  });
}

/**
 * The kept rows and a sample that grows with them, so that a round costs little while they are few. Rare classes come
 * whole, and the rewards of the others are scaled up to match.
 */
function drawSample(all: Validation, kept: readonly number[], random: Random): Sample {
  const { y, classCount } = all;
  const size = Math.max(VALIDATION.least, VALIDATION.perKeptRow * kept.length);
  if (size >= all.rows) return { ...all, source: allRows(all.rows) };
  const sizes = classSizes(y, classCount);
  const drawn = drawRows(all, { quotas: equalQuotas(sizes, size) }, random);
  const source = rowsOf(maskOf([...kept, ...drawn], all.rows));
  const points = takeRows(all, source);
  const sampled = classSizes(points.y, classCount);
  const rewards = new Float64Array(source.length * classCount);
  for (const [at, row] of source.entries()) {
    const scale = sizes[y[row]] / sampled[y[row]];
    for (let label = 0; label < classCount; label++)
      rewards[at * classCount + label] = scale * all.rewards[row * classCount + label];
  }
  return { ...points, rewards, source };
}

function stretched({ rows, columns, x }: Points, scales: Float64Array): Points {
  return { rows, columns, x: x.map((value, at) => value * scales[at % columns]) };
}

interface Round {
  sample: Sample;
  /** The sample in each metric that is to be searched, if any. */
  spaces: Points[];
  isKept: Uint8Array;
  learnability: Float64Array;
  earned: Float64Array;
}

/** Batches of training rows, drawn by how learnable each row is and how much the student loses on it. */
function propose({ sample, spaces, isKept, learnability, earned }: Round, random: Random): number[][] {
  const { source, y, classCount, rewards } = sample;
  const kept = rowsOf(new Uint8Array(source.length).map((_, row) => isKept[source[row]]));
  const left = allRows(source.length).filter((row) => !isKept[source[row]]);
  const size = Math.min(left.length, Math.ceil(GROWTH * kept.length));
  const leastRegret = spaces.length > 0 ? LEAST_REGRET : 0;
  const weights = new Float64Array(left.length).map((_, at) => {
    const row = left[at];
    const reward = rewards[row * classCount + y[row]];
    return learnability[source[row]] * (Math.max(0, reward - earned[row]) + leastRegret * reward);
  });
  const batches = spaces.map((space) => {
    const candidates = drawByWeight(left, weights, CANDIDATES_PER_ROW * size + 10, random);
    return mostPromising(sample, space, { kept, candidates, earned }, size);
  });
  if (batches.length === 0) batches.push(drawByWeight(left, weights, size, random));
  return batches.map((rows) => Array.from(rows, (row) => source[row]));
}

/** Yields batches of rows until none is left. Each time the set doubles, the student is tuned on a new sample. */
export async function* growGuided(train: LabelledPoints, guide: Guide, random: Random): AsyncGenerator<number[]> {
  const { rewards, learnability } = await consultTeacher(train, guide, random);
  const scales = relevanceScales(atMost(VALIDATION.least, train, random));
  const student = new Student(guide, random);
  let kept = typicalRows(train, learnability);
  const isKept = maskOf(kept, train.rows);
  yield kept;

  while (kept.length < train.rows) {
    const sample = drawSample({ ...train, rewards }, kept, random);
    const spaces = kept.length < SEARCHED_UP_TO ? [stretched(sample, scales), sample] : [];
    const end = Math.min(train.rows, 2 * kept.length);
    let trial = await student.bestOf([takeRows(train, kept)], sample);
    while (kept.length < end) {
      const batches = propose({ sample, spaces, isKept, learnability, earned: trial.earned }, random);
      const judge = () =>
        student.bestOf(
          batches.map((rows) => takeRows(train, kept.concat(rows))),
          sample,
          trial.grid,
        );
      // A lone batch needs no contest, so its fit waits until more rows are asked for.
      const contest = batches.length > 1 ? await judge() : undefined;
      const batch = batches[contest?.set ?? 0];
      yield batch;
      if (kept.length + batch.length < end) trial = contest ?? (await judge());
      kept = kept.concat(batch);
      for (const row of batch) isKept[row] = 1;
    }
  }
}
