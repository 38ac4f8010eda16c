import { z } from 'zod';
import { unknownName } from '../../shared/errors.ts';
import type { Method } from '../../shared/methods/method.ts';
import type { Parameter, ParameterValue } from '../../shared/methods/parameters.ts';
import { acceptedValues } from './grids.ts';
import { isTuned, type MethodEntry, type Setting, type Tuned } from './schema.ts';
import { checked, type KeyPath, type StudySource } from './study-source.ts';

const namedSchema = z.looseObject({ method: z.string() });

/** The values that an entry gives one parameter. */
export interface Axis {
  name: string;
  values: readonly ParameterValue[];
  /** `default`: not written. `list`: a list or a range. */
  form: 'default' | 'value' | 'list' | 'tuned';
}

export function formOf(setting: unknown): Axis['form'] {
  if (setting === undefined) return 'default';
  if (isTuned(setting)) return 'tuned';
  return typeof setting === 'object' && setting !== null ? 'list' : 'value';
}

/** `path` is the entry's. `usual` stands in where nothing is written. */
export function axisOf(
  source: StudySource,
  [name, parameter]: [string, Parameter],
  written: Readonly<Record<string, unknown>>,
  path: KeyPath,
  usual: readonly ParameterValue[] = [parameter.default],
): Axis {
  const setting = written[name] as Setting | Tuned | undefined;
  const refuse = (cause: string) => source.mistake([...path, name], `${name} ${cause}`);
  const values =
    setting === undefined ? usual : acceptedValues(parameter, isTuned(setting) ? setting.tune : setting, refuse);
  return { name, values, form: formOf(setting) };
}

/** Other tools write `enn(k=3)`, `enn: {k: 3}` or `name: enn`. */
function methodInOtherForm(value: unknown, known: string[]): string | undefined {
  if (typeof value === 'string') return known.find((name) => name === /^([^\s(]+)[\s(].*=/.exec(value)?.[1]);
  if (typeof value !== 'object' || value === null || 'method' in value) return undefined;
  return Object.entries(value)
    .flat()
    .find((part) => known.includes(part));
}

/** The built-in method that an entry names, and the entry with its other keys unchecked. */
export function namedMethod<Found extends Method>(
  source: StudySource,
  kind: string,
  registry: readonly Found[],
  value: unknown,
  path: KeyPath,
): [Found, MethodEntry] {
  const known = registry.map(({ name }) => name);
  const meant = methodInOtherForm(value, known);
  if (meant) throw source.mistake(path, `write this ${kind} as { method: ${meant}, PARAMETER: VALUE }`);
  const given = checked(source, namedSchema, typeof value === 'string' ? { method: value } : value, path);
  const method = registry.find(({ name }) => name === given.method);
  if (!method) throw source.mistake([...path, 'method'], unknownName(kind, given.method, known));
  return [method, given as MethodEntry];
}

export function identityOf({ name, version }: Method): { method: string; version: string } {
  return { method: name, version: String(version) };
}

export function checkDistinct(source: StudySource, kind: string, key: string, named: [string, KeyPath][]): void {
  const seen = new Set<string>();
  for (const [name, path] of named) {
    if (seen.has(name)) throw source.mistake(path, `two ${kind}s are called "${name}"; give one of them a ${key}`);
    seen.add(name);
  }
}
