import { InputError, unknownName } from '../errors.ts';
import type { Parameters } from './parameters.ts';

export interface Citation {
  /** As in `Wilson, D. L. and Martinez, T. R.`, which BibTeX reads too. */
  authors: string;
  year: number;
  title: string;
  /** `Journal 38(3), 257-286`, `Proceedings of a conference, 338-345` or `PhD thesis, School`. Pages are optional. */
  venue: string;
}

/** The size of a training set, from which the planner estimates costs. */
export interface Shape {
  rows: number;
  columns: number;
  classes: number;
}

/** What validation, help, the docs and the report know of a selector or classifier. */
export interface Method<Declared extends Parameters = Parameters> {
  name: string;
  /** Part of every result key: raise it with any change that alters an output. */
  version: number;
  about: string;
  citation?: Citation;
  parameters: Declared;
}

export function findMethod<Found extends Method>(kind: string, registry: readonly Found[], name: string): Found {
  const found = registry.find((method) => method.name === name);
  if (found) return found;
  const known = registry.map((method) => method.name);
  throw new InputError(unknownName(kind, name, known));
}
