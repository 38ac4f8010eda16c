import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { InputError, unknownName } from '../../shared/errors.ts';
import type { ParameterValue } from '../../shared/methods/parameters.ts';
import { budgetParameters } from '../../shared/methods/selectors/budget.ts';
import { type PluginFinder, withFinder } from '../../shared/plugins/finder.ts';
import { type LocalPlugin, type Role, titleOf } from '../../shared/plugins/plugin.ts';
import type { SelectorSpec } from '../../shared/study/manifest.ts';
import { type Axis, axisOf, formOf } from './entries.ts';
import { valuesOf } from './grids.ts';
import {
  budgetSchemas,
  inputsOf,
  isPluginEntry,
  isTuned,
  type PluginEntry,
  type PluginSetting,
  pluginEntrySchemas,
  type SelectorKeys,
  type Setting,
  type Study,
  selectorKeySchemas,
} from './schema.ts';
import { checked, type KeyPath, type StudySource } from './study-source.ts';

export interface FoundPlugin {
  local: LocalPlugin;
  /** What its entry lists under `files`. */
  listed: string[];
  /** What a manifest holds of it. */
  identity: Pick<SelectorSpec, 'method' | 'version' | 'plugin'>;
  written: SelectorKeys;
  axes: Axis[];
  /** It is to return a ranking, from which its budget is cut. */
  ranks?: true;
}

/** By the place of their entries, as in `selectors,2`. */
export type StudyPlugins = ReadonlyMap<string, FoundPlugin>;

/**
 * Values that JSON would spoil go to Python as the text of a literal.
 * To scikit-learn, `max_features: 1.0` is every column and `max_features: 1` is one.
 */
function pythonValues(source: StudySource, setting: PluginSetting, path: KeyPath): ParameterValue[] {
  const literal = (value: ParameterValue | null, ...places: KeyPath[]): ParameterValue => {
    if (value === null) return 'None';
    const isFloat = /^-?\d+$/.test(`${value}`) && places.some((place) => source.isFloat?.([...path, ...place]));
    return isFloat ? `${value}.0` : value;
  };
  if (Array.isArray(setting)) return [...new Set(setting.map((value, place) => literal(value, [place])))];
  if (typeof setting !== 'object' || setting === null) return [literal(setting, [])];
  const values = valuesOf(setting, (cause) =>
    source.mistake(path, `${String(path.findLast((key) => key !== 'tune'))} ${cause}`),
  );
  const hasFractions = !values.every(Number.isInteger);
  return values.map((value) =>
    hasFractions && Number.isInteger(value) ? `${value}.0` : literal(value, ['from'], ['to'], ['step']),
  );
}

function checkParameters(source: StudySource, local: LocalPlugin, role: Role, names: string[], path: KeyPath): void {
  const { accepted = names, required = [] } = local.roles[role] ?? {};
  const stranger = names.find((name) => !accepted.includes(name));
  if (stranger)
    throw source.mistake([...path, stranger], `${titleOf(local)}: ${unknownName('parameter', stranger, accepted)}`);
  const lacking = required.find((name) => !names.includes(name));
  if (lacking) throw source.mistake(path, `${titleOf(local)} needs a value for its parameter "${lacking}"`);
}

const BUDGET_KEYS = [...Object.keys(budgetParameters), 'match'];

/** A function called `rank` says so itself. Another ranks if the study gives it a budget that it has no parameter for. */
function isRanking({ name, roles }: LocalPlugin, given: string[]): boolean {
  const accepted = roles.selector?.accepted;
  const budget = given.filter((key) => BUDGET_KEYS.includes(key));
  if (budget.some((key) => accepted?.includes(key))) return false;
  return /^rank($|[_A-Z])/.test(name) ? true : budget.length > 0 && accepted !== undefined;
}

async function readEntry(
  source: StudySource,
  finder: PluginFinder,
  role: Role,
  value: object,
  path: KeyPath,
): Promise<FoundPlugin> {
  const [key, language] = 'plugin' in value ? (['plugin', 'javascript'] as const) : (['python', 'python'] as const);
  const written = checked<unknown>(source, pluginEntrySchemas[key], value, path) as PluginEntry;
  const { [key]: given, files, label, ...settings } = written;
  const target = given as string;
  const local = await finder
    .one({ language, target, files: files as string[] | undefined, folder: source.folder }, role)
    .catch((error) => {
      throw error instanceof InputError ? source.mistake([...path, key], error.message) : error;
    });
  const isSelector = role === 'selector';
  const ranks = isSelector && isRanking(local, Object.keys(settings));
  const protects = isSelector && !local.roles.selector?.accepted?.includes('protect');
  const ours = z.object({
    ...(ranks && { ...budgetSchemas, match: selectorKeySchemas.match }),
    ...(protects && { protect: selectorKeySchemas.protect }),
  });
  const keys = checked(source, ours, settings, path) as SelectorKeys;
  // Sorted, so that the order in which they were written changes no grid.
  const names = Object.keys(settings)
    .filter((name) => !Object.hasOwn(ours.shape, name))
    .sort();
  checkParameters(source, local, role, names, path);
  const axes = names.map((name): Axis => {
    const whole = settings[name];
    const [setting, at] = isTuned(whole) ? [whole.tune, [...path, name, 'tune']] : [whole, [...path, name]];
    const values =
      language === 'python'
        ? pythonValues(source, setting as PluginSetting, at)
        : valuesOf(setting as Setting, (cause) => source.mistake(at, `${name} ${cause}`));
    return { name, values, form: formOf(whole) };
  });
  const budget = ranks ? Object.entries(budgetParameters).map((named) => axisOf(source, named, settings, path)) : [];
  return {
    local,
    listed: ((files ?? []) as string[]).map((file) => realpathSync(resolve(source.folder, file))),
    identity: { method: titleOf(local), version: local.version, plugin: { language, target } },
    written: { ...keys, label },
    axes: [...axes, ...budget],
    ...(ranks && { ranks }),
  };
}

/** The plug-ins in an entry: itself, or its inputs and its guide. */
function* pluginsIn(
  source: StudySource,
  role: Role,
  value: unknown,
  path: KeyPath,
): Generator<[Role, PluginEntry, KeyPath]> {
  if (isPluginEntry(value)) return yield [role, value, path];
  if (role === 'classifier') return;
  yield* pluginsIn(source, 'classifier', Object(value).for, [...path, 'for']);
  for (const [input, at] of inputsOf(source, value, path)) yield* pluginsIn(source, role, input, at);
}

/** Loads each plug-in once, so that a mistake in one shows before any work. */
export function findStudyPlugins(
  source: StudySource,
  study: Pick<Study, 'selectors' | 'classifiers'>,
  python?: string,
): Promise<StudyPlugins> {
  return withFinder(python, async (finder) => {
    const found = new Map<string, FoundPlugin>();
    for (const kind of ['selector', 'classifier'] as const) {
      for (const [index, entry] of study[`${kind}s`].entries()) {
        for (const [role, value, path] of pluginsIn(source, kind, entry, [`${kind}s`, index]))
          found.set(path.join(), await readEntry(source, finder, role, value, path));
      }
    }
    return found;
  });
}
