import { allRows, type LabelledPoints, presentClasses, takeRows } from '../../numeric/points.ts';
import type { Random } from '../../numeric/random.ts';
import type { Method, Shape } from '../method.ts';
import type { Parameters, Params, ValuesOf } from '../parameters.ts';

/** Kept row numbers in ascending order, or constructed prototypes. */
export type Selection = Int32Array | LabelledPoints;

export interface SelectionContext {
  random: Random;
  /** Told now and then what share of the work is done. */
  progress?: (fraction: number) => void;
  /** For `random` as a control: how many rows the selector that it matches kept. */
  matchedRows?: number;
}

export type SelectorFamily =
  'baseline' | 'noise filter' | 'condenser' | 'hybrid' | 'sampler' | 'prototypes' | 'plug-in';

export interface Selector<Declared extends Parameters = Parameters> extends Method<Declared> {
  family: SelectorFamily;
  /** Why these values cannot go together, if they cannot. */
  conflict?(params: ValuesOf<Declared>): string | undefined;
  /** Rough seconds on one core. It orders and batches tasks, and changes no result. */
  cost(shape: Shape, params: ValuesOf<Declared>): number;
  /** The selectors of a fold get the same `train` object, so shared work can be cached under it in a WeakMap. */
  select(train: LabelledPoints, params: ValuesOf<Declared>, context: SelectionContext): Selection | Promise<Selection>;
}

export function defineSelector<Declared extends Parameters>(selector: Selector<Declared>): Selector<Declared> {
  return selector;
}

export function isKeptRows(selection: Selection): selection is Int32Array {
  return selection instanceof Int32Array;
}

/** The way to call a selector: it holds the rules that all of them share. */
export async function runSelector(
  selector: Selector,
  train: LabelledPoints,
  params: Params,
  context: SelectionContext,
): Promise<Selection> {
  const hasNoBorder = presentClasses(train.y, train.classCount).length < 2 && !('keep' in selector.parameters);
  if (train.rows === 0 || hasNoBorder) return allRows(train.rows);
  return selector.select(train, params, context);
}

/** The training set that a selection leaves. */
export function reducedSet(train: LabelledPoints, selection: Selection): LabelledPoints {
  if (!isKeptRows(selection)) return selection;
  return selection.length === train.rows ? train : takeRows(train, selection);
}
