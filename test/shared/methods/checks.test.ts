import { expect, test } from 'vitest';
import { classifierChecks } from '../../../shared/methods/checks/classifier-checks.ts';
import { selectorChecks } from '../../../shared/methods/checks/selector-checks.ts';
import { naiveBayes } from '../../../shared/methods/classifiers/naive-bayes.ts';
import { none } from '../../../shared/methods/selectors/none.ts';

async function report(checks) {
  const lines = [];
  for (const { name, run } of checks) lines.push(`${name}: ${(await run()) ?? 'pass'}`);
  return lines.join('\n');
}

let calls = 0;

function scribble({ x }) {
  x[0] = 9;
  return Int32Array.of(0);
}

test.each([
  ['handles two rows: it kept row 2, but the rows are 0 to 1', () => Int32Array.of(2)],
  ['row 1 is repeated or out of ascending order', () => Int32Array.of(1, 1)],
  ['its prototypes are not rows of 4 columns', (train) => ({ ...train, rows: 1 })],
  [
    'constant columns: a prototype has a value that is not finite',
    (train) => ({ ...train, x: train.x.map((value) => value / value) }),
  ],
  ['absent from training: a prototype has class 0', (train) => ({ ...train, y: train.y.map(() => 0) })],
  ['two runs gave different answers', () => Int32Array.of(calls++ % 3)],
  ['it wrote to its input', scribble],
  ['it threw: broken', () => Promise.reject(new Error('broken'))],
])('a faulty selector is told: %s', async (message, select) => {
  expect(await report(selectorChecks({ ...none, select }, {}))).toContain(message);
});

const sameForAll = (label) => (_, queries) => [new Int32Array(queries.rows).fill(label())];

test.each([
  ['it answered for 0 grid cells of 1', () => []],
  ['it gave 1 predictions for 60 rows', () => [Int32Array.of(0)]],
  ['it predicted class 5, which no training row has', sameForAll(() => 5)],
  ['two runs gave different answers', sameForAll(() => calls++ % 3)],
  ['it wrote to its input', (_, queries) => [scribble(queries)]],
  ['a prediction changed', (_, queries) => [Int32Array.from({ length: queries.rows }, (_, row) => row % 2)]],
])('a faulty classifier is told: %s', async (message, predict) => {
  expect(await report(classifierChecks({ ...naiveBayes, predict }, [{}]))).toContain(message);
});
