import { expect, test } from 'vitest';
import { naiveBayes } from '../../../../shared/methods/classifiers/naive-bayes.ts';
import { labelled, points } from '../../../support/points.ts';

const predict = (train, queries) => [...naiveBayes.predict(train, points(queries), [{}])[0]];

test('the border lies where priors and sample variances put it', () => {
  // Both variances are 2, and the means 1 and 11.
  const border = 6 - (2 / 10) * Math.log(5 / 2);
  expect(predict(labelled([0, 2, 9, 11, 11, 11, 13], 'AABBBBB'), [border - 1e-6, border + 1e-6])).toEqual([0, 1]);
});

test('a class with no spread has a deviation of 0.001', () => {
  // Against a deviation of 1.41, its density is the higher up to 3.8 of its own deviations away.
  expect(predict(labelled([0, 0, -1, 1], 'AABB'), [0.0037, 0.0039])).toEqual([0, 1]);
});
