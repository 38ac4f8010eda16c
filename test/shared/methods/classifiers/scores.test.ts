import { describe, expect, test } from 'vitest';
import { overlappingClasses } from '../../../../shared/methods/checks/cases.ts';
import { runClassifier, runClassifierWithScores } from '../../../../shared/methods/classifiers/classifier.ts';
import { classifiers, findClassifier } from '../../../../shared/methods/classifiers/registry.ts';
import { defaultsOf } from '../../../../shared/methods/parameters.ts';
import { argMax } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { labelled, points } from '../../../support/points.ts';
import problems from './fixtures/scores.json' with { type: 'json' };

function run(runner, classifier, train, queries, cells) {
  const grid = cells.map((cell) => ({ ...defaultsOf(classifier.parameters), ...cell }));
  return runner(classifier, { train, unselected: train, test: queries }, grid, randomStream({ seed: 1 }, 'classifier'));
}

const SVM = { C: 3, gamma: 0.5, coef0: 0.2 };

describe.each(problems)('with $classes classes', ({ classes, x, y, queries, scores: theirs }) => {
  const train = { ...points(x), y: Int32Array.from(y), classCount: classes };

  test.each([
    ['knn', 'knn', { k: 5 }, 1e-5],
    ['ml-knn', 'knn', { k: 5 }, 1e-5],
    ['naive-bayes', 'naive-bayes', {}, 1e-5],
    ['glm', 'glm', {}, 2e-4],
    ['svm', 'rbf', SVM, 3e-3],
    ['libsvm', 'rbf', SVM, 3e-3],
    ['libsvm', 'linear', { ...SVM, kernel: 'linear' }, 3e-3],
    ['libsvm', 'poly', { ...SVM, kernel: 'polynomial' }, 3e-3],
    ['libsvm', 'sigmoid', { ...SVM, kernel: 'sigmoid' }, 3e-3],
  ])("%s gives the scores of scikit-learn's %s", async (name, twin, cell, tolerance) => {
    const { scores } = await run(runClassifierWithScores, findClassifier(name), train, points(queries), [cell]);
    expect(Math.max(...theirs[twin].map((score, at) => Math.abs(score - scores[0][at])))).toBeLessThan(tolerance);
  });
});

describe.each(classifiers)('$name', (classifier) => {
  const queries = overlappingClasses(100, 2);
  const twoClasses = (data) => ({ ...data, y: data.y.map((label) => label % 2), classCount: 2 });

  test('predicts the class of the highest score, in each cell of a grid in any order', async () => {
    const train = (classifier.scores === 'probabilities' ? (data) => data : twoClasses)(overlappingClasses(90));
    const cells = [{ k: 7, C: 1e4, trees: 20 }, {}, { k: 2, C: 1e3, trees: 3, minLeafRows: 9 }, {}];
    const { predictions, scores } = await run(runClassifierWithScores, classifier, train, queries, cells);
    const { classCount } = train;
    const highest = (cell) =>
      queries.y.map((_, row) => argMax(cell.subarray(row * classCount, (row + 1) * classCount)));
    expect(scores.map(highest)).toEqual(predictions);
    expect(await run(runClassifier, classifier, train, queries, cells)).toEqual(predictions);
  });

  test('predicts the same whether or not the class numbers have gaps', async () => {
    const train = overlappingClasses(60);
    const spread = (label) => 2 * label + 1;
    const [expected] = await run(runClassifier, classifier, train, queries, [{}]);
    const withGaps = { ...train, y: train.y.map(spread), classCount: 7 };
    expect(await run(runClassifier, classifier, withGaps, queries, [{}])).toEqual([expected.map(spread)]);
  });
});

test('c4.5 gives the class shares of the leaf', async () => {
  const train = labelled([0, 0, 0, 0, 1, 1, 1, 1, 1], 'AAAABBBBA');
  const { scores } = await run(runClassifierWithScores, findClassifier('c4.5'), train, points([0, 1]), [{}]);
  expect([...scores[0]]).toEqual([1, 0, 0.2, 0.8]);
});

test('naive Bayes gives probabilities where every density underflows', async () => {
  const train = labelled([0, 1, 2, 3], 'AABB');
  const { scores } = await run(runClassifierWithScores, findClassifier('naive-bayes'), train, points([1e200]), [{}]);
  expect([...scores[0]]).toEqual([0.5, 0.5]);
});
