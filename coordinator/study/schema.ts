import { z } from 'zod';
import { DEFAULT_ENCODING, NOMINAL_ENCODINGS, SCALINGS } from '../../shared/data/encoding.ts';
import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import type { Method } from '../../shared/methods/method.ts';
import {
  describeAccepted,
  type Parameter,
  type Parameters,
  type ParameterValue,
} from '../../shared/methods/parameters.ts';
import { budgetParameters } from '../../shared/methods/selectors/budget.ts';
import { selectors, wrappers } from '../../shared/methods/selectors/registry.ts';
import type { Selector } from '../../shared/methods/selectors/selector.ts';
import { COPY_RULES } from '../../shared/study/manifest.ts';
import { readOptionsShape } from '../datasets/formats/read-options.ts';
import { analysisSchema } from './analysis-schema.ts';
import { STUDY_LIMITS } from './limits.ts';
import type { KeyPath, StudySource } from './study-source.ts';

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

/** Values from which the inner folds choose. */
export type Tuned<Values = Setting> = { tune: Values };

export function isTuned(setting: unknown): setting is Tuned {
  return typeof setting === 'object' && setting !== null && 'tune' in setting;
}

/** One value, several, or several to tune. */
function settingSchema(value: z.ZodType, hasRanges: boolean, accepted: string): z.ZodType {
  const several = [z.array(value).min(1, 'must not be empty'), ...(hasRanges ? [rangeSchema] : [])];
  const error = `must be ${accepted}; or a list of such values${hasRanges ? ', {from, to, step}' : ''}, or {tune: [...]}`;
  return z.union([value, ...several, z.strictObject({ tune: z.union(several) })], { error });
}

/** Bounds are checked on the expanded values, where a range's members are known. */
function parameterSchemas(parameters: Parameters): z.ZodRawShape {
  const schemaOf = (parameter: Parameter): z.ZodType => {
    const accepted = describeAccepted(parameter);
    const isNumber = parameter.kind === 'integer' || parameter.kind === 'number';
    const value = parameter.kind === 'choice' ? z.enum(parameter.choices) : isNumber ? z.number() : z.boolean();
    return settingSchema(value, isNumber, accepted).optional().describe(`${parameter.about} (${accepted})`);
  };
  return Object.fromEntries(Object.entries(parameters).map(([key, parameter]) => [key, schemaOf(parameter)]));
}

/** The keys of a selector's entry that are no parameters. */
export interface SelectorKeys {
  label?: string;
  /** The labels of the selectors whose numbers of rows are its budget. */
  match?: string | string[];
  /** `minority`, or classes. All their rows stay. */
  protect?: ParameterValue | ParameterValue[];
  /** The classifier that guides it. */
  for?: ClassifierInput;
}

export interface MethodEntry extends SelectorKeys {
  method: string;
  [parameter: string]: Setting | Tuned | ClassifierInput | undefined;
}

/** Null is Python's None. */
export type PluginSetting = ParameterValue | null | (ParameterValue | null)[] | Range;

/** Every other key is a parameter of the plug-in. */
export type PluginEntry = ({ plugin: string } | { python: string }) & {
  label?: string;
  files?: string[];
  [parameter: string]: PluginSetting | Tuned<PluginSetting> | undefined;
};

/** As in `{ chain: [enn, cnn] }` or `{ bagging: drop3, rounds: 10 }`. */
export interface WrapperEntry {
  label?: string;
  [key: string]: SelectorInput | SelectorInput[] | Setting | Tuned | undefined;
}

export type ClassifierInput = string | MethodEntry | PluginEntry;
export type SelectorInput = string | MethodEntry | PluginEntry | WrapperEntry;

export function isPluginEntry(value: unknown): value is PluginEntry {
  return typeof value === 'object' && value !== null && ('plugin' in value || 'python' in value);
}

export function wrapperOf(value: unknown): Selector | undefined {
  if (typeof value !== 'object' || value === null || 'method' in value || isPluginEntry(value)) return undefined;
  return wrappers.find(({ name }) => name in value);
}

/** A wrapper's entry holds those of its inputs. Each comes with its path. */
export function inputsOf(source: StudySource, value: unknown, path: KeyPath): [unknown, KeyPath][] {
  const name = wrapperOf(value)?.name;
  if (name === undefined) return [];
  // An alias can make an entry its own input.
  if (path.filter((key) => typeof key === 'string').length > STUDY_LIMITS.nesting)
    throw source.mistake(path.slice(0, 2), `selectors are nested more than ${STUDY_LIMITS.nesting} deep`);
  const given = (value as Record<string, unknown>)[name];
  return Array.isArray(given)
    ? given.map((input, index) => [input, [...path, name, index]])
    : [[given, [...path, name]]];
}

const scalar = z.union([z.number(), z.string(), z.boolean()]);
const labelKey = { label: label.optional().describe('Its name in tables.') };
const oneOrMore = (item: z.ZodType, error: string) => z.union([item, z.array(item).min(1)], { error }).optional();
const nested = (error: string) => z.union([text, z.record(z.string(), z.unknown())], { error });

export const selectorKeySchemas = {
  match: oneOrMore(text, "must be a selector's label, or a list of them").describe(
    'In place of keep, the label of a selector: as many rows remain as it kept in that fold.',
  ),
  protect: oneOrMore(scalar, 'must be minority, or a list of classes').describe(
    'Classes whose rows all stay, on top of any budget: minority, or a list.',
  ),
};
export const guideSchema = nested('must be a classifier').optional().describe('The classifier that guides it.');

export function classifierEntrySchema({ name, about, parameters }: Method): z.ZodObject {
  return z.strictObject({ method: z.literal(name), ...labelKey, ...parameterSchemas(parameters) }).describe(about);
}

export function selectorEntrySchema({ name, about, parameters, budget, inputs, guide }: Selector): z.ZodObject {
  const several = 'must be a list of two selectors or more, each written out';
  const wrapped =
    inputs?.count === 'one'
      ? nested('must be one selector')
      : z.array(nested('must be a selector'), { error: several }).min(2, several);
  return z
    .strictObject({
      ...(inputs ? { [name]: wrapped } : { method: z.literal(name) }),
      ...labelKey,
      ...(budget && { ...parameterSchemas(budgetParameters), match: selectorKeySchemas.match }),
      ...parameterSchemas(parameters),
      protect: selectorKeySchemas.protect,
      ...(guide && { for: guideSchema }),
    })
    .describe(about);
}

export const budgetSchemas = parameterSchemas(budgetParameters);

function pluginEntrySchema(target: z.ZodRawShape, value: z.ZodType): z.ZodObject {
  const files = z.array(text, { error: 'must be a list of files' }).optional();
  return z
    .object({
      ...target,
      ...labelKey,
      files: files.describe('Files that it first reads during a call. Editing one computes its results again.'),
    })
    .catchall(settingSchema(value, true, 'a number, text, true or false'));
}

export const pluginEntrySchemas = {
  plugin: pluginEntrySchema({ plugin: text.describe('A JavaScript or TypeScript file, as in ./mine.mjs.') }, scalar),
  python: pluginEntrySchema(
    { python: text.describe('A Python file or an installed name, as in ./mine.py:select or sklearn.svm.SVC.') },
    scalar.nullable(),
  ),
};

export const datasetEntrySchema = z.strictObject({
  path: text.describe('A file or glob, relative to the study file, or a catalogue name such as keel:phoneme.'),
  name: label.optional().describe('Its name in tables; by default the file name without extensions.'),
  ...readOptionsShape,
});
export type DatasetEntry = z.infer<typeof datasetEntrySchema>;

const share = z.number().min(0).lt(1, 'must be below 1, as in 0.2 for a fifth');

function studySchemaWith<Entry extends z.ZodType>(dataset: Entry, selector: Entry, classifier: Entry) {
  const list = (entry: Entry, max: number) =>
    z
      .array(entry, { error: 'must be a list' })
      .min(1, 'must not be empty')
      .max(max, `must have at most ${max} entries`);
  return z.strictObject({
    $schema: z.string().optional(),
    name: label.optional().describe("Names the run and its folder; by default the study file's name."),
    datasets: list(dataset, STUDY_LIMITS.datasets).describe('Paths, globs, catalogue names, or entries.'),
    selectors: list(selector, STUDY_LIMITS.selectors).describe(
      'Names or entries. A list of values makes a selector of each.',
    ),
    classifiers: list(classifier, STUDY_LIMITS.classifiers).describe(
      'Names or entries. Lists of values make one tuning grid.',
    ),
    folds: wholeNumber(2, STUDY_LIMITS.folds).default(10).describe('Stratified cross-validation folds.'),
    repeats: wholeNumber(1, STUDY_LIMITS.repeats).default(1).describe('How often the folds are drawn afresh.'),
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
        nominal: z.enum(NOMINAL_ENCODINGS).default(DEFAULT_ENCODING.nominal).describe('How categories become numbers.'),
        scale: z.enum(SCALINGS).default(DEFAULT_ENCODING.scale).describe('How numbers are scaled.'),
      })
      .prefault({}),
    noise: z
      .union([share, z.array(share).min(1).max(STUDY_LIMITS.noiseLevels)], {
        error: 'must be a share from 0 to below 1, or a list of such shares',
      })
      .default(0)
      .describe('The share of training labels that is moved to another class. Each level has its own ranks.'),
    seed: wholeNumber(0, 0xffffffff).default(1).describe('All randomness follows from it.'),
    analysis: analysisSchema.prefault({}),
    meta: z
      .strictObject({
        caseBMaxRows: wholeNumber(0, Number.MAX_SAFE_INTEGER)
          .default(5_000)
          .describe('Case B leaves out larger datasets.'),
        trials: z.boolean().default(true).describe('Also runs the trials that a meta-set needs.'),
      })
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
  selectors: SelectorInput[];
  classifiers: ClassifierInput[];
};

/** The same schema, for editors. */
export function studyJsonSchema(): object {
  const anyOf = (methods: readonly Method[], entries: z.ZodType[]): z.ZodType =>
    z.union([z.enum(methods.map(({ name }) => name)), ...entries, ...Object.values(pluginEntrySchemas)]);
  const schema = studySchemaWith<z.ZodType>(
    z.union([text, datasetEntrySchema]),
    anyOf(selectors, [...selectors, ...wrappers].map(selectorEntrySchema)),
    anyOf(classifiers, classifiers.map(classifierEntrySchema)),
  );
  return z.toJSONSchema(schema.meta({ title: 'protosift study' }), { io: 'input', target: 'draft-7' });
}
