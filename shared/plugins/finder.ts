import { realpathSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { InputError, unknownName } from '../errors.ts';
import { hashValue } from '../hash.ts';
import { inspectJavaScript } from './javascript-module.ts';
import { hashFile, type Inspection, type Language, type LocalPlugin, type ModulePlace, type Role } from './plugin.ts';
import { Interpreters } from './python-process.ts';

const VERSION_DIGITS = 16;
const USUAL_PYTHON = process.platform === 'win32' ? 'python' : 'python3';
const JAVASCRIPT_FILE = /^(.+\.[cm]?[jt]s)(?::([^:/\\]+))?$/;
const PYTHON_FILE = /^(.+\.py)(?::([^:/\\]+))?$/;
const PYTHON_NAME = /^(\w+(?:\.\w+)*)[.:](\w+)$/;
const USUAL_NAMES = { selector: ['default', 'select'], classifier: ['default', 'classify'] };

export interface PluginRequest {
  language: Language;
  /** `./mine.mjs`, `./mine.py:select` or `imblearn.under_sampling.TomekLinks`. */
  target: string;
  /** What `target` and `files` are relative to. */
  folder: string;
  files?: readonly string[];
}

/** For a command line, where no key says it. */
export function languageOf(target: string): Language {
  return JAVASCRIPT_FILE.test(target) ? 'javascript' : 'python';
}

function existingFile(folder: string, path: string): string {
  const file = resolve(folder, path);
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return realpathSync(file);
  throw new InputError(`there is no file ${file}`);
}

function parseTarget({ language, target, folder }: PluginRequest, python: string): [ModulePlace, name?: string] {
  const file = (language === 'python' ? PYTHON_FILE : JAVASCRIPT_FILE).exec(target);
  if (file) return [{ language, location: existingFile(folder, file[1]), isFile: true, python }, file[2]];
  if (language !== languageOf(target)) {
    throw new InputError(
      `"plugin" takes a JavaScript or TypeScript file and "python" a Python file or name; ${target} does not fit`,
    );
  }
  const dotted = PYTHON_NAME.exec(target);
  if (dotted) return [{ language, location: dotted[1], isFile: false, python }, dotted[2]];
  throw new InputError(
    `${target} names no plug-in; write it like ./mine.mjs, ./mine.py:select or imblearn.under_sampling.TomekLinks`,
  );
}

/** Loads plug-ins in processes of their own, to learn what they offer and to give each its version. */
export class PluginFinder {
  readonly #python: string;
  readonly #interpreters = new Interpreters();
  readonly #inspections = new Map<string, Inspection>();

  constructor(python = USUAL_PYTHON) {
    this.#python = python;
  }

  /** The one that the target names, or without a name all that its file defines. */
  async all(request: PluginRequest): Promise<LocalPlugin[]> {
    const [place, name] = parseTarget(request, this.#python);
    const listed = (request.files ?? []).toSorted().map((path) => existingFile(request.folder, path));
    const { offers, sources, environment } = await this.#inspect(place, name);
    const wanted = offers.filter((offer) => name === undefined || offer.name === name);
    if (wanted.length === 0) {
      const known = offers.map((offer) => offer.name);
      const cause = name === undefined ? 'it offers no function' : unknownName('the name', name, known);
      throw new InputError(`${request.target}: ${cause}`);
    }
    const files = [...new Set([...sources, ...listed])].map((path) => ({ path, hash: hashFile(path) }));
    // No folder enters a version, so that a copy on another machine has the same one.
    const content = [place.language, place.isFile || place.location, environment];
    const hashes = files.map(({ path, hash }) => [basename(path), hash]);
    return wanted.map((offer) => {
      const version = hashValue([...content, hashes, offer.name], VERSION_DIGITS);
      return { ...place, ...offer, version, files, environment };
    });
  }

  async one(request: PluginRequest, role: Role): Promise<LocalPlugin> {
    const all = await this.all(request);
    const fit = all.filter(({ roles }) => roles[role]);
    const usual = USUAL_NAMES[role].map((usualName) => fit.find(({ name }) => name === usualName)).find(Boolean);
    if (usual || fit.length === 1) return usual ?? fit[0];
    if (fit.length > 1) {
      const names = fit.map(({ name }) => name);
      throw new InputError(
        `${request.target} offers ${names.join(', ')}; name one, as in ${request.target}:${names[0]}`,
      );
    }
    const needs =
      role === 'selector'
        ? 'function (X, y, seed), or a class with fit_resample'
        : 'class with fit and predict, or a function (X, y, X_test, seed)';
    throw new InputError(`${request.target} is no ${role}: that is a ${needs}`);
  }

  close(): void {
    this.#interpreters.close();
  }

  async #inspect(place: ModulePlace, name?: string): Promise<Inspection> {
    const key = JSON.stringify([place, name]);
    const inspection =
      this.#inspections.get(key) ??
      (await (place.language === 'python'
        ? this.#interpreters.inspect(place, name)
        : inspectJavaScript(place.location)));
    this.#inspections.set(key, inspection);
    return inspection;
  }
}

export async function withFinder<Result>(
  python: string | undefined,
  use: (finder: PluginFinder) => Promise<Result>,
): Promise<Result> {
  const finder = new PluginFinder(python);
  try {
    return await use(finder);
  } finally {
    finder.close();
  }
}
