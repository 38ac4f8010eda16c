import { stratifiedFolds } from '../../data/fold-rules.ts';
import { joinPoints, rowsByClass } from '../../numeric/points.ts';
import { integer } from '../parameters.ts';
import { outputAfter } from './chain.ts';
import { defineSelector, isKeptRows, reducedSet } from './selector.ts';

export const parts = defineSelector({
  name: 'parts',
  version: 1,
  family: 'wrapper',
  about:
    'Runs its selector on stratified parts of the rows and joins what they keep, which makes it linear in the rows.',
  citation: {
    authors: 'Cano, J. R. and Herrera, F. and Lozano, M.',
    year: 2005,
    title: 'Stratification for scaling up evolutionary prototype selection',
    venue: 'Pattern Recognition Letters 26(7), 953-963',
  },
  inputs: { count: 'one', needRows: false },
  returns: outputAfter,
  parameters: { size: integer({ about: 'The most rows in a part.', default: 5_000, min: 10 }) },
  cost: () => 0,
  calls: ({ rows }, { size }) => ({ times: Math.ceil(rows / size), share: 1 / Math.ceil(rows / size) }),
  async select(train, { size }, { inputs: [input], random, progress }) {
    const count = Math.ceil(train.rows / size);
    if (count === 1) return input.after();
    const samples = rowsByClass(stratifiedFolds(train.y, train.classCount, count, random), count);
    const seeded = samples.map((sample) => ({ sample, seed: random.seed() }));
    const selections = await input.withinEach(seeded, progress);
    if (selections.every(isKeptRows)) return Int32Array.from(selections.flatMap((rows) => [...rows])).sort();
    return joinPoints(selections.map((selection) => reducedSet(train, selection)));
  },
});
