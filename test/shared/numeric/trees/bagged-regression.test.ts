import { expect, it } from 'vitest';
import { fitBaggedTrees } from '../../../../shared/numeric/trees/bagged-regression.ts';
import { points } from '../../../support/points.ts';
import { forAll, problems, stream } from './problems.ts';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const mean = (numbers) => sum(numbers) / numbers.length;
const rowsOf = ({ x, rows, columns }) =>
  Array.from({ length: rows }, (_, row) => x.subarray(row * columns, (row + 1) * columns));

function squaredError(sample) {
  const centre = mean(sample.map(({ target }) => target));
  return sum(sample.map(({ target }) => (target - centre) ** 2));
}

function plainTree(sample, minLeafRows, splits) {
  let best = { drop: 1e-20 };
  sample[0].point.forEach((_, column) => {
    const sorted = sample.toSorted((a, b) => a.point[column] - b.point[column]);
    for (let cut = minLeafRows; cut <= sorted.length - minLeafRows; cut++) {
      const [low, high] = [sorted[cut - 1].point[column], sorted[cut].point[column]];
      const sides = [sorted.slice(0, cut), sorted.slice(cut)];
      const drop = squaredError(sample) - sum(sides.map(squaredError));
      if (low < high && drop > best.drop * (1 + 1e-9)) best = { drop, column, threshold: (low + high) / 2, sides };
    }
  });
  if (!best.sides) return () => mean(sample.map(({ target }) => target));
  splits.push(best);
  const [left, right] = best.sides.map((side) => plainTree(side, minLeafRows, splits));
  return (point) => (point[best.column] <= best.threshold ? left : right)(point);
}

it('predicts and weighs columns as trees grown by the definition do', () => {
  forAll(problems(50), 60, ({ train, test, seed }) => {
    const minLeafRows = 1 + (seed % 5);
    const noise = stream(seed + 1);
    const sample = rowsOf(train).map((point, row) => ({ point, target: train.y[row] + noise.uniform() }));
    const random = stream(seed);
    const trees = Array.from({ length: 3 }, () => {
      const splits = [];
      const bag = sample.map(() => sample[random.below(sample.length)]);
      return { predict: plainTree(bag, minLeafRows, splits), splits };
    });
    const share = (splits, column) =>
      sum(splits.map((split) => (split.column === column ? split.drop / splits.length : 0)));

    const targets = sample.map(({ target }) => target);
    const model = fitBaggedTrees(train, targets, { trees: 3, minLeafRows }, stream(seed));
    expect([...model.predict(test)]).toEqual(
      rowsOf(test).map((point) => expect.closeTo(mean(trees.map(({ predict }) => predict(point))), 9)),
    );
    expect([...model.importance]).toEqual(
      Array.from({ length: train.columns }, (_, column) =>
        expect.closeTo(mean(trees.map(({ splits }) => share(splits, column))), 9),
      ),
    );
  });
});

it('finds nothing important when all targets are equal', () => {
  const rows = points([1, 2, 3, 4, 5, 6, 7]);
  const model = fitBaggedTrees(rows, Array(7).fill(0.1), { trees: 5, minLeafRows: 1 }, stream(1));
  expect([...model.importance]).toEqual([0]);
});
