import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { NOMINAL_ENCODINGS, SCALINGS } from '../../../shared/data/encoding.ts';
import { InputError, messageOf } from '../../../shared/errors.ts';
import { classifiers } from '../../../shared/methods/classifiers/registry.ts';
import { trials } from '../../../shared/methods/meta-features/trials.ts';
import { selectors } from '../../../shared/methods/selectors/registry.ts';
import { quoted } from '../../../shared/wording.ts';
import { CANDIDATES } from './candidates.ts';
import { META_SET_FORMAT, type MetaSet } from './meta-set.ts';

const fraction = z.number().min(0).max(1);
const size = z.int().positive();
const quantile = z.number().nonnegative();

const metaSetSchema: z.ZodType<MetaSet> = z
  .object({
    format: z.literal(META_SET_FORMAT),
    study: z.string(),
    protocol: z.object({
      folds: size,
      repeats: size,
      tuning: z.enum(['nested', 'best-of-grid']),
      preprocess: z.enum(['per-fold', 'whole-dataset']),
      seed: z.int().nonnegative(),
      encoding: z.object({ nominal: z.enum(NOMINAL_ENCODINGS), scale: z.enum(SCALINGS) }).optional(),
    }),
    versions: z.record(z.string(), z.string()),
    classifiers: z
      .array(
        z.object({
          label: z.string(),
          method: z.string(),
          grid: z.record(z.string(), z.array(z.union([z.number(), z.string(), z.boolean()]))),
        }),
      )
      .min(1),
    models: z.array(
      z.object({
        method: z.string(),
        features: z.array(z.enum(CANDIDATES.flat())),
        intercept: z.number(),
        weights: z.array(z.number()),
        quantile,
        gapQuantiles: z.array(quantile),
      }),
    ),
    datasets: z
      .array(
        z.object({
          name: z.string(),
          family: z.string(),
          columns: size,
          classes: size,
          measured: z.object({
            ...{ rows: size, testedRows: size, enn: fraction, ib2: fraction },
            ...{ knn: fraction, forest: fraction, naiveBayes: fraction, sampledSvm: fraction, sampledKnn: fraction },
            ...{ boosting: fraction, sampledSvmOnSample: fraction },
          }),
          accuracies: z.array(fraction),
        }),
      )
      .min(1),
  })
  .refine(
    ({ classifiers, models }) =>
      models.length === classifiers.length &&
      models.every(
        (model) => model.weights.length === model.features.length && model.gapQuantiles.length === models.length,
      ),
    'its models do not fit its classifiers',
  );

/** The methods whose version is not the one that computed the meta-set. */
export function staleMethods({ versions }: Pick<MetaSet, 'versions'>): string[] {
  const current = new Map([...classifiers, ...selectors, trials].map(({ name, version }) => [name, String(version)]));
  return Object.keys(versions).filter((name) => current.get(name) !== versions[name]);
}

/** What every format has, so that an old file is told from one that is no meta-set. */
const originSchema = z.object({ format: z.int(), study: z.string(), versions: z.record(z.string(), z.string()) });

function parsed<Value>(file: string, schema: z.ZodType<Value>): Value {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? [issue.path.join('.'), issue.message].filter(Boolean).join(': ') : messageOf(error);
    throw new InputError(`cannot be read as a meta-set (${cause}); "protosift meta-set" writes one`, { file });
  }
}

export function readMetaSet(file: string): MetaSet {
  const origin = parsed(file, originSchema);
  const stale = staleMethods(origin);
  if (stale.length === 0 && origin.format === META_SET_FORMAT) return parsed(file, metaSetSchema);
  throw new InputError(
    `it was computed by another version of ${stale.join(', ') || 'protosift'}. Rebuild it from the file and the ` +
      `output folder of the study ${quoted(origin.study)}; only what has changed is computed:\n` +
      `  protosift run STUDY --out FOLDER\n  protosift meta-set FOLDER --out ${file}`,
    { file },
  );
}

/** JSON with a line for each model and dataset. */
export function metaSetText(metaSet: MetaSet): string {
  const fields = Object.entries(metaSet).map(([key, value]) => {
    const text = Array.isArray(value)
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
    return `  "${key}": ${text}`;
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}
