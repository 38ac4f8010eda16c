import { drawRows, keep } from './budget.ts';
import { defineSelector } from './selector.ts';

export const randomSample = defineSelector({
  name: 'random',
  version: 1,
  family: 'sampler',
  about: 'Keeps a random sample in which each class has its share.',
  budget: 'proportional',
  reference: 'chance',
  parameters: { keep },
  cost: ({ rows }) => 2e-7 * rows,
  select: (train, _, { budget, random }) => drawRows(train, budget, random),
});
