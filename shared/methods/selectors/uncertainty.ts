import { maskOf, rowsOf, sortedBy } from '../../numeric/neighbours/row-sets.ts';
import { allRows, classSizes, takeRows } from '../../numeric/points.ts';
import { runClassifierWithScores } from '../classifiers/classifier.ts';
import { drawRows, keep } from './budget.ts';
import { bestCellScores, guideIn, marginOf } from './guide-scores.ts';
import { defineSelector } from './selector.ts';

const BATCHES = 10;
const RANDOM_SHARE = 0.2;

export const uncertainty = defineSelector({
  name: 'uncertainty',
  version: 1,
  family: 'sampler',
  about: 'From a random fifth of the budget, adds in ten batches the rows of which the classifier is least sure.',
  citation: {
    authors: 'Lewis, D. D. and Gale, W. A.',
    year: 1994,
    title: 'A sequential algorithm for training text classifiers',
    venue: 'Proceedings of the 17th ACM SIGIR Conference, 3-12',
  },
  budget: 'free',
  guide: { needsScores: true },
  parameters: { keep },
  cost: ({ rows, columns }) => BATCHES * rows * (6e-7 + 4e-9 * columns),
  calls: (_, { keep }) => ({ times: BATCHES, share: 0.6 * keep }),
  async select(train, _, context) {
    const { budget, random } = context;
    const { classifier, grid } = guideIn(context);
    const { y, classCount } = train;
    const start = drawRows(train, { quotas: budget.quotas.map((quota) => Math.ceil(RANDOM_SHARE * quota)) }, random);
    const isKept = maskOf(start, train.rows);
    const held = classSizes(takeRows(train, start).y, classCount);
    for (let batch = 1, count = start.length; batch <= BATCHES; batch++) {
      const wanted = start.length + Math.ceil((batch * (budget.rows - start.length)) / BATCHES);
      if (count === wanted) continue;
      const others = allRows(train.rows).filter((row) => !isKept[row]);
      const test = takeRows(train, others);
      const problem = { train: takeRows(train, rowsOf(isKept)), unselected: train, test };
      const scores = bestCellScores(await runClassifierWithScores(classifier, problem, grid, random), test.y);
      const margins = new Float64Array(train.rows);
      for (const [at, row] of others.entries())
        margins[row] = marginOf(scores.subarray(at * classCount, (at + 1) * classCount));
      for (const row of sortedBy(others, margins, 'ascending')) {
        if (!budget.isFree && held[y[row]] >= budget.quotas[y[row]]) continue;
        isKept[row] = 1;
        held[y[row]]++;
        if (++count === wanted) break;
      }
    }
    return rowsOf(isKept);
  },
});
