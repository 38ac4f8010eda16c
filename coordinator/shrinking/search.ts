import { argMax } from '../../shared/numeric/points.ts';
import type { Loss } from './loss.ts';

/** What the others are set against. It competes too. */
export const REFERENCE = 'random';
const METHODS = ['guided', REFERENCE];

const LEAST_ROWS = 20;
/** The first round goes up to about this many rows. */
const FIRST_ROUND_ROWS = 1_000;
/** The sizes that a later round adds. Each round ranks the rows again, so rounds are few. */
const ROUND_SIZES = 4;

/** `confirming` has folds of its own, which had no part in choosing the method. */
export type Stage = 'searching' | 'confirming' | 'comparing';

/** A method at one size, cross-validated. */
export interface Candidate {
  method: string;
  /** A share and not a count: the final set then grows with the rows that it must stand in for. */
  keep: number;
  losses: Loss[];
}

/** Gives each method's curve, in ascending size. A candidate that failed is left out. */
export type Evaluate<Tried> = (stage: Stage, methods: string[], keeps: number[]) => Promise<Tried[][]>;

export interface Finding<Tried> {
  /** On the folds that confirmed it. */
  chosen?: Tried;
  /** The smallest random sample that does as well. */
  random?: Tried;
  /** Where nothing was chosen: the best of the largest candidates. */
  closest?: Tried;
}

const worst = ({ losses }: Candidate, end: 'loss' | 'high'): number => Math.max(...losses.map((loss) => loss[end]));

function lowest<Item>(items: Item[], measure: (item: Item) => number): Item | undefined {
  return items[argMax(items.map((item) => -measure(item)))];
}

/** Ascending shares of the rows, each √2 times the last. */
export function sizesFor(rows: number, classes: number): number[] {
  const sizes = [];
  for (let keep = Math.SQRT1_2; sizes.length === 0 || keep * rows >= Math.max(LEAST_ROWS, 2 * classes); ) {
    sizes.unshift(Number(keep.toPrecision(3)));
    keep *= Math.SQRT1_2;
  }
  return sizes;
}

/** The next size must hold too, since among many sizes one often does by luck. */
function smallestSafe<Tried extends Candidate>(curve: Tried[], limit: number, largest: number): Tried | undefined {
  const holds = (candidate?: Tried): boolean => candidate !== undefined && worst(candidate, 'high') <= limit;
  return curve.find((candidate, index) => holds(candidate) && (candidate.keep === largest || holds(curve[index + 1])));
}

/** It loses more than another method does with half as many rows. */
function isHopeless(curve: Candidate[], all: Candidate[][]): boolean {
  const last = curve.at(-1);
  const rivals = all.flatMap((other) => (other === curve ? [] : (other.at(-3) ?? [])));
  return last !== undefined && rivals.some((rival) => worst(rival, 'high') < worst(last, 'loss'));
}

interface Climb {
  stage: Stage;
  methods: string[];
  sizes: number[];
  /** How many of them the first round tries. */
  first: number;
  limit: number;
}

/** Tries ever larger sizes until one is safe. */
async function climb<Tried extends Candidate>(
  { stage, methods, sizes, first, limit }: Climb,
  evaluate: Evaluate<Tried>,
): Promise<{ safe?: Tried; closest?: Tried }> {
  let running = methods.map((method) => ({ method, curve: [] as Tried[] }));
  for (let start = 0, end = first; start < sizes.length; start = end, end += ROUND_SIZES) {
    const added = await evaluate(
      stage,
      running.map(({ method }) => method),
      sizes.slice(start, end),
    );
    const curves = running.map(({ curve }, index) => [...curve, ...added[index]]);
    const [safe] = curves
      .flatMap((curve) => smallestSafe(curve, limit, sizes[sizes.length - 1]) ?? [])
      .sort((a, b) => a.keep - b.keep || worst(a, 'high') - worst(b, 'high'));
    if (safe) return { safe };
    const all = running.map(({ method }, index) => ({ method, curve: curves[index] }));
    const hopeful = all.filter(({ curve }) => !isHopeless(curve, curves));
    running = hopeful.length > 0 ? hopeful : all;
  }
  const largest = running.flatMap(({ curve }) => curve.at(-1) ?? []);
  return { closest: lowest(largest, (candidate) => worst(candidate, 'high')) };
}

async function smallestRandom<Tried extends Candidate>(
  chosen: Tried,
  all: number[],
  limit: number,
  evaluate: Evaluate<Tried>,
): Promise<Tried | undefined> {
  if (chosen.method === REFERENCE) return chosen;
  const sizes = all.filter((keep) => keep >= chosen.keep / 2);
  return (await climb({ stage: 'comparing', methods: [REFERENCE], sizes, first: 6, limit }, evaluate)).safe;
}

/** The smallest set whose losses stay within `limit`. One set of folds picks the method, and another its size. */
export async function smallestSet<Tried extends Candidate>(
  rows: number,
  sizes: number[],
  limit: number,
  evaluate: Evaluate<Tried>,
): Promise<Finding<Tried>> {
  const first = Math.max(1, sizes.filter((keep) => keep * rows <= FIRST_ROUND_ROWS).length);
  const search = await climb({ stage: 'searching', methods: METHODS, sizes, first, limit }, evaluate);
  if (!search.safe) return search;
  const { method, keep } = search.safe;
  const near = sizes.slice(Math.max(0, sizes.indexOf(keep) - 1));
  const { safe: chosen, closest } = await climb(
    { stage: 'confirming', methods: [method], sizes: near, first: ROUND_SIZES, limit },
    evaluate,
  );
  return chosen ? { chosen, random: await smallestRandom(chosen, sizes, limit, evaluate) } : { closest };
}

/** The method that loses least at one size. */
export async function bestSet<Tried extends Candidate>(
  keep: number,
  sizes: number[],
  evaluate: Evaluate<Tried>,
): Promise<Finding<Tried>> {
  const best = lowest((await evaluate('searching', METHODS, [keep])).flat(), (candidate) => worst(candidate, 'loss'));
  const [chosen] = best ? (await evaluate('confirming', [best.method], [keep])).flat() : [];
  return chosen ? { chosen, random: await smallestRandom(chosen, sizes, worst(chosen, 'high'), evaluate) } : {};
}
