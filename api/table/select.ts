import { z } from 'zod';
import type { Prototype } from '../../coordinator/datasets/writing/decoding.ts';
import type { ClassifierInput, SelectorInput } from '../../coordinator/study/schema.ts';
import type { Params } from '../../shared/methods/parameters.ts';
import { checkedOptions } from '../options/checked-options.ts';
import { THREADS } from '../options/limits.ts';
import type { Dataset } from './datasets.ts';
import { resolveLoneSelector } from './lone-selector.ts';
import { type ClassReduction, type ReduceOptions, reduceTable } from './reduce.ts';

export interface SelectOptions extends Omit<ReduceOptions, 'progress' | 'nominal'> {
  /** The classifier that a tuned or guided selector serves. */
  for?: ClassifierInput;
  /** The interpreter for Python plug-ins. By default `PROTOSIFT_PYTHON`. */
  python?: string;
}

export interface SelectResult {
  /** The kept rows' numbers in the file or in `X`, ascending from 0. Absent if the selector constructs prototypes. */
  rows?: number[];
  /** Constructed prototypes, in the data's own units. */
  prototypes?: Prototype[];
  compression: number;
  classes: ClassReduction[];
  /** What tuning chose. */
  chosen?: Params;
}

const selectOptionsSchema = z.strictObject({
  seed: z.uint32().optional(),
  scale: z.boolean().optional(),
  shuffle: z.boolean().optional(),
  for: z.unknown().optional(),
  python: z.string().optional(),
  threads: z.int().min(THREADS.min).max(THREADS.max).optional(),
});

/** Runs one selector on all rows. It is written as in a study: `'enn'` or `{ method: 'enn', k: 5 }`. */
export async function select(
  { table, sourceRows }: Dataset,
  selector: SelectorInput,
  options: SelectOptions = {},
): Promise<SelectResult> {
  const { python = process.env.PROTOSIFT_PYTHON, ...settings } = checkedOptions(selectOptionsSchema, options);
  const lone = await resolveLoneSelector(selector, settings.for, python);
  const { rows, ...reduction } = await reduceTable(table, lone, settings);
  return { ...(rows && { rows: Array.from(rows, (row) => sourceRows[row]) }), ...reduction };
}
