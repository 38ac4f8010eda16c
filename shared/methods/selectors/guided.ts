import { randomForest } from '../classifiers/random-forest.ts';
import { flag } from '../parameters.ts';
import { keep } from './budget.ts';
import { guideIn } from './guide-scores.ts';
import { SYNTHETIC } from './guided-distillation.ts';
import { growGuided } from './guided-growth.ts';
import { guidedPrototypes } from './guided-prototypes.ts';
import { TEACHER } from './guided-teacher.ts';
import { rankInOrder } from './ranking.ts';
import { defineSelector } from './selector.ts';

/**
 * Our own method. Its relatives are windowing (Quinlan, 1983), uncertainty sampling (Lewis and Gale, 1994) and
 * reducible holdout loss (Mindermann et al., 2022).
 */
export const guided = defineSelector({
  name: 'guided',
  version: 1,
  family: 'sampler',
  returns: ({ prototypes }) => (prototypes ? 'prototypes' : 'ranking'),
  budget: 'free',
  guide: { needsScores: false },
  about: 'Grows a set by the rows that a classifier has yet to learn, and that a teacher shows to be learnable.',
  parameters: { keep, prototypes: flag({ about: 'Construct rows, in place of keeping real ones.', default: false }) },
  cost(shape, { prototypes }) {
    const { rows, columns } = shape;
    const teaching = TEACHER.folds * randomForest.cost({ ...shape, rows: Math.min(rows, TEACHER.rows) }, [TEACHER]);
    const synthetic = prototypes ? Math.min(SYNTHETIC.perRow * rows, SYNTHETIC.most) : 0;
    return teaching + 5e-6 * rows + (3e-5 + 1e-6 * columns) * (Math.min(rows, 5000) + synthetic / 2);
  },
  calls: (_, { keep }) => ({ times: 40, share: keep / 2 }),
  select(train, { prototypes }, context) {
    const { budget, random } = context;
    const guide = guideIn(context);
    if (prototypes) return guidedPrototypes(train, budget, guide, random);
    return rankInOrder(train, growGuided(train, guide, random));
  },
});
