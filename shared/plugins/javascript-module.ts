import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError } from '../errors.ts';
import { packageFile } from '../package-files.ts';
import { inputFiles } from './dependencies.ts';
import { type Inspection, LOAD_LIMIT_SECONDS, type ModuleAddress, type Usage } from './plugin.ts';
import { describeExit, pluginEnvironment } from './processes.ts';
import { npmManifestOf } from './recorder.ts';

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"`](\.\.?\/[^'"`\n]*)['"`]/g;

export type ExportsReply = { functions: { name: string; returns?: string }[]; usage: Usage } | { error: string };

async function jitiFor(file: string) {
  const { createJiti } = await import('jiti');
  return createJiti(file, { fsCache: false, interopDefault: false, sourceMaps: true });
}

/** TypeScript goes through jiti even where Node could strip its types, so that a file means the same on every Node. */
export async function importModule(file: string): Promise<Record<string, unknown>> {
  return /\.[cm]?ts$/.test(file) ? (await jitiFor(file)).import(file) : import(pathToFileURL(file).href);
}

/**
 * Follows relative imports ahead of time, so that one inside a function is in the hash before it runs.
 * No result rests on this being complete: the recorder sees what is really loaded.
 */
async function sourcesOf(entry: string): Promise<string[]> {
  const files = new Set([entry]);
  for (const file of files) {
    for (const [, specifier] of readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)) {
      const url = (await jitiFor(file)).esmResolve(specifier, { try: true });
      if (url) files.add(url.startsWith('file:') ? fileURLToPath(url) : url);
    }
  }
  return [...files];
}

/** The package.json that gives a module its `#aliases`, if it has any. */
function aliasesOf(file: string): string[] {
  const folder = dirname(file);
  const manifest = join(folder, 'package.json');
  if (existsSync(manifest)) return 'imports' in JSON.parse(readFileSync(manifest, 'utf8')) ? [manifest] : [];
  return folder === file ? [] : aliasesOf(folder);
}

/** In another process, since loading a module runs it. */
export async function inspectJavaScript(address: ModuleAddress): Promise<Inspection> {
  const file = address.location;
  const child = fork(packageFile('dist/list-exports.js'), [file], {
    execArgv: [],
    stdio: ['ignore', 2, 2, 'ipc'],
    env: pluginEnvironment(),
    timeout: 1_000 * LOAD_LIMIT_SECONDS,
    killSignal: 'SIGKILL',
  });
  const replies: ExportsReply[] = [];
  child.once('message', (reply: ExportsReply) => replies.push(reply));
  const [status, signal] = await once(child, 'close');
  const [reply = { error: `its process ${describeExit(status, signal)}` }] = replies;
  if ('error' in reply) throw new InputError(`${file} cannot be loaded: ${reply.error}`);
  const offers = reply.functions.map((found) => ({ ...found, roles: { selector: {}, classifier: {} } }));
  const sources = await sourcesOf(file);
  const others = inputFiles(reply.usage, address).filter((path) => !sources.includes(path));
  // Without these, a copy of the files would not load elsewhere.
  const manifests = others
    .flatMap((path) => npmManifestOf(path) ?? (/\.[cm]?[jt]s$/.test(path) ? aliasesOf(file) : []))
    .filter((path) => existsSync(path));
  const usage = { ...reply.usage, files: [...new Set([...others, ...manifests])] };
  return { offers, sources, environment: {}, packages: {}, installation: [], usage };
}

/** The error and the frames of its stack that lie in the user's code. */
export function stackInPlugin(error: unknown): string {
  if (!(error instanceof Error && error.stack)) return String(error);
  const ours = packageFile('dist/code-hash').slice(0, -'code-hash'.length);
  const isOurs = (line: string): boolean =>
    /^\s+at /.test(line) &&
    [ours, pathToFileURL(ours).href, 'node:', '/jiti/', '/piscina/', '/commander/', '<anonymous>)'].some((part) =>
      line.includes(part),
    );
  return error.stack
    .split('\n')
    .filter((line) => !isOurs(line))
    .join('\n');
}
