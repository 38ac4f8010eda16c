import { z } from 'zod';
import { argumentSource, checked } from '../../coordinator/study/study-source.ts';

/** Plain JavaScript would pass over a misspelt option in silence. */
export function checkedOptions<Options>(schema: z.ZodType<Options>, options: unknown): Options {
  return checked(argumentSource, schema, options, ['options']);
}

const callback = z.custom((value) => typeof value === 'function', 'must be a function');

/** The options by which a caller follows long work, and stops it. */
export const watchOptionShape = {
  signal: z.instanceof(AbortSignal),
  onProgress: callback,
  log: z.object({ info: callback, warn: callback }),
};
