import type { z } from 'zod';
import { argumentSource, checked } from '../coordinator/study/study-source.ts';

/** Plain JavaScript would pass over a misspelt option in silence. */
export function checkedOptions<Options>(schema: z.ZodType<Options>, options: unknown): Options {
  return checked(argumentSource, schema, options, ['options']);
}
