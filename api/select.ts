import { z } from 'zod';
import type { Prototype } from '../coordinator/datasets/decoding.ts';
import { resolveSelectors } from '../coordinator/study/method-entries.ts';
import { argumentSource } from '../coordinator/study/study-source.ts';
import { InputError } from '../shared/errors.ts';
import type { ParameterValue } from '../shared/methods/parameters.ts';
import { findSelector } from '../shared/methods/selectors/registry.ts';
import type { Dataset } from './datasets.ts';
import { checkedOptions } from './options.ts';
import { type ClassReduction, type ReduceOptions, reduceTable } from './reduce.ts';

export type SelectOptions = Omit<ReduceOptions, 'progress'>;

export interface SelectResult {
  /** The kept rows' numbers in the file or in `X`, ascending from 0. Absent if the selector constructs prototypes. */
  rows?: number[];
  /** Constructed prototypes, in the data's own units. */
  prototypes?: Prototype[];
  compression: number;
  classes: ClassReduction[];
}

const selectOptionsSchema = z.strictObject({
  seed: z.uint32().optional(),
  scale: z.boolean().optional(),
  shuffle: z.boolean().optional(),
});

/** Runs one built-in selector on all rows, in this thread. It is written as in a study: `'enn'` or `{ method: 'enn', k: 5 }`. */
export async function select(
  { table, sourceRows }: Dataset,
  selector: string | { method: string; [parameter: string]: ParameterValue },
  options: SelectOptions = {},
): Promise<SelectResult> {
  const settings = checkedOptions(selectOptionsSchema, options);
  const [{ method, params }, ...more] = resolveSelectors(argumentSource, [selector]);
  if (more.length > 0) throw new InputError('select takes one value for each parameter; runStudy takes lists');
  const { rows, ...reduction } = await reduceTable(table, findSelector(method), params, settings);
  return { ...(rows && { rows: Array.from(rows, (row) => sourceRows[row]) }), ...reduction };
}
