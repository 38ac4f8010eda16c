import { classSizes, type LabelledPoints, rowsByClass } from '../../numeric/points.ts';
import { type Random, shuffle } from '../../numeric/random.ts';
import { roundedShare } from '../../numeric/shares.ts';
import { choice, integer, number, type Params } from '../parameters.ts';
import { equalQuotas, quotas } from './quotas.ts';

/** What every selector that takes a budget accepts. A study gives `keep` or `rows`. */
export const budgetParameters = {
  keep: number({ about: 'The fraction of rows that remain.', default: 0.1, above: 0, max: 1 }),
  rows: integer({ about: 'The number of rows that remain, in place of keep.', default: 100, min: 1 }),
  balance: choice(['proportional', 'equal', 'free'], {
    about: 'How the classes share the budget; free leaves it to a ranking.',
    default: 'proportional',
  }),
};

export const { keep } = budgetParameters;
export type Balance = typeof budgetParameters.balance.default;

export interface Budget {
  rows: number;
  /** For each class, its share of the rows. */
  quotas: Int32Array;
  /** Whether a ranking may depart from the quotas, so long as each class keeps a row. */
  isFree: boolean;
}

/** What a budget counts against, where a wrapper hands its input only some of the rows. */
export interface BudgetBase {
  /** The rows of which `keep` is a fraction. */
  rows: number;
  /** The share of `rows: N` that falls to this set. */
  share: number;
}

/** The size that parameters ask for. A plug-in may mean something else by these names, which then count for nothing. */
export function requestedSize({ keep, rows }: Params): { keep: number } | { rows: number } | undefined {
  if (typeof rows === 'number' && Number.isInteger(rows) && rows > 0) return { rows };
  return typeof keep === 'number' && keep > 0 && keep <= 1 ? { keep } : undefined;
}

export function withoutBudget(params: Params): Params {
  return Object.fromEntries(Object.entries(params).filter(([name]) => !Object.hasOwn(budgetParameters, name)));
}

/** A budget gives each class at least one row, unless it matches another selector's count. */
export function budgetFor(
  train: LabelledPoints,
  params: Params,
  { base = { rows: train.rows, share: 1 }, matchedRows }: { base?: BudgetBase; matchedRows?: number } = {},
): Budget {
  const sizes = classSizes(train.y, train.classCount);
  const size = requestedSize(params) ?? { keep: 1 };
  const wanted = 'rows' in size ? Math.round(size.rows * base.share) : roundedShare(size.keep, base.rows);
  const rows = Math.min(train.rows, matchedRows ?? Math.max(sizes.filter(Boolean).length, wanted));
  const share = params.balance === 'equal' ? equalQuotas : quotas;
  return { rows, quotas: share(sizes, rows), isFree: params.balance === 'free' };
}

/** Each class's quota drawn without replacement, in ascending order. */
export function drawRows(train: LabelledPoints, { quotas }: Pick<Budget, 'quotas'>, random: Random): Int32Array {
  const drawn = rowsByClass(train.y, train.classCount).flatMap((rows, label) => [
    ...shuffle(rows, random).subarray(0, quotas[label]),
  ]);
  return Int32Array.from(drawn).sort();
}
