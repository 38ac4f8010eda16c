import { allRows, argMax, type LabelledPoints, rowsByClass, takeRows } from '../../numeric/points.ts';
import { type Random, shuffle } from '../../numeric/random.ts';
import { runClassifier, runClassifierWithScores } from '../classifiers/classifier.ts';
import { outOfFoldScores } from '../classifiers/out-of-fold.ts';
import { randomForest } from '../classifiers/random-forest.ts';
import { keep } from './budget.ts';
import { rankInOrder } from './ranking.ts';
import { defineSelector, type Guide } from './selector.ts';

const GROWTH = 0.2;

/** How far a row's own class leads the best of the others. */
function margins({ y, classCount }: LabelledPoints, scores: Float64Array): Float64Array {
  return Float64Array.from(y, (own, row) => {
    const classes = scores.subarray(row * classCount, (row + 1) * classCount);
    return classes[own] - Math.max(...classes.filter((_, label) => label !== own));
  });
}

/** The margins of the student's best cell. Without class scores they are 1 or -1. */
async function studentMargins(train: LabelledPoints, kept: number[], { classifier, grid }: Guide, random: Random) {
  const problem = { train: takeRows(train, kept), unselected: train, test: train };
  const cells = classifier.scores
    ? (await runClassifierWithScores(classifier, problem, grid, random)).scores.map((cell) => margins(train, cell))
    : (await runClassifier(classifier, problem, grid, random)).map((labels) =>
        Float64Array.from(labels, (label, row) => (label === train.y[row] ? 1 : -1)),
      );
  const right = cells.map((cell) => cell.filter((margin) => margin > 0).length);
  return { margins: cells[argMax(right)], right: right[argMax(right)] };
}

async function* grow(train: LabelledPoints, guide: Guide, random: Random): AsyncGenerator<number[]> {
  const { scores } = await outOfFoldScores(randomForest, train, guide.folds(3, random), [{ trees: 50 }], random);
  const teacher = margins(train, scores[0]);
  const learnableFirst = (a: number, b: number): number => Number(teacher[a] < 0) - Number(teacher[b] < 0);
  const kept = rowsByClass(train.y, train.classCount).flatMap((rows) =>
    [...shuffle(rows, random)].sort(learnableFirst).slice(0, 2),
  );
  yield [...kept];
  let student = await studentMargins(train, kept, guide, random);
  while (kept.length < train.rows) {
    const size = Math.ceil(GROWTH * kept.length);
    const isKept = new Set(kept);
    const left = [...shuffle(allRows(train.rows), random)].filter((row) => !isKept.has(row));
    left.sort((a, b) => learnableFirst(a, b) || student.margins[a] - student.margins[b]);
    const batches = [3, 10].map((width) => shuffle(left.slice(0, width * size), random).slice(0, size));
    const trials = [];
    for (const batch of batches) trials.push(await studentMargins(train, [...kept, ...batch], guide, random));
    const best = argMax(trials.map(({ right }) => right));
    student = trials[best];
    for (const row of batches[best]) kept.push(row);
    yield batches[best];
  }
}

export const guided = defineSelector({
  name: 'guided',
  version: 1,
  family: 'sampler',
  returns: 'ranking',
  budget: 'free',
  guide: { needsScores: false },
  about: 'Grows a set by the rows that a classifier has yet to learn, and that a teacher shows to be learnable.',
  parameters: { keep },
  cost: (shape) => 2 * randomForest.cost(shape, [{ trees: 50 }]),
  calls: () => ({ times: 40, share: 0.2 }),
  select: (train, _, { guide, random }) => rankInOrder(train, grow(train, guide as Guide, random)),
});
