import { randomStream } from '../../shared/numeric/random.ts';
import { TIE } from './ranks.ts';

/** How probable it is that a method is better than another by more than the rope, worse, or practically equal. */
export interface Posterior {
  better: number;
  equal: number;
  worse: number;
}

const MAX_DRAWS = 10_000;
const MIN_DRAWS = 2_000;
const WEIGHTS_WANTED = 1_000_000;

/**
 * Draws from the Dirichlet posterior, left unnormalised. Each row holds the running sums of the observations' weights,
 * from 0, and then the weight of the prior's pseudo-observation, whose strength is 0.5.
 */
function drawWeights(count: number): Float64Array[] {
  const random = randomStream({ seed: 0 }, 'analysis');
  const exponential = () => -Math.log(1 - random.uniform());
  const draws = Math.max(MIN_DRAWS, Math.min(MAX_DRAWS, Math.floor(WEIGHTS_WANTED / count)));
  const weights = new Float64Array(draws * (count + 2));
  return Array.from({ length: draws }, (_, draw) => {
    const row = weights.subarray(draw * (count + 2), (draw + 1) * (count + 2));
    for (let index = 0; index < count; index++) row[index + 1] = row[index] + exponential();
    // An exponential value times an arcsine one follows Gamma(1/2).
    const cosine = Math.cos(Math.PI * random.uniform());
    row[count + 1] = exponential() * cosine * cosine;
    return row;
  });
}

/**
 * The pairs of ascending values that sum to less than some limit: each value from `starts[step]` up to the next start
 * pairs so with the first `counts[step]` values, and the prior's 0 with the first `withPrior`.
 */
interface Pairs {
  starts: Int32Array;
  counts: Int32Array;
  withPrior: number;
}

function pairsBelow(ascending: Float64Array, limit: number): Pairs {
  const [starts, counts]: number[][] = [[], []];
  let count = ascending.length;
  for (const [index, value] of ascending.entries()) {
    while (count > 0 && value + ascending[count - 1] >= limit) count--;
    if (count === counts.at(-1)) continue;
    starts.push(index);
    counts.push(count);
  }
  const withPrior = ascending.filter((value) => value < limit).length;
  return { starts: Int32Array.of(...starts, ascending.length), counts: Int32Array.from(counts), withPrior };
}

/** Their weight in one draw, without the prior paired with itself. */
function pairWeight({ starts, counts, withPrior }: Pairs, sums: Float64Array, prior: number): number {
  let weight = 2 * prior * sums[withPrior];
  for (let step = 0; step < counts.length; step++)
    weight += (sums[starts[step + 1]] - sums[starts[step]]) * sums[counts[step]];
  return weight;
}

let lastDrawn: { count: number; weights: Float64Array[] } | undefined;

/** The Bayesian signed-rank test of Benavoli et al. (2017). A mean difference of exactly `rope` counts as equal. */
export function bayesianSignedRank(differences: readonly number[], rope: number): Posterior {
  const count = differences.length;
  // The weights are exchangeable, so one set serves every comparison of this size.
  if (lastDrawn?.count !== count) lastDrawn = { count, weights: drawWeights(count) };
  const { weights } = lastDrawn;
  const ascending = Float64Array.from(differences).sort();
  const belowRope = pairsBelow(ascending, -2 * rope - TIE);
  const notAboveRope = pairsBelow(ascending, 2 * rope + TIE);

  let better = 0;
  let worse = 0;
  for (const sums of weights) {
    const prior = sums[count + 1];
    const left = pairWeight(belowRope, sums, prior);
    const middle = pairWeight(notAboveRope, sums, prior) + prior * prior - left;
    const right = (sums[count] + prior) * (sums[count] + prior) - middle - left;
    if (right > middle && right > left) better++;
    else if (left > middle) worse++;
  }
  const draws = weights.length;
  return { better: better / draws, equal: (draws - better - worse) / draws, worse: worse / draws };
}
