import { z } from 'zod';
import { READ_OPTION_HELP as HELP, type ReadOptions } from './read-options.ts';

const nameOrPlace = z.union([z.string(), z.int().min(1)]);
const columns = z.array(nameOrPlace);

/** Apart from `read-options.ts`, so that loading a file does not load zod. */
export const readOptionsShape = {
  class: nameOrPlace.optional().describe(HELP.class),
  ignore: columns.optional().describe(HELP.ignore),
  nominal: columns.optional().describe(HELP.nominal),
  numeric: columns.optional().describe(HELP.numeric),
  missing: z
    .array(z.union([z.string(), z.number()]))
    .optional()
    .describe(HELP.missing),
  dropUnlabelled: z.boolean().optional().describe(HELP.dropUnlabelled),
  similarLabels: z.enum(['merge', 'keep']).optional().describe(HELP.similarLabels),
  foldColumn: nameOrPlace.optional().describe(HELP.foldColumn),
  groupColumn: nameOrPlace.optional().describe(HELP.groupColumn),
  timeColumn: nameOrPlace.optional().describe(HELP.timeColumn),
  test: z.string().min(1).optional().describe(HELP.test),
  delimiter: z.string().min(1).optional().describe(HELP.delimiter),
  decimal: z.enum(['.', ',']).optional().describe(HELP.decimal),
  header: z.boolean().optional().describe(HELP.header),
  skip: z.int().min(0).optional().describe(HELP.skip),
  encoding: z.string().optional().describe(HELP.encoding),
  sheet: nameOrPlace.optional().describe(HELP.sheet),
} satisfies { [Name in keyof Required<ReadOptions>]: z.ZodType<ReadOptions[Name]> };
