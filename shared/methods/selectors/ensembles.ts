import { InputError } from '../../errors.ts';
import { allRows, type LabelledPoints, rowsByClass } from '../../numeric/points.ts';
import { shuffle } from '../../numeric/random.ts';
import { roundedShare } from '../../numeric/shares.ts';
import type { Citation } from '../method.ts';
import { integer, number } from '../parameters.ts';
import { defineSelector, isKeptRows, type Selection } from './selector.ts';

const citation: Citation = {
  authors: 'Blachnik, M.',
  year: 2019,
  title: 'Ensembles of instance selection methods: A comparative study',
  venue: 'International Journal of Applied Mathematics and Computer Science 29(1), 151-168',
};

const SAMPLE_SHARE = 0.8;
const threshold = number({ about: 'The least share of the votes that keeps a row.', default: 0.5, above: 0, max: 1 });

function addVotes(votes: Float64Array, selection: Selection): void {
  // Only a plug-in gets this far with prototypes, since it does not say beforehand what it returns.
  if (!isKeptRows(selection)) throw new InputError('votes are for real rows, and a selector constructed prototypes');
  for (const row of selection) votes[row]++;
}

/** A class that would be left empty gets back its best row. */
function elected({ y, classCount }: LabelledPoints, shares: Float64Array, least: number): Int32Array {
  const isKept = Uint8Array.from(shares, (share) => Number(share >= least));
  for (const rows of rowsByClass(y, classCount)) {
    if (rows.length > 0) isKept[rows.reduce((best, row) => (shares[row] > shares[best] ? row : best))] = 1;
  }
  return allRows(y.length).filter((row) => isKept[row]);
}

export const vote = defineSelector({
  name: 'vote',
  version: 1,
  family: 'wrapper',
  about: 'Keeps the rows that enough of its selectors keep.',
  citation,
  inputs: { count: 'several', needRows: true },
  parameters: { threshold },
  cost: () => 0,
  async select(train, params, { inputs }) {
    const votes = new Float64Array(train.rows);
    for (const input of inputs) addVotes(votes, await input.after());
    const shares = votes.map((count) => count / inputs.length);
    return elected(train, shares, params.threshold);
  },
});

export const bagging = defineSelector({
  name: 'bagging',
  version: 1,
  family: 'wrapper',
  about: 'Runs its selector on samples of 80% of the rows, and keeps the rows that enough of their rounds keep.',
  citation,
  inputs: { count: 'one', needRows: true },
  parameters: { rounds: integer({ about: 'The number of samples.', default: 10, min: 1, max: 10_000 }), threshold },
  cost: () => 0,
  calls: (_, { rounds }) => ({ times: rounds, share: SAMPLE_SHARE }),
  async select(train, params, { inputs: [input], random, progress }) {
    const [votes, draws] = [new Float64Array(train.rows), new Float64Array(train.rows)];
    for (let round = 0; round < params.rounds; round++) {
      const sample = shuffle(allRows(train.rows), random).slice(0, roundedShare(SAMPLE_SHARE, train.rows));
      for (const row of sample) draws[row]++;
      addVotes(votes, await input.within(sample, random.seed()));
      progress?.((round + 1) / params.rounds);
    }
    // Dividing by all rounds would lose rows that the selector always keeps. A row that was never drawn has no vote.
    const shares = votes.map((count, row) => count / Math.max(1, draws[row]));
    return elected(train, shares, params.threshold);
  },
});
