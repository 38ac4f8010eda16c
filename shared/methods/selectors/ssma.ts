import { errorsUnder } from '../../numeric/neighbours/ballot.ts';
import { searchSeconds } from '../../numeric/neighbours/cost.ts';
import { NearestMembers } from '../../numeric/neighbours/nearest-members.ts';
import { NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { allRows, type LabelledPoints } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import { integer } from '../parameters.ts';
import { defineSelector } from './selector.ts';

const POPULATION = 30;
const MUTATION_RATE = 0.001;
const ODDS_OF_SEARCH = 16;
const STALE_GENERATIONS = 10;

interface Candidate {
  isKept: Uint8Array;
  size: number;
  /** Of 1-NN, leaving one out. */
  errors: number;
}

/** Fitness is half accuracy and half compression, so it falls as this rises. */
const lossOf = ({ size, errors }: Candidate): number => size + errors;

function evaluated(train: LabelledPoints, isKept: Uint8Array): Candidate {
  const members = rowsOf(isKept);
  return { isKept, size: members.length, errors: errorsUnder(train, members) };
}

/** Uniform crossover, and then bit flips, whose gaps are drawn instead of a number for each bit. */
export function offspring(mother: Uint8Array, father: Uint8Array, random: Random): Uint8Array[] {
  const children = [mother.slice(), father.slice()];
  for (let row = 0; row < mother.length; row++) {
    if (mother[row] !== father[row] && random.below(2) === 1) for (const child of children) child[row] ^= 1;
  }
  const gap = (): number => Math.floor(Math.log(1 - random.uniform()) / Math.log(1 - MUTATION_RATE));
  for (const child of children) for (let row = gap(); row < child.length; row += 1 + gap()) child[row] ^= 1;
  return children;
}

/** Drops members while one's loss leaves a gain of `threshold`. Returns how often a row had to find a new neighbour. */
function searchLocally(train: LabelledPoints, candidate: Candidate, threshold: number, random: Random): number {
  const members = rowsOf(candidate.isKept);
  using index = new RowIndex(train, members);
  const nearest = new NearestMembers(train);
  // By member: the rows whose nearest it is, and those made right less those made wrong if it goes.
  const [followers, gains] = [new Int32Array(train.rows), new Int32Array(train.rows)];
  const count = (rows: Int32Array, sign: number): void => {
    for (const row of rows) {
      if (nearest.first[row] === NO_ROW) continue;
      followers[nearest.first[row]] += sign;
      gains[nearest.first[row]] += sign * (nearest.hit(row, nearest.second[row]) - nearest.hit(row));
    }
  };
  nearest.search(index, allRows(train.rows));
  count(allRows(train.rows), 1);

  let changed = 0;
  for (let untried = candidate.size; untried > 0 && candidate.size > 1; ) {
    const slot = random.below(untried--);
    const member = members[slot];
    [members[slot], members[untried]] = [members[untried], member];
    changed += followers[member];
    if (gains[member] < threshold) continue;
    candidate.isKept[member] = 0;
    candidate.errors -= gains[member];
    members[untried] = members[--candidate.size];
    untried = candidate.size;
    const affected = nearest.rowsNear(member);
    count(affected, -1);
    index.remove(member);
    nearest.search(index, affected);
    count(affected, 1);
  }
  return changed;
}

/** Says, once in `STALE_GENERATIONS`, that the least value so far has stood for that long. */
function stagnation(): (value: number) => number {
  let [least, age] = [Infinity, 0];
  return (value) => {
    age = value < least ? 0 : age + 1;
    least = Math.min(least, value);
    return Number(age > 0 && age % STALE_GENERATIONS === 0);
  };
}

export const ssma = defineSelector({
  name: 'ssma',
  version: 1,
  family: 'hybrid',
  about: "Steady-state memetic algorithm: evolves subsets for 1-NN's accuracy and for compression.",
  citation: {
    authors: 'García, S. and Cano, J. R. and Herrera, F.',
    year: 2008,
    title: 'A memetic algorithm for evolutionary prototype selection: a scaling up approach',
    venue: 'Pattern Recognition 41(8), 2693-2709',
  },
  parameters: { evaluations: integer({ about: 'Evaluations of fitness to spend.', default: 10_000, min: POPULATION }) },
  cost: ({ rows, columns }, { evaluations }) => 0.05 * evaluations * searchSeconds(rows, rows / 20, columns),
  select(train, { evaluations }, { random, progress }) {
    const byFitness = (a: Candidate, b: Candidate): number => lossOf(a) - lossOf(b);
    const population = Array.from({ length: POPULATION }, () =>
      evaluated(
        train,
        Uint8Array.from(train.y, () => random.below(2)),
      ),
    ).sort(byFitness);
    const parent = (): Uint8Array => population[Math.min(random.below(POPULATION), random.below(POPULATION))].isKept;
    const [accuracyStood, compressionStood] = [stagnation(), stagnation()];
    let threshold = 0;
    // Counted in rows, so that partial evaluations add up exactly.
    for (let spent = POPULATION * train.rows; spent < evaluations * train.rows; ) {
      progress?.(spent / (evaluations * train.rows));
      const worst = lossOf(population[POPULATION - 1]);
      for (const isKept of offspring(parent(), parent(), random)) {
        const child = evaluated(train, isKept);
        spent += train.rows;
        if (lossOf(child) < worst || random.below(ODDS_OF_SEARCH) === 0)
          spent += searchLocally(train, child, threshold, random);
        population.push(child);
      }
      population.sort(byFitness).length = POPULATION;
      threshold += accuracyStood(population[0].errors) - compressionStood(population[0].size);
    }
    return rowsOf(population[0].isKept);
  },
});
