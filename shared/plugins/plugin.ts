import { basename } from 'node:path';
import type { ScoreKind } from '../methods/classifiers/classifier.ts';
import type { ClassifierSpec, PluginRef, SelectorSpec } from '../study/manifest.ts';

export type Language = PluginRef['language'];
export type Role = 'selector' | 'classifier';

/** Importing a large package from a cold disk takes seconds, not minutes. */
export const LOAD_LIMIT_SECONDS = 300;

/** The exports that a study need not name, in order of preference. */
export const USUAL_NAMES = { selector: ['default', 'select', 'rank'], classifier: ['default', 'classify'] };

/** A function, class or estimator that a module offers. */
export interface Offer {
  name: string;
  /** The roles that it can play, each with the parameters that it takes where those can be known. */
  roles: Partial<Record<Role, { accepted?: string[]; required?: string[]; scores?: ScoreKind }>>;
}

/** What a plug-in was seen to use while it was loaded or called. */
export interface Usage {
  /** When that began, in milliseconds since 1970. */
  since: number;
  /** The modules and other files, apart from those of Python's installed packages. */
  files: string[];
  /** The installed Python packages that its own code imported. */
  packages: string[];
}

/** What loading a module showed. */
export interface Inspection {
  /** `returns` is a function's property of that name, or the class scores that an estimator has. */
  offers: (Offer & { returns?: string; isPipeline?: boolean })[];
  /** Its own source file and the user's files that it imports, in an order that is the same on every machine. */
  sources: string[];
  /** The versions of the interpreter and of the installed packages that it names. They enter its version. */
  environment: Record<string, string>;
  /** Those of the interpreter and of all packages that it loads, however indirectly. Its results are stored with them. */
  packages: Record<string, string>;
  /** Paths that go when the interpreter or one of those packages is removed or upgraded. */
  installation: string[];
  usage: Usage;
}

/** Where a module is: a file, or else the dotted name of an installed Python module. */
export interface ModuleAddress {
  language: Language;
  location: string;
  isFile: boolean;
  /** The interpreter, for a Python module. */
  python: string;
}

/** A plug-in on this machine. It never travels in a message: a manifest holds only the version. */
export interface LocalPlugin
  extends ModuleAddress,
    Offer,
    Pick<Inspection, 'environment' | 'packages' | 'installation'> {
  version: string;
  /** All that its version covers, those of npm packages included. */
  files: { path: string; hash: string }[];
}

/** For tables: the function or class, or the file where the name only says what kind of method it is. */
export function titleOf({ name, location, isFile }: LocalPlugin): string {
  const isGeneric = isFile && Object.values(USUAL_NAMES).flat().includes(name);
  return isGeneric ? location.replace(/^.*[\\/]|\.\w+$/g, '') : name;
}

/** Whether its name says that it returns a score for each row: `rank`, `rank_by_margin`, `rankByMargin`. */
export function isNamedRanking({ name }: Offer): boolean {
  return /^rank($|[_A-Z])/.test(name);
}

/** The local plug-in that a run's method stands for, even if it was edited since. */
export function namesakeOf(
  { method, plugin }: SelectorSpec | ClassifierSpec,
  plugins: readonly LocalPlugin[],
): LocalPlugin | undefined {
  const target = plugin?.target ?? '';
  const alike = plugins.filter((local) => titleOf(local) === method && target.includes(basename(local.location)));
  const path = target.replace(/^[./]+|:\w+$/g, '');
  return alike.find(({ location }) => location.endsWith(path)) ?? alike[0];
}
