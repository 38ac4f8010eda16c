import { describe, expect, it } from 'vitest';
import { allRows, classSizes, takeRows } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { binColumns } from '../../../../shared/numeric/trees/bins.ts';
import { predictByBoosting } from '../../../../shared/numeric/trees/boosting.ts';
import { labelled, points } from '../../../support/points.ts';
import { forAll, problems } from './problems.ts';

const DEFAULTS = { trees: 100, rate: 0.1, leaves: 31, minLeafRows: 20 };
const sum = (values) => values.reduce((total, value) => total + value, 0);

function fit(train, test, cells) {
  const grid = cells.map((cell) => ({ ...DEFAULTS, ...cell }));
  const scores = grid.map(() => new Float64Array(test.rows * train.classCount));
  return { predictions: predictByBoosting(train, test, grid, scores), scores };
}

/** The textbook algorithm in doubles, on the same bins. Returns the test rows' probabilities. */
function plainBoosting(train, test, { trees, rate, leaves, minLeafRows }) {
  const { classCount } = train;
  const columns = binColumns(train, test);
  const everyRow = [...allRows(train.rows + test.rows)];
  const logits = everyRow.map(() => Array.from(classSizes(train.y, classCount), Math.log));
  const softmax = (own) => own.map((logit) => Math.exp(logit) / sum(own.map(Math.exp)));
  const weight = classCount === 2 ? 1 : classCount / (classCount - 1);
  for (let round = 0; round < trees; round++) {
    const p = logits.map(softmax);
    for (let label = 0; label < (classCount === 2 ? 1 : classCount); label++) {
      const sums = (rows) => {
        const own = rows.filter((row) => row < train.rows);
        const g = sum(own.map((row) => p[row][label] - Number(train.y[row] === label)));
        const h = weight * sum(own.map((row) => p[row][label] * (1 - p[row][label])));
        return { step: -g / h, score: own.length < minLeafRows ? -Infinity : (g * g) / h };
      };
      const leafOf = (rows) => {
        let best = { rows, gain: 1e-9 };
        for (const { bins, cuts } of columns) {
          for (let cut = 0; cut < cuts; cut++) {
            const sides = [rows.filter((row) => bins[row] <= cut), rows.filter((row) => bins[row] > cut)];
            const gain = sums(sides[0]).score + sums(sides[1]).score - sums(rows).score;
            if (gain > best.gain + 1e-9) best = { rows, gain, sides };
          }
        }
        return best;
      };
      const tree = [leafOf(everyRow)];
      while (tree.length < leaves && tree.sort((a, b) => b.gain - a.gain)[0].sides) {
        tree.push(...tree.shift().sides.map(leafOf));
      }
      for (const { rows } of tree) {
        const { step } = sums(rows);
        for (const row of rows) logits[row][label] += rate * step;
      }
    }
  }
  return logits.slice(train.rows).flatMap(softmax);
}

describe('boosting', () => {
  it.each([2, 3])('gives the probabilities of the textbook algorithm, for %i classes', (classes) => {
    const { below, uniform } = randomStream({ seed: classes }, 'data');
    const sample = (count) => {
      const x = Array.from({ length: count }, () => [
        below(12),
        below(2),
        below(4) ? 0 : below(9),
        1,
        below(7),
        below(5),
      ]);
      return labelled(
        x,
        x.map((row) => Math.floor(row[0] / 5 + row[1] + row[2] / 6 + row[5] / 5 + uniform()) % classes),
      );
    };
    const [train, test] = [sample(300), sample(40)];
    const cell = { trees: 4, rate: 0.3, leaves: 7, minLeafRows: 15 };
    const [scores] = fit(train, test, [cell]).scores;
    expect([...scores]).toEqual(plainBoosting(train, test, cell).map((value) => expect.closeTo(value, 5)));
  });

  it('gives a row the same scores whatever the other test rows and cells', () => {
    forAll(problems(200), 30, ({ train: drawn, test, seed }) => {
      const classCount = Math.min(drawn.classCount, drawn.rows);
      const train = {
        ...drawn,
        classCount,
        y: drawn.y.map((label, row) => (row < classCount ? row : label % classCount)),
      };
      const cell = { trees: 6, minLeafRows: 2 };
      const together = fit(train, test, [{ ...cell, trees: 9 }, { trees: 3 }, cell, { ...cell, trees: 2 }]).scores[2];
      const row = seed % test.rows;
      const [alone] = fit(train, takeRows(test, [row]), [cell]).scores;
      expect(alone).toEqual(together.slice(row * classCount, (row + 1) * classCount));
      expect(sum(alone)).toBeCloseTo(1, 12);
    });
  });

  it('finds the one telling column among more than fit a block of histograms', () => {
    const { uniform } = randomStream({ seed: 1 }, 'data');
    const x = Array.from({ length: 900 }, () => Array.from({ length: 40 }, uniform));
    for (const column of [0, 21, 39]) {
      const train = labelled(
        x,
        x.map((row) => Number(row[column] > 0.5)),
      );
      const test = points([0.4, 0.6].map((value) => x[0].with(column, value)));
      expect(fit(train, test, [{ trees: 5 }]).predictions).toEqual([Int32Array.of(0, 1)]);
    }
  });

  it('learns from a row a class, if leaves may be that small', () => {
    const train = labelled([[0], [1], [2]], [0, 1, 2]);
    expect(fit(train, train, [{ minLeafRows: 1 }, {}]).predictions).toEqual([train.y, Int32Array.of(0, 0, 0)]);
  });
});

describe('bins', () => {
  it('keep the order of values, and are at most 255 of about equal size', () => {
    const x = Array.from({ length: 5000 }, (_, row) => [Math.exp(row / 100)]);
    const [{ bins, cuts }] = binColumns(points(x), points([[-1], [1e99]]));
    expect(cuts).toBeGreaterThan(240);
    expect(cuts).toBeLessThan(255);
    expect([...bins.subarray(5000)]).toEqual([0, cuts]);
    expect([...bins.subarray(0, 5000)]).toEqual(x.map((_, row) => Math.floor(row / 20)));
  });
});
