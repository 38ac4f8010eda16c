import { readFileSync } from 'node:fs';
import { hashBytes } from '../hash.ts';
import type { ScoreKind } from '../methods/classifiers/classifier.ts';
import type { PluginRef } from '../study/manifest.ts';

export type Language = PluginRef['language'];
export type Role = 'selector' | 'classifier';

/** Importing a large package from a cold disk takes seconds, not minutes. */
export const LOAD_LIMIT_SECONDS = 300;

/** A function, class or estimator that a module offers. */
export interface Offer {
  name: string;
  /** The roles that it can play, each with the parameters that it takes where those can be known. */
  roles: Partial<Record<Role, { accepted?: string[]; required?: string[]; scores?: ScoreKind }>>;
}

/** What loading a module showed. */
export interface Inspection {
  offers: Offer[];
  /** Its own source file and the user's files that it imports, in an order that is the same on every machine. */
  sources: string[];
  /** The versions of the interpreter and of the installed packages that it names. */
  environment: Record<string, string>;
}

/** Where a module is: a file, or else the dotted name of an installed Python module. */
export interface ModulePlace {
  language: Language;
  location: string;
  isFile: boolean;
  /** The interpreter, for a Python module. */
  python: string;
}

/** A plug-in on this machine. It never travels in a message: a manifest holds only the version. */
export interface LocalPlugin extends ModulePlace, Offer, Pick<Inspection, 'environment'> {
  version: string;
  files: { path: string; hash: string }[];
}

export function hashFile(path: string): string {
  return hashBytes(readFileSync(path));
}

/** For tables: the function or class, or the file where the name only says what kind of method it is. */
export function titleOf({ name, location, isFile }: LocalPlugin): string {
  const isGeneric = isFile && ['default', 'select', 'classify'].includes(name);
  return isGeneric ? location.replace(/^.*[\\/]|\.\w+$/g, '') : name;
}
