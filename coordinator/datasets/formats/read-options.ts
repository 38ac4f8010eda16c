import { z } from 'zod';
import { READ_OPTION_HELP as HELP } from './read-option-help.ts';

const nameOrPosition = z.union([z.string(), z.int().min(1)]);
const columns = z.array(nameOrPosition);

export const readOptionsShape = {
  class: nameOrPosition.optional().describe(HELP.class),
  ignore: columns.optional().describe(HELP.ignore),
  nominal: columns.optional().describe(HELP.nominal),
  numeric: columns.optional().describe(HELP.numeric),
  missing: z
    .array(z.union([z.string(), z.number()]))
    .optional()
    .describe(HELP.missing),
  dropUnlabelled: z.boolean().optional().describe(HELP.dropUnlabelled),
  similarLabels: z.enum(['merge', 'keep']).optional().describe(HELP.similarLabels),
  foldColumn: nameOrPosition.optional().describe(HELP.foldColumn),
  groupColumn: nameOrPosition.optional().describe(HELP.groupColumn),
  timeColumn: nameOrPosition.optional().describe(HELP.timeColumn),
  test: z.string().min(1).optional().describe(HELP.test),
  labels: z.string().min(1).optional().describe(HELP.labels),
  delimiter: z.string().min(1).optional().describe(HELP.delimiter),
  decimal: z.enum(['.', ',']).optional().describe(HELP.decimal),
  header: z.boolean().optional().describe(HELP.header),
  skip: z.int().min(0).optional().describe(HELP.skip),
  encoding: z.string().optional().describe(HELP.encoding),
  sheet: nameOrPosition.optional().describe(HELP.sheet),
} satisfies Record<keyof typeof HELP, z.ZodType>;

/** How to read a data file. A column is given by its name, or by its position counted from 1. */
export type ReadOptions = z.infer<z.ZodObject<typeof readOptionsShape>>;

export type DecimalMark = '.' | ',';
