import { z } from 'zod';
import { DEFAULT_ENCODING, NOMINAL_ENCODINGS, SCALINGS } from '../../shared/data/encoding.ts';
import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import type { Method } from '../../shared/methods/method.ts';
import { describeAccepted, type Parameter, type ParameterValue } from '../../shared/methods/parameters.ts';
import { selectors } from '../../shared/methods/selectors/registry.ts';
import { readOptionsShape } from '../datasets/read-options-schema.ts';
import { COPY_RULES } from '../datasets/splitting.ts';
import { analysisSchema } from './analysis-schema.ts';
import { STUDY_LIMITS } from './limits.ts';

const text = z.string({ error: 'must be text; put it in quotes' }).min(1, 'must not be empty');
// biome-ignore lint/suspicious/noControlCharactersInRegex: a name must not steer the terminal
const label = text.max(200).regex(/^[^\u0000-\u001f\u007f]*$/, 'must not hold control characters');

function wholeNumber(min: number, max: number): z.ZodInt {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.int({ error }).min(min, error).max(max, error);
}

const rangeSchema = z.strictObject({ from: z.number(), to: z.number(), step: z.number().positive().optional() });
export type Range = z.infer<typeof rangeSchema>;
export type Setting = ParameterValue | ParameterValue[] | Range;

/** Bounds are checked on the expanded values, where a range's members are known. */
function settingSchema(parameter: Parameter): z.ZodType<Setting | undefined> {
  const accepted = describeAccepted(parameter);
  const isNumber = parameter.kind === 'integer' || parameter.kind === 'number';
  const value = parameter.kind === 'choice' ? z.enum(parameter.choices) : isNumber ? z.number() : z.boolean();
  const error = `must be ${accepted}; or a list of such values${isNumber ? ', or {from, to, step}' : ''}`;
  return z
    .union([value, z.array(value).min(1, 'must not be empty'), ...(isNumber ? [rangeSchema] : [])], { error })
    .optional()
    .describe(`${parameter.about} (${accepted})`);
}

export interface MethodEntry {
  method: string;
  label?: string;
  /** For the selector `random`: the labels of the selectors whose numbers of rows it is to draw. */
  match?: string | string[];
  [parameter: string]: Setting | undefined;
}

export function methodEntrySchema({ name, about, parameters }: Method): z.ZodObject {
  const match = z.union([text, z.array(text).min(1)], { error: "must be a selector's label, or a list of them" });
  return z
    .strictObject({
      method: z.literal(name),
      label: label.optional().describe('Its name in tables.'),
      ...(name === 'random' && { match: match.optional().describe('Draw as many rows as this selector keeps.') }),
      ...Object.fromEntries(Object.entries(parameters).map(([key, parameter]) => [key, settingSchema(parameter)])),
    })
    .describe(about);
}

/** Null is Python's None. */
export type PluginSetting = ParameterValue | null | (ParameterValue | null)[] | Range;

/** Every other key is a parameter of the plug-in. */
export type PluginEntry = ({ plugin: string } | { python: string }) & {
  label?: string;
  files?: string[];
  [parameter: string]: PluginSetting | undefined;
};

function pluginEntrySchema(target: z.ZodRawShape, value: z.ZodType): z.ZodObject {
  const error = 'must be a number, text, true or false; or a list of such values, or {from, to, step}';
  return z
    .object({
      ...target,
      label: label.optional().describe('Its name in tables.'),
      files: z
        .array(text, { error: 'must be a list of files' })
        .optional()
        .describe('Files that it reads. Editing one computes its results again.'),
    })
    .catchall(z.union([value, z.array(value).min(1, 'must not be empty'), rangeSchema], { error }));
}

const scalar = z.union([z.number(), z.string(), z.boolean()]);
export const pluginEntrySchemas = {
  plugin: pluginEntrySchema({ plugin: text.describe('A JavaScript or TypeScript file, as in ./mine.mjs.') }, scalar),
  python: pluginEntrySchema(
    { python: text.describe('As in ./mine.py:select or imblearn.under_sampling.TomekLinks.') },
    scalar.nullable(),
  ),
};

export const datasetEntrySchema = z.strictObject({
  path: text.describe('A file or glob, relative to the study file, or a catalogue name such as keel:phoneme.'),
  name: label.optional().describe('Its name in tables; by default the file name without extensions.'),
  ...readOptionsShape,
});
export type DatasetEntry = z.infer<typeof datasetEntrySchema>;

function studySchemaWith<Entry extends z.ZodType>(dataset: Entry, selector: Entry, classifier: Entry) {
  const list = (entry: Entry, max: number) =>
    z
      .array(entry, { error: 'must be a list' })
      .min(1, 'must not be empty')
      .max(max, `must have at most ${max} entries`);
  return z.strictObject({
    $schema: z.string().optional(),
    name: label.optional().describe('By default the name of the study file.'),
    datasets: list(dataset, STUDY_LIMITS.datasets),
    selectors: list(selector, STUDY_LIMITS.selectors),
    classifiers: list(classifier, STUDY_LIMITS.classifiers),
    folds: wholeNumber(2, STUDY_LIMITS.folds).default(10).describe('Stratified cross-validation folds.'),
    repeats: wholeNumber(1, STUDY_LIMITS.repeats).default(1),
    tuning: z
      .enum(['nested', 'best-of-grid'])
      .default('nested')
      .describe('best-of-grid picks by test accuracy, and is optimistic.'),
    preprocess: z
      .enum(['per-fold', 'whole-dataset'])
      .default('per-fold')
      .describe('whole-dataset lets encoding and scaling see test rows.'),
    copies: z.enum(COPY_RULES).default('together').describe('apart lets a row be tested after training on its copy.'),
    encoding: z
      .strictObject({
        nominal: z.enum(NOMINAL_ENCODINGS).default(DEFAULT_ENCODING.nominal),
        scale: z.enum(SCALINGS).default(DEFAULT_ENCODING.scale),
      })
      .prefault({}),
    seed: wholeNumber(0, 0xffffffff).default(1),
    analysis: analysisSchema.prefault({}),
    meta: z
      .strictObject({ caseBMaxRows: wholeNumber(0, Number.MAX_SAFE_INTEGER).default(5_000) })
      .optional()
      .describe('Asks for the meta-learning analysis.'),
  });
}

/** Entries are checked one by one afterwards, each by the schema that it names, so that a mistake has one cause. */
export const studySchema = studySchemaWith(z.unknown(), z.unknown(), z.unknown());
export type Study = z.infer<typeof studySchema>;

/** A study as a user writes it. */
export type StudyInput = Omit<z.input<typeof studySchema>, 'datasets' | 'selectors' | 'classifiers'> & {
  datasets: (string | DatasetEntry)[];
  selectors: (string | MethodEntry | PluginEntry)[];
  classifiers: (string | MethodEntry | PluginEntry)[];
};

/** The same schema, for editors. */
export function studyJsonSchema(): object {
  const anyOf = (methods: readonly Method[]): z.ZodType =>
    z.union([
      z.enum(methods.map(({ name }) => name)),
      ...methods.map(methodEntrySchema),
      ...Object.values(pluginEntrySchemas),
    ]);
  const schema = studySchemaWith<z.ZodType>(z.union([text, datasetEntrySchema]), anyOf(selectors), anyOf(classifiers));
  return z.toJSONSchema(schema.meta({ title: 'protosift study' }), { io: 'input', target: 'draft-7' });
}
