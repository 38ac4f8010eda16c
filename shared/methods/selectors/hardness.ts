import { keep } from './budget.ts';
import { fitsPerFold, guideFolds, heldOutScores } from './guide-scores.ts';
import { rankByScore } from './ranking.ts';
import { defineSelector } from './selector.ts';

export const hardness = defineSelector({
  name: 'hardness',
  version: 1,
  family: 'sampler',
  about: 'Ranks the rows by the out-of-fold score of their own class, the easiest first.',
  citation: {
    authors: 'Smith, M. R. and Martinez, T. and Giraud-Carrier, C.',
    year: 2014,
    title: 'An instance level analysis of data complexity',
    venue: 'Machine Learning 95(2), 225-256',
  },
  returns: 'ranking',
  budget: 'proportional',
  guide: { default: 'random-forest', needsScores: true },
  parameters: { keep, folds: guideFolds },
  cost: ({ rows }) => 5e-7 * rows,
  calls: fitsPerFold,
  async select(train, { folds }, context) {
    const scores = await heldOutScores(train, folds, context);
    const own = Float64Array.from(train.y, (label, row) => scores[row * train.classCount + label]);
    return rankByScore(
      train,
      own.map((score) => (Number.isNaN(score) ? -Infinity : score)),
    );
  },
});
