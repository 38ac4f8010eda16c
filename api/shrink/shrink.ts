import { z } from 'zod';
import type { ShrinkResult } from '../../coordinator/shrinking/result.ts';
import { METRICS } from '../../shared/study/analysis-settings.ts';
import { COPY_RULES } from '../../shared/study/manifest.ts';
import { checkedOptions, watchOptionShape } from '../options/checked-options.ts';
import { THREADS } from '../options/limits.ts';
import type { Dataset } from '../table/datasets.ts';
import type { ShrinkOptions } from './options.ts';

const shrinkOptionsSchema = z
  .strictObject({
    for: z.unknown(),
    maxLoss: z.number().gt(0).lt(100, 'must be below 100'),
    rows: z.int().min(1),
    metric: z.enum(METRICS),
    positive: z.unknown(),
    copies: z.enum(COPY_RULES),
    seed: z.uint32(),
    threads: z.int().min(THREADS.min).max(THREADS.max),
    python: z.string(),
    ...watchOptionShape,
  })
  .partial();

/** Finds the smallest training set that costs a classifier at most `maxLoss` points, or the best one of `rows` rows. */
export async function shrink(
  dataset: Pick<Dataset, 'table' | 'sourceRows' | 'checkForFolds'>,
  options: ShrinkOptions = {},
): Promise<ShrinkResult> {
  checkedOptions(shrinkOptionsSchema, options);
  dataset.checkForFolds?.();
  // Most of the program lies behind it, and one who only selects needs none of that.
  const { shrinkTable } = await import('./shrink-table.ts');
  return shrinkTable(dataset, { ...options, python: options.python ?? process.env.PROTOSIFT_PYTHON });
}
