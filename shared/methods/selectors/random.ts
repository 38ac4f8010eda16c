import { drawRows, keep, keptCount } from './quotas.ts';
import { defineSelector } from './selector.ts';

export const randomSample = defineSelector({
  name: 'random',
  version: 1,
  family: 'sampler',
  about: 'Keeps a random sample in which each class has its share.',
  parameters: { keep },
  cost: ({ rows }) => 2e-7 * rows,
  select: (train, params, { random, matchedRows }) =>
    drawRows(train, matchedRows ?? keptCount(train, params.keep), random),
});
