import { cutFolds } from '../../data/folds.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { allRows, argMax, type LabelledPoints, type Points } from '../../numeric/points.ts';
import { type Random, shuffle } from '../../numeric/random.ts';
import { outOfFoldScores } from '../classifiers/out-of-fold.ts';
import { randomForest } from '../classifiers/random-forest.ts';
import { svm } from '../classifiers/svm.ts';
import { probabilitiesOf } from './guided-student.ts';
import { atMost, classWeights, TEACHER, type Validation } from './guided-teacher.ts';

export const SYNTHETIC = { perRow: 12, most: 40_000, neighbours: 30 };
const SVM_ROWS = { tuning: 1000, training: 10_000 };
const SVM_GRID = [0.1, 1, 10].flatMap((gamma) => [1, 10, 100].map((C) => ({ C, gamma })));

/** Rows in turn, each moved by part of the difference between two of its neighbours, so along the data. */
function jittered(train: LabelledPoints, rows: number, random: Random): Points {
  const { columns } = train;
  const origins = shuffle(allRows(train.rows), random).subarray(0, rows);
  const x = new Float64Array(rows * columns);
  using index = new RowIndex(train, allRows(train.rows));
  index.nearestToEach(origins, SYNTHETIC.neighbours, (query, count) => {
    for (let row = query; row < rows; row += origins.length) {
      const [origin, from, to] = [origins[query], index.found[random.below(count)], index.found[random.below(count)]];
      const step = random.uniform();
      for (let column = 0; column < columns; column++) {
        const gap = train.x[to * columns + column] - train.x[from * columns + column];
        x[row * columns + column] = train.x[origin * columns + column] + step * gap;
      }
    }
  });
  return { rows, columns, x };
}

/** Synthetic rows, labelled by a forest and an SVM together (after Bucilua, Caruana and Niculescu-Mizil, 2006). */
export async function distil(train: LabelledPoints, random: Random): Promise<Validation> {
  const { classCount } = train;
  const points = jittered(train, Math.min(SYNTHETIC.perRow * train.rows, SYNTHETIC.most), random);
  const sample = atMost(SVM_ROWS.tuning, train, random);
  const { predictions } = await outOfFoldScores(
    svm,
    sample,
    cutFolds(sample.y, classCount, {}, 3, random),
    SVM_GRID,
    random,
  );
  const cell =
    SVM_GRID[argMax(predictions.map((labels) => labels.filter((label, row) => label === sample.y[row]).length))];
  const [bySvm] = await probabilitiesOf(svm, atMost(SVM_ROWS.training, train, random), points, [cell], random);
  const [byForest] = await probabilitiesOf(
    randomForest,
    atMost(TEACHER.rows, train, random),
    points,
    [{ trees: 100 }],
    random,
  );
  const weights = classWeights(train);
  const rewards = byForest.map((share, at) => (share + bySvm[at]) * weights[at % classCount]);
  const y = allRows(points.rows).map((row) => argMax(rewards.subarray(row * classCount, (row + 1) * classCount)));
  return { ...points, y, classCount, rewards };
}
