import { z } from 'zod';
import { unknownName } from '../../shared/errors.ts';
import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import type { Method } from '../../shared/methods/method.ts';
import type { ParameterValue, Params } from '../../shared/methods/parameters.ts';
import { selectors } from '../../shared/methods/selectors/registry.ts';
import type { ClassifierSpec, SelectorSpec } from '../../shared/study/manifest.ts';
import { acceptedValues, combinations } from './grids.ts';
import { STUDY_LIMITS } from './limits.ts';
import type { FoundPlugin, StudyPlugins } from './plugin-entries.ts';
import { type MethodEntry, methodEntrySchema, type PluginEntry } from './schema.ts';
import { checked, type KeyPath, type StudySource } from './study-source.ts';

const namedSchema = z.looseObject({ method: z.string() });

interface Entry<Found extends Method> {
  method: Found;
  identity: FoundPlugin['identity'];
  written: MethodEntry;
  /** Every combination of values. `isTuned`: a parameter that was not written takes its default grid. */
  expand(limit: number, isTuned: boolean): Params[];
}

/** Other tools write `enn(k=3)`, `enn: {k: 3}` or `name: enn`. */
function methodInOtherForm(value: unknown, known: string[]): string | undefined {
  if (typeof value === 'string') return known.find((name) => name === /^([^\s(]+)[\s(].*=/.exec(value)?.[1]);
  if (typeof value !== 'object' || value === null || 'method' in value) return undefined;
  return Object.entries(value)
    .flat()
    .find((part) => known.includes(part));
}

function readEntry<Found extends Method>(
  source: StudySource,
  kind: string,
  registry: readonly Found[],
  value: unknown,
  path: KeyPath,
): Entry<Found> {
  const known = registry.map(({ name }) => name);
  const meant = methodInOtherForm(value, known);
  if (meant) throw source.mistake(path, `write this ${kind} as { method: ${meant}, PARAMETER: VALUE }`);
  const given = checked(source, namedSchema, typeof value === 'string' ? { method: value } : value, path);
  const method = registry.find(({ name }) => name === given.method);
  if (!method) throw source.mistake([...path, 'method'], unknownName(kind, given.method, known));
  const written = checked(source, methodEntrySchema(method), given, path) as MethodEntry;

  const expand = (limit: number, isTuned: boolean): Params[] => {
    const axes = Object.entries(method.parameters).map(([name, parameter]): [string, readonly ParameterValue[]] => {
      const setting = written[name];
      if (setting === undefined) return [name, (isTuned && parameter.grid) || [parameter.default]];
      return [name, acceptedValues(parameter, setting, (cause) => source.mistake([...path, name], `${name} ${cause}`))];
    });
    return combinations(axes, limit, (cause) => source.mistake(path, `${kind} "${method.name}" ${cause}`));
  };
  return { method, identity: { method: method.name, version: String(method.version) }, written, expand };
}

/** Without a label of its own, a selector shows all that was written for it; with one, only what tells it apart. */
function labelOf(method: string, written: MethodEntry | PluginEntry, values: Params): string {
  const isShown = (name: string): boolean =>
    written.label === undefined ? written[name] !== undefined : typeof written[name] === 'object';
  const shown = Object.keys(values).filter(isShown);
  const details = shown.map((name) => `${name}=${values[name]}`).join(', ');
  return `${written.label ?? method}${details && `(${details})`}`;
}

/** A selector is named by its label, or by its method where only one selector has that method. */
export function findSelectorSpec(specs: readonly SelectorSpec[], name: string): SelectorSpec | undefined {
  const byMethod = specs.filter(({ method }) => method === name);
  return specs.find(({ label }) => label === name) ?? (byMethod.length === 1 ? byMethod[0] : undefined);
}

export function checkDistinct(source: StudySource, kind: string, key: string, named: [string, KeyPath][]): void {
  const seen = new Set<string>();
  for (const [name, path] of named) {
    if (seen.has(name)) throw source.mistake(path, `two ${kind}s are called "${name}"; give one of them a ${key}`);
    seen.add(name);
  }
}

interface Draft {
  spec: SelectorSpec;
  path: KeyPath;
  match?: string;
}

function draftSelectors(source: StudySource, value: unknown, path: KeyPath): Draft[] {
  const { method, identity, written, expand } = readEntry(source, 'selector', selectors, value, path);
  if (written.match !== undefined && written.keep !== undefined) {
    throw source.mistake([...path, 'keep'], 'keep and match both set the number of rows; give one of them');
  }
  return expand(STUDY_LIMITS.selectors, false).flatMap((params) => {
    const conflict = method.conflict?.(params);
    if (conflict) throw source.mistake(path, `selector "${method.name}": ${conflict}`);
    return [written.match].flat().map((match) => {
      const label = labelOf(method.name, written, match === undefined ? params : { ...params, match });
      return { spec: { label, ...identity, params }, path, match };
    });
  });
}

function draftPlugins({ identity, written, expand }: FoundPlugin, path: KeyPath): Draft[] {
  return expand(STUDY_LIMITS.selectors).map((params) => ({
    spec: { label: labelOf(identity.method, written, params), ...identity, params },
    path,
  }));
}

export function resolveSelectors(
  source: StudySource,
  entries: readonly unknown[],
  plugins?: StudyPlugins,
): SelectorSpec[] {
  const drafts: Draft[] = [];
  for (const [index, value] of entries.entries()) {
    const path = ['selectors', index];
    const plugin = plugins?.get(path.join());
    if (
      drafts.push(...(plugin ? draftPlugins(plugin, path) : draftSelectors(source, value, path))) >
      STUDY_LIMITS.selectors
    ) {
      throw source.mistake(path, `the study has more than ${STUDY_LIMITS.selectors} selectors, which is the limit`);
    }
  }
  checkDistinct(
    source,
    'selector',
    'label',
    drafts.map(({ spec, path }) => [spec.label, path]),
  );
  const matchable = drafts.filter(({ match }) => match === undefined).map(({ spec }) => spec);
  return drafts.map(({ spec, path, match }) => {
    if (match === undefined) return spec;
    const matched = findSelectorSpec(matchable, match);
    if (matched) return { ...spec, match: matched };
    const labels = matchable.map(({ label }) => label);
    throw source.mistake(
      [...path, 'match'],
      `match must name a selector of this study: ${unknownName('selector', match, labels)}`,
    );
  });
}

export function resolveClassifiers(
  source: StudySource,
  entries: readonly unknown[],
  plugins?: StudyPlugins,
): ClassifierSpec[] {
  const specs = entries.map((value, index): ClassifierSpec => {
    const path = ['classifiers', index];
    const { identity, written, expand } =
      plugins?.get(path.join()) ?? readEntry(source, 'classifier', classifiers, value, path);
    const label = written.label ?? identity.method;
    if (label === 'compression')
      throw source.mistake([...path, 'label'], 'the label "compression" is taken by that measure');
    return { label, ...identity, grid: expand(STUDY_LIMITS.gridCells, true) };
  });
  checkDistinct(
    source,
    'classifier',
    'label',
    specs.map(({ label }, index) => [label, ['classifiers', index]]),
  );
  return specs;
}
