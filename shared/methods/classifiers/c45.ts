import { setShares } from '../../numeric/class-scores.ts';
import { allRows, argMax } from '../../numeric/points.ts';
import { leafOf } from '../../numeric/trees/binary-tree.ts';
import { growC45 } from '../../numeric/trees/c45-growth.ts';
import { pessimisticEstimate, pruneC45 } from '../../numeric/trees/c45-pruning.ts';
import { rankColumns } from '../../numeric/trees/ranks.ts';
import { integer, number } from '../parameters.ts';
import { defineClassifier, type Predictions } from './classifier.ts';

export const c45 = defineClassifier({
  name: 'c4.5',
  version: 1,
  about: 'A decision tree by gain ratio, pruned pessimistically with subtree raising (release 8).',
  citation: {
    authors: 'Quinlan, J. R.',
    year: 1996,
    title: 'Improved use of continuous attributes in C4.5',
    venue: 'Journal of Artificial Intelligence Research 4, 77-90',
  },
  parameters: {
    confidence: number({ about: 'Confidence of pruning: lower prunes more.', default: 0.25, above: 0, max: 0.5 }),
    minLeafRows: integer({ about: 'Fewest training rows in a branch.', default: 2, min: 1 }),
  },
  scores: 'probabilities',
  cost: ({ rows, columns }, grid) => 1.3e-8 * grid.length * rows * (columns + 2) * Math.log2(rows + 1),
  async predict(train, test, grid, _random, scores) {
    const ranked = rankColumns(train, allRows(train.rows));
    const predictions: Predictions = [];
    for (const [cell, { confidence, minLeafRows }] of grid.entries()) {
      const root = growC45(train, ranked, minLeafRows);
      pruneC45(root, train, await pessimisticEstimate(confidence));
      predictions[cell] = allRows(test.rows).map((row) => {
        const { sizes } = leafOf(root, test, row);
        if (scores) setShares(scores[cell], row, sizes);
        return argMax(sizes);
      });
    }
    return predictions;
  },
});
