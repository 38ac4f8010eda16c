import { searchSeconds } from '../../numeric/neighbours/cost.ts';
import { NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { type ScoredSubset, scoreSubset } from '../../numeric/neighbours/scored-subset.ts';
import type { LabelledPoints } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import { integer } from '../parameters.ts';
import { defineSelector } from './selector.ts';

const POPULATION = 30;
const MUTATION_RATE = 0.001;
const ODDS_OF_SEARCH = 16;
const STALE_GENERATIONS = 10;

/** Fitness is half accuracy and half compression, so it falls as this rises. */
const lossOf = ({ size, errors }: ScoredSubset): number => size + errors;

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

/** Drops members while one's loss leaves a gain of `threshold`. It costs one for each row that tries a new neighbour. */
function searchLocally(
  train: LabelledPoints,
  start: ScoredSubset,
  threshold: number,
  random: Random,
): [ScoredSubset, cost: number] {
  const isKept = start.isKept.slice();
  const members = rowsOf(isKept);
  using index = new RowIndex(train, members);
  const { y } = train;
  // By member, the rows whose nearest it is: those that it gets wrong, and those that it gets right.
  const followers = new Map(Array.from(members, (member) => [member, [[], []] as number[][]]));
  const follow = (row: number, member: number): void => {
    followers.get(member)?.[Number(y[member] === y[row])].push(row);
  };
  const nearestBut = (row: number, absent: number): number => {
    const found = index.nearest(row, 2);
    const rank = Number(index.found[0] === absent);
    return rank < found ? index.found[rank] : NO_ROW;
  };
  /** Whether the rows made right less those made wrong reach the threshold. It stops once they cannot. */
  const canGo = (member: number, [wrong, right]: number[][]): boolean => {
    const staysOrTurnsWrong = (row: number): boolean => y[nearestBut(row, member)] !== y[row];
    let slack = wrong.length - threshold;
    for (const row of [...wrong, ...right]) if (slack < 0 || (staysOrTurnsWrong(row) && --slack < 0)) return false;
    return slack >= 0;
  };
  for (let row = 0; row < train.rows; row++) follow(row, start.nearest[row]);

  let changed = 0;
  for (let size = start.size, untried = size; untried > 0 && size > 1; ) {
    const slot = random.below(untried--);
    const member = members[slot];
    [members[slot], members[untried]] = [members[untried], member];
    const own = followers.get(member) as number[][];
    changed += own[0].length + own[1].length;
    if (!canGo(member, own)) continue;
    for (const row of own.flat()) follow(row, nearestBut(row, member));
    isKept[member] = 0;
    members[untried] = members[--size];
    untried = size;
    index.remove(member);
  }
  return [scoreSubset(train, isKept, [start]), changed];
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
    const byFitness = (a: ScoredSubset, b: ScoredSubset): number => lossOf(a) - lossOf(b);
    const population = Array.from({ length: POPULATION }, () =>
      scoreSubset(
        train,
        Uint8Array.from(train.y, () => random.below(2)),
      ),
    ).sort(byFitness);
    const tournament = (): ScoredSubset => population[Math.min(random.below(POPULATION), random.below(POPULATION))];
    const [accuracyStood, compressionStood] = [stagnation(), stagnation()];
    let threshold = 0;
    // Counted in rows, so that partial evaluations add up exactly.
    for (let spent = POPULATION * train.rows; spent < evaluations * train.rows; ) {
      progress?.(spent / (evaluations * train.rows));
      const worst = lossOf(population[POPULATION - 1]);
      const parents = [tournament(), tournament()];
      for (const isKept of offspring(parents[0].isKept, parents[1].isKept, random)) {
        const child = scoreSubset(train, isKept, parents);
        const isSearched = lossOf(child) < worst || random.below(ODDS_OF_SEARCH) === 0;
        const [improved, cost] = isSearched ? searchLocally(train, child, threshold, random) : [child, 0];
        spent += train.rows + cost;
        population.push(improved);
      }
      population.sort(byFitness).length = POPULATION;
      threshold += accuracyStood(population[0].errors) - compressionStood(population[0].size);
    }
    return rowsOf(population[0].isKept);
  },
});
