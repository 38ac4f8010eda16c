import fc from 'fast-check';
import { expect, test } from 'vitest';
import { glm } from '../../../../shared/methods/classifiers/glm.ts';
import { minimise } from '../../../../shared/numeric/logistic/lbfgs.ts';
import { LogisticLoss } from '../../../../shared/numeric/logistic/loss.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { labelled, points } from '../../../support/points.ts';

const predict = (train, queries, C = 1) =>
  String.fromCharCode(...glm.predict(train, points(queries), [{ C }])[0].map((label) => 65 + label));

// From scikit-learn 1.8: StandardScaler, then LogisticRegression(C, tol=1e-12).
test.each([
  ['AAAABAB', 0.1, 25.714, 'AB'],
  ['AAAABAB', 1, 9.317, 'AB'],
  ['AAAABAB', 100, 7.577, 'AB'],
  ['AAABBCC', 0.1, 7.649, 'AC'],
  ['AAABBCC', 1, 4.647, 'AB'],
  ['AAABBCC', 1, 5.936, 'BC'],
  ['AAABBCC', 100, 2.528, 'AB'],
  ['AAABBCC', 100, 6.94, 'BC'],
])('classes %s with C = %d have a border at %d', (classes, C, border, sides) => {
  expect(predict(labelled([0, 1, 2, 3, 5, 9, 10], classes), [border - 0.01, border + 0.01], C)).toBe(sides);
});

test.each([1e-300, 1e-9, 1e9, 1e300])('separable rows are fitted with C = %d', (C) => {
  const rows = [0, 1, 2, 10, 11, 20, 21].map((value) => [value, 2 * value]);
  expect(predict(labelled(rows, 'BBBAACC'), rows, C)).toBe(C > 1 ? 'BBBAACC' : 'BBBBBBB');
});

test('a column that varies by rounding alone is ignored', () => {
  const train = labelled(
    [
      [0, 0.3],
      [1, 0.1 + 0.2],
    ],
    'AB',
  );
  expect(
    predict(train, [
      [0, 1],
      [1, 0],
    ]),
  ).toBe('AB');
});

function plainGradient(rows, labels, weights, ridge) {
  const gradient = weights.map((own) => own.map((weight, column) => (column > 0 ? ridge * weight : 0)));
  rows.forEach((row, place) => {
    const powers = weights.map((own) => Math.exp(own.reduce((sum, weight, column) => sum + weight * row[column], 0)));
    const total = powers.reduce((sum, power) => sum + power, weights.length === 1 ? 1 : 0);
    gradient.forEach((slopes, label) => {
      for (const column of row.keys())
        slopes[column] += (powers[label] / total - (label === labels[place])) * row[column];
    });
  });
  return gradient.flat();
}

test('the weights are the optimum, in tall, wide and many-class problems', () => {
  const sizes = [fc.constantFrom(0, 7, 150), fc.constantFrom(0, 1, 6, 70), fc.constantFrom(2, 3, 4, 48)];
  fc.assert(
    fc.property(fc.nat(), ...sizes, fc.constantFrom(1e-4, 0.01, 1, 100), (seed, extraRows, columns, classes, ridge) => {
      const random = randomStream({ seed }, 'data');
      const labels = Array.from({ length: classes + extraRows }, (_, row) =>
        row < classes ? row : random.below(classes),
      );
      const rows = labels.map(() => [1, ...Array.from({ length: columns }, () => random.below(3) - 1)]);
      using loss = new LogisticLoss(labelled(rows, labels), ridge);
      const found = minimise(loss, loss.start(), 1e-5);
      const weights = Array.from({ length: loss.outputs }, (_, output) =>
        rows[0].map((_, column) => found[output * loss.width + column]),
      );
      expect(Math.max(...plainGradient(rows, labels, weights, ridge).map(Math.abs))).toBeLessThan(2e-5);
    }),
    { seed: 1, numRuns: 50 },
  );
});
