import { searchSeconds } from '../../numeric/neighbours/cost.ts';
import { neighboursAmong } from '../../numeric/neighbours/neighbour-lists.ts';
import { NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { type ScoredSubset, scoreSubset } from '../../numeric/neighbours/scored-subset.ts';
import { allRows, type LabelledPoints } from '../../numeric/points.ts';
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
  // Each row's nearest member, and then its second.
  const { rows: nearest } = neighboursAmong(train, members, allRows(train.rows), 2);
  // By member: the rows whose nearest it is, and those made right less those made wrong if it goes.
  const [followers, gains] = [new Int32Array(train.rows), new Int32Array(train.rows)];
  const count = (row: number, sign: number): void => {
    const [first, second] = [nearest[2 * row], nearest[2 * row + 1]];
    if (first === NO_ROW) return;
    followers[first] += sign;
    gains[first] += sign * (Number(second !== NO_ROW && y[second] === y[row]) - Number(y[first] === y[row]));
  };
  const drop = (member: number): void => {
    index.remove(member);
    for (let at = nearest.indexOf(member); at >= 0; at = nearest.indexOf(member, at + 1)) {
      const row = at >> 1;
      count(row, -1);
      const found = index.nearest(row, 2);
      for (let rank = 0; rank < 2; rank++) nearest[2 * row + rank] = rank < found ? index.found[rank] : NO_ROW;
      count(row, 1);
    }
  };
  for (let row = 0; row < train.rows; row++) count(row, 1);

  let changed = 0;
  for (let size = start.size, untried = size; untried > 0 && size > 1; ) {
    const slot = random.below(untried--);
    const member = members[slot];
    [members[slot], members[untried]] = [members[untried], member];
    changed += followers[member];
    if (gains[member] < threshold) continue;
    isKept[member] = 0;
    members[untried] = members[--size];
    untried = size;
    drop(member);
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
