import { argMax } from '../../shared/numeric/points.ts';
import { type Loss, type MeasuredLoss, smoothed, withInterval } from './loss.ts';

/** What the others are set against. It is chosen where it does as well. */
export const REFERENCE = 'random';
const METHODS = ['guided', 'twinning'];

const LEAST_ROWS = 15;
/** The first round goes up to about this many rows. */
const FIRST_ROUND_ROWS = 1_000;
/** The sizes that a later round adds. Each round ranks the rows again, so rounds are few. */
const ROUND_SIZES = 3;

/** `searching` picks the method. The other two share folds that had no part in that. */
export type Stage = 'searching' | 'confirming' | 'comparing';

/** A method at one size, cross-validated. */
export interface Trial {
  method: string;
  /** A share and not a count: the final set then grows with the rows that it must stand in for. */
  keep: number;
  /** By metric. */
  measured: MeasuredLoss[];
  /** After training on all rows, and on the kept ones. */
  fits: [Fit, Fit];
}

export interface Fit {
  /** By class, in percent. NaN for a class that is never tested. */
  recalls: number[];
  seconds: number;
}

export interface Candidate extends Trial {
  losses: Loss[];
}

export interface Curve {
  stage: Stage;
  method: string;
  candidates: Candidate[];
}

/** In ascending size for each method. A trial that failed is left out. */
export type Evaluate = (stage: Stage, methods: string[], keeps: number[]) => Promise<Trial[]>;

export interface Finding {
  chosen?: Candidate;
  /** The smallest random sample that does as well. */
  random?: Candidate;
  /** The largest candidate, where none held. */
  closest?: Candidate;
  curves: Curve[];
}

const worst = ({ losses }: Candidate, end: 'loss' | 'high'): number => Math.max(...losses.map((loss) => loss[end]));

const within = (limit: number) => (candidate: Candidate) => worst(candidate, 'high') <= limit;

function leastLoss(candidates: Candidate[]): Candidate | undefined {
  return candidates[argMax(candidates.map((candidate) => -worst(candidate, 'loss')))];
}

/** Ascending shares of the rows, each √2 times the last. */
export function sizesFor(rows: number, classes: number): number[] {
  const sizes = [];
  for (let keep = Math.SQRT1_2; sizes.length < 2 || keep * rows >= Math.max(LEAST_ROWS, classes); keep *= Math.SQRT1_2)
    sizes.unshift(Number(keep.toPrecision(3)));
  return sizes;
}

/** All larger ones must hold too, since among many sizes one often does by luck. */
function smallestHolding(candidates: Candidate[], holds: (candidate: Candidate) => boolean): Candidate | undefined {
  return candidates[candidates.findLastIndex((candidate) => !holds(candidate)) + 1];
}

/** It loses more than another method does with half as many rows. */
function isHopeless(curve: Curve, all: Curve[]): boolean {
  const last = curve.candidates.at(-1);
  const rivals = all.flatMap((other) => (other === curve ? [] : (other.candidates.at(-3) ?? [])));
  return last !== undefined && rivals.some((rival) => worst(rival, 'loss') < worst(last, 'loss'));
}

/** Finds the smallest set whose losses stay within a limit, or the best set of one size. */
export class Search {
  readonly #rows: number;
  readonly #sizes: number[];
  readonly #evaluate: Evaluate;
  readonly #curves: Curve[] = [];

  constructor(rows: number, classes: number, evaluate: Evaluate) {
    this.#rows = rows;
    this.#sizes = sizesFor(rows, classes);
    this.#evaluate = evaluate;
  }

  async smallestSet(limit: number): Promise<Finding> {
    const first = this.#sizes.filter((keep) => keep * this.#rows <= FIRST_ROUND_ROWS).length;
    // The search has few folds, and half of its wide margin is about what the confirmation will need.
    const mayHold = (candidate: Candidate) => (worst(candidate, 'loss') + worst(candidate, 'high')) / 2 <= limit;
    const search = await this.#climb('searching', METHODS, [0, first], mayHold);
    const best = search.chosen ?? search.closest;
    if (!best) return { curves: this.#curves };
    const index = this.#sizes.indexOf(best.keep);
    const { chosen, closest } = await this.#climb('confirming', [best.method], [index - 3, index + 3], within(limit));
    const random = await this.#smallestRandom(chosen ?? best, limit);
    const isRandomEnough = random && random.keep < (chosen?.keep ?? 1);
    return { chosen: isRandomEnough ? random : chosen, random, closest, curves: this.#curves };
  }

  async bestSet(keep: number): Promise<Finding> {
    const tried = async (stage: Stage, methods: string[]): Promise<Candidate[]> => {
      const trials = await this.#evaluate(stage, methods, [keep]);
      const candidates = trials.map((trial) => ({ ...trial, losses: trial.measured.map(withInterval) }));
      this.#curves.push(
        ...candidates.map((candidate) => ({ stage, method: candidate.method, candidates: [candidate] })),
      );
      return candidates;
    };
    const best = leastLoss(await tried('searching', [...METHODS, REFERENCE]));
    const [chosen] = best ? await tried('confirming', [best.method]) : [];
    if (!chosen || chosen.method === REFERENCE) return { chosen, random: chosen, curves: this.#curves };
    return { chosen, random: await this.#smallestRandom(chosen, worst(chosen, 'high')), curves: this.#curves };
  }

  async #smallestRandom(near: Candidate, limit: number): Promise<Candidate | undefined> {
    const index = this.#sizes.filter((keep) => keep < near.keep).length;
    return (await this.#climb('comparing', [REFERENCE], [index - 2, index + 4], within(limit))).chosen;
  }

  /** A size is judged once both of its neighbours have been tried. */
  #candidatesOf(trials: Trial[]): Candidate[] {
    const at = (index: number) => trials.find(({ keep }) => keep === this.#sizes[index]);
    return this.#sizes.flatMap((_, index) => {
      const [smaller, own, larger] = [at(index - 1), at(index), at(index + 1)];
      if (!smaller || !own || (!larger && index + 1 < this.#sizes.length)) return [];
      const evened = own.measured.map((loss, metric) =>
        smoothed(smaller.measured[metric], loss, larger?.measured[metric]),
      );
      return { ...own, losses: evened.map(withInterval) };
    });
  }

  /** Tries the sizes from `from` up to `to`, and then ever larger ones, until one holds. */
  async #climb(
    stage: Stage,
    methods: string[],
    [from, to]: [number, number],
    holds: (candidate: Candidate) => boolean,
  ): Promise<Pick<Finding, 'chosen' | 'closest'>> {
    const trials: Trial[] = [];
    let running = methods.map((method): Curve => ({ stage, method, candidates: [] }));
    this.#curves.push(...running);
    for (
      let start = Math.max(0, from), end = Math.max(to, ROUND_SIZES);
      start < this.#sizes.length;
      start = end, end += ROUND_SIZES
    ) {
      const names = running.map(({ method }) => method);
      trials.push(...(await this.#evaluate(stage, names, this.#sizes.slice(start, end))));
      for (const curve of running)
        curve.candidates = this.#candidatesOf(trials.filter(({ method }) => method === curve.method));
      const holding = running.flatMap(({ candidates }) => smallestHolding(candidates, holds) ?? []);
      const smallest = Math.min(...holding.map(({ keep }) => keep));
      if (holding.length > 0) return { chosen: leastLoss(holding.filter(({ keep }) => keep === smallest)) };
      const hopeful = running.filter((curve) => !isHopeless(curve, running));
      if (hopeful.length > 0) running = hopeful;
    }
    return { closest: leastLoss(running.flatMap(({ candidates }) => candidates.at(-1) ?? [])) };
  }
}
