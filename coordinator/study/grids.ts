import {
  accepts,
  describeAccepted,
  type Parameter,
  type ParameterValue,
  type Params,
} from '../../shared/methods/parameters.ts';
import { STUDY_LIMITS } from './limits.ts';
import type { Range, Setting } from './schema.ts';

export type Refuse = (cause: string) => Error;

/** `value` = `digits` x 10^`exponent`, exactly as it is written. */
function decimalOf(value: number): { digits: bigint; exponent: number } {
  const [mantissa, exponent] = value.toExponential().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

/** In decimal: in binary, 0.05 to 0.6 by 0.05 would hold 0.15000000000000002 and could miss its end. */
function expandRange({ from, to, step = 1 }: Range, refuse: Refuse): number[] {
  if (to < from) throw refuse(`has an empty range, from ${from} to ${to}`);
  const decimals = [from, to, step].map(decimalOf);
  const unit = Math.min(...decimals.map(({ exponent }) => exponent));
  const [first, last, stride] = decimals.map(({ digits, exponent }) =>
    BigInt(`${digits}${'0'.repeat(exponent - unit)}`),
  );
  const length = Number((last - first) / stride) + 1;
  if (length > STUDY_LIMITS.gridCells) throw refuse(`has ${length} values; the limit is ${STUDY_LIMITS.gridCells}`);
  return Array.from({ length }, (_, index) => Number(`${first + BigInt(index) * stride}e${unit}`));
}

export function valuesOf(setting: Setting, refuse: Refuse): ParameterValue[] {
  if (Array.isArray(setting)) return [...new Set(setting)];
  return typeof setting === 'object' ? expandRange(setting, refuse) : [setting];
}

export function acceptedValues(parameter: Parameter, setting: Setting, refuse: Refuse): ParameterValue[] {
  const values = valuesOf(setting, refuse);
  const wrong = values.find((value) => !accepts(parameter, value));
  if (wrong !== undefined) throw refuse(`must be ${describeAccepted(parameter)}, not ${wrong}`);
  return values;
}

/** Every way to take one item of each list, the last list changing fastest. */
export function product<Item>(lists: readonly (readonly Item[])[], limit: number, refuse: Refuse): Item[][] {
  const count = lists.reduce((total, list) => total * list.length, 1);
  if (count > limit) throw refuse(`has ${count} combinations of values; the limit is ${Math.floor(limit)}`);
  return lists.reduce<Item[][]>((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);
}

export function combinations(
  axes: readonly { name: string; values: readonly ParameterValue[] }[],
  limit: number,
  refuse: Refuse,
): Params[] {
  const pairs = axes.map(({ name, values }) => values.map((value) => [name, value] as const));
  return product(pairs, limit, refuse).map((cell) => Object.fromEntries(cell));
}
