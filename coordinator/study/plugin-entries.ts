import { InputError, unknownName } from '../../shared/errors.ts';
import type { ParameterValue, Params } from '../../shared/methods/parameters.ts';
import { type PluginFinder, withFinder } from '../../shared/plugins/finder.ts';
import { type LocalPlugin, type Role, titleOf } from '../../shared/plugins/plugin.ts';
import type { SelectorSpec } from '../../shared/study/manifest.ts';
import { combinations, valuesOf } from './grids.ts';
import { type PluginEntry, type PluginSetting, pluginEntrySchemas, type Study } from './schema.ts';
import { checked, type KeyPath, type StudySource } from './study-source.ts';

export interface FoundPlugin {
  local: LocalPlugin;
  /** What a manifest holds of it. */
  identity: Pick<SelectorSpec, 'method' | 'version' | 'plugin'>;
  written: PluginEntry;
  expand(limit: number): Params[];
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
  const values = valuesOf(setting, (cause) => source.mistake(path, `${String(path.at(-1))} ${cause}`));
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

async function readEntry(
  source: StudySource,
  finder: PluginFinder,
  role: Role,
  value: object,
  path: KeyPath,
): Promise<FoundPlugin> {
  const [key, language] = 'plugin' in value ? (['plugin', 'javascript'] as const) : (['python', 'python'] as const);
  const written = checked<unknown>(source, pluginEntrySchemas[key], value, path) as PluginEntry;
  const { [key]: given, files, label: _, ...settings } = written;
  const target = given as string;
  const local = await finder
    .one({ language, target, files: files as string[] | undefined, folder: source.folder }, role)
    .catch((error) => {
      throw error instanceof InputError ? source.mistake([...path, key], error.message) : error;
    });
  // Sorted, so that the order in which they were written changes no grid.
  const names = Object.keys(settings).sort();
  checkParameters(source, local, role, names, path);
  const axes = names.map((name): [string, ParameterValue[]] => {
    const setting = settings[name] as PluginSetting;
    if (language === 'python') return [name, pythonValues(source, setting, [...path, name])];
    return [
      name,
      valuesOf(setting as Parameters<typeof valuesOf>[0], (cause) =>
        source.mistake([...path, name], `${name} ${cause}`),
      ),
    ];
  });
  return {
    local,
    identity: { method: titleOf(local), version: local.version, plugin: { language, target } },
    written,
    expand: (limit) => combinations(axes, limit, (cause) => source.mistake(path, `${role} ${target} ${cause}`)),
  };
}

/** Loads each plug-in once, so that a mistake in one shows before any work. */
export function findStudyPlugins(
  source: StudySource,
  study: Pick<Study, 'selectors' | 'classifiers'>,
  python?: string,
): Promise<StudyPlugins> {
  return withFinder(python, async (finder) => {
    const found = new Map<string, FoundPlugin>();
    for (const role of ['selector', 'classifier'] as const) {
      for (const [index, value] of study[`${role}s`].entries()) {
        if (typeof value !== 'object' || value === null || !('plugin' in value || 'python' in value)) continue;
        const path = [`${role}s`, index];
        found.set(path.join(), await readEntry(source, finder, role, value, path));
      }
    }
    return found;
  });
}
