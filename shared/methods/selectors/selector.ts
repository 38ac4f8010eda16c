import type { Folds } from '../../data/folds.ts';
import { InputError } from '../../errors.ts';
import { allRows, type LabelledPoints, presentClasses, takeRows } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import type { Classifier } from '../classifiers/classifier.ts';
import type { Method, Shape } from '../method.ts';
import type { Parameters, Params, ValuesOf } from '../parameters.ts';
import { type Balance, type Budget, type BudgetBase, budgetFor, drawRows, requestedSize } from './budget.ts';
import type { Ranking } from './ranking.ts';

/** Kept row numbers in ascending order, or constructed prototypes. */
export type Selection = Int32Array | LabelledPoints;

export type Output = 'rows' | 'ranking' | 'prototypes';

/** A selector that a wrapper was given. What it keeps is numbered as the wrapper's training rows are. */
export interface Input {
  /** Selects from what an earlier selector left, or from all rows. Its budget counts against all rows. */
  after(earlier?: Selection): Promise<Selection>;
  /** Selects from a sample, with a budget in proportion. */
  within(sample: Int32Array, seed: number): Promise<Selection>;
  /** The same for each of several samples that share no row. They may be worked on at once. */
  withinEach(parts: readonly Part[], progress?: (fraction: number) => void): Promise<Selection[]>;
}

export interface Part {
  sample: Int32Array;
  seed: number;
}

/** The classifier that a selector was given. */
export interface Guide {
  classifier: Classifier;
  grid: readonly Params[];
  /** For out-of-fold scores: folds of the training rows that keep groups and copies together. */
  folds(count: number, random: Random): Folds;
}

export interface SelectionContext {
  random: Random;
  /** Told now and then what share of the work is done. */
  progress?: (fraction: number) => void;
  /** For a selector that takes a budget and returns no ranking. */
  budget: Budget;
  inputs: readonly Input[];
  guide?: Guide;
}

export type SelectorFamily =
  | 'baseline'
  | 'noise filter'
  | 'condenser'
  | 'hybrid'
  | 'sampler'
  | 'undersampler'
  | 'prototypes'
  | 'wrapper'
  | 'plug-in';

/** All that other code may know of a selector. */
export interface Abilities {
  /** By default `rows`. A ranking takes a budget, but must not depend on it. */
  returns?: Output | ((params: Params, inputs: Output[]) => Output);
  /** Whether it takes `keep`, `rows`, `balance` and `match`; if so, its default balance. */
  budget?: Balance;
  /** The selectors that it takes, and whether they must keep real rows. */
  inputs?: { count: 'one' | 'several'; needRows: boolean };
  /** It takes a classifier, which `for` names. Without a default, that is the classifier being scored. */
  guide?: { default?: string; needsScores: boolean | 'probabilities' };
  /** The yardstick that it is for the others. */
  reference?: 'all rows' | 'chance';
}

export interface Selector<Declared extends Parameters = Parameters> extends Method<Declared>, Abilities {
  family: SelectorFamily;
  /** Why these values cannot go together, if they cannot. */
  conflict?(params: ValuesOf<Declared>): string | undefined;
  /** The depth of the `neighbourLists` that it starts with, so that they can be found beforehand. */
  neighbours?(params: ValuesOf<Declared>): number;
  /** Rough seconds on one core, without its inputs. It orders and batches tasks, and changes no result. */
  cost(shape: Shape, params: ValuesOf<Declared>): number;
  /** How many times it runs each input, or fits its guide, and on what share of the rows. By default once, on all. */
  calls?(shape: Shape, params: ValuesOf<Declared>): { times: number; share: number };
  /** The selectors of a fold get the same `train` object, so shared work can be cached under it in a WeakMap. */
  select(
    train: LabelledPoints,
    params: ValuesOf<Declared>,
    context: SelectionContext,
  ): Selection | Ranking | Promise<Selection | Ranking>;
}

export function defineSelector<Declared extends Parameters>(selector: Selector<Declared>): Selector<Declared> {
  return selector;
}

export function outputOf({ returns = 'rows' }: Abilities, params: Params, inputs: Output[] = []): Output {
  return typeof returns === 'function' ? returns(params, inputs) : returns;
}

export function isKeptRows(selection: Selection): selection is Int32Array {
  return selection instanceof Int32Array;
}

export function sizeOf(selection: Selection): number {
  return isKeptRows(selection) ? selection.length : selection.rows;
}

export interface Call extends Omit<SelectionContext, 'budget' | 'inputs'> {
  inputs?: readonly Input[];
  base?: BudgetBase;
  /** In place of the budget's size: how many rows the selector that it matches kept. */
  matchedRows?: number;
  /** Holds the ranking from one budget's call to the next. */
  shared?: { ranking?: Ranking };
}

/** The way to call a selector: it holds the rules that all of them share. */
export async function runSelector(
  selector: Selector,
  train: LabelledPoints,
  params: Params,
  { inputs = [], shared = {}, ...call }: Call,
): Promise<Selection> {
  if (train.rows === 0) return allRows(0);
  const budget = budgetFor(train, { balance: selector.budget ?? 'proportional', ...params }, call);
  const needsBorder = selector.family === 'plug-in' || selector.guide || !(selector.budget || selector.inputs);
  if (needsBorder && presentClasses(train.y, train.classCount).length < 2)
    return selector.budget ? drawRows(train, budget, call.random) : allRows(train.rows);

  const answer = shared.ranking ?? (await selector.select(train, params, { ...call, budget, inputs }));
  const isExpected = outputOf(selector, params) === 'ranking';
  if (!('cut' in answer)) {
    if (isExpected) throw new InputError(`${selector.name} was given a budget, so it must return a score for each row`);
    return answer;
  }
  if (!isExpected && !requestedSize(params))
    throw new InputError(`${selector.name} returned a ranking, which needs a budget: give it keep or rows`);
  if (isExpected) shared.ranking = answer;
  return answer.cut(budget);
}

/** The training set that a selection leaves. */
export function reducedSet(train: LabelledPoints, selection: Selection): LabelledPoints {
  if (!isKeptRows(selection)) return selection;
  return selection.length === train.rows ? train : takeRows(train, selection);
}
