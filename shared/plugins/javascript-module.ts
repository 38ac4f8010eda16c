import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError } from '../errors.ts';
import { packageFile } from '../package-files.ts';
import { type Inspection, LOAD_LIMIT_SECONDS } from './plugin.ts';
import { describeExit, pluginEnvironment } from './processes.ts';

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"`](\.\.?\/[^'"`\n]*)['"`]/g;

export type ExportsReply = { names: string[] } | { error: string };

async function jitiFor(file: string) {
  const { createJiti } = await import('jiti');
  return createJiti(file, { fsCache: false, interopDefault: false, sourceMaps: true });
}

/** TypeScript goes through jiti even where Node could strip its types, so that a file means the same on every Node. */
export async function importModule(file: string): Promise<Record<string, unknown>> {
  return /\.[cm]?ts$/.test(file) ? (await jitiFor(file)).import(file) : import(pathToFileURL(file).href);
}

/** Read from the text, so that an import inside a function counts too. A match in a comment does no harm. */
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

/** In another process, since loading a module runs it. */
export async function inspectJavaScript(file: string): Promise<Inspection> {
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
  const offers = reply.names.map((name) => ({ name, roles: { selector: {}, classifier: {} } }));
  return { offers, sources: await sourcesOf(file), environment: {} };
}

/** The error and the frames of its stack that lie in the user's code. */
export function stackInPlugin(error: unknown): string {
  if (!(error instanceof Error && error.stack)) return String(error);
  const ours = packageFile('dist/cli.js').slice(0, -'cli.js'.length);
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
