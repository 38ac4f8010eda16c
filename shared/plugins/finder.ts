import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, unknownName } from '../errors.ts';
import { versioned } from './dependencies.ts';
import { inspectJavaScript } from './javascript-module.ts';
import {
  type Inspection,
  type Language,
  type LocalPlugin,
  type ModuleAddress,
  type Offer,
  type Role,
  USUAL_NAMES,
} from './plugin.ts';
import { Interpreters } from './python-process.ts';

const USUAL_PYTHON = process.platform === 'win32' ? 'python' : 'python3';
const JAVASCRIPT_FILE = /^(.+\.[cm]?[jt]s)(?::([^:/\\]+))?$/;
const PYTHON_FILE = /^(.+\.py)(?::([^:/\\]+))?$/;
const PYTHON_NAME = /^(\w+(?:\.\w+)*)[.:](\w+)$/;
const SCORE_KINDS = ['probabilities', 'decision values'] as const;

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

function parseTarget({ language, target, folder }: PluginRequest, python: string): [ModuleAddress, name?: string] {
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

function withScores({ name, roles, returns }: Inspection['offers'][number]): Offer {
  if (returns === undefined || !roles.classifier) return { name, roles };
  const scores = SCORE_KINDS.find((kind) => kind === returns);
  if (!scores) throw new InputError(`${name}.returns is "${returns}", and must be "${SCORE_KINDS.join('" or "')}"`);
  return { name, roles: { ...roles, classifier: { ...roles.classifier, scores } } };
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
    const [address, name] = parseTarget(request, this.#python);
    const listed = (request.files ?? []).toSorted().map((path) => existingFile(request.folder, path));
    const inspection = await this.#inspect(address, name);
    const { offers, environment, packages, installation } = inspection;
    const wanted = offers.filter((offer) => name === undefined || offer.name === name);
    if (wanted.length === 0) {
      const known = offers.map((offer) => offer.name);
      const cause = name === undefined ? 'it offers no function' : unknownName('the name', name, known);
      throw new InputError(`${request.target}: ${cause}`);
    }
    const { files, versionOf } = versioned(address, inspection, listed);
    const common = { ...address, files, environment, packages, installation };
    return wanted.map((offer) => ({ ...common, ...withScores(offer), version: versionOf(offer) }));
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

  async #inspect(address: ModuleAddress, name?: string): Promise<Inspection> {
    const { language, location, isFile, python } = address;
    const key = JSON.stringify([address, language === 'python' && name]);
    // An interpreter for each file or package, since one that has loaded a module already does not show what that reads.
    const interpreter = isFile ? location : location.split('.')[0];
    const inspection =
      this.#inspections.get(key) ??
      (await (language === 'python'
        ? this.#interpreters.processFor(interpreter, python).inspect(address, name)
        : inspectJavaScript(address)));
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
