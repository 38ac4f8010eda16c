import childProcess from 'node:child_process';
import fs from 'node:fs';
import module from 'node:module';
import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { packageFile } from '../package-files.ts';
import type { Usage } from './plugin.ts';

/** From Node 22.15 on. */
interface SynchronousHooks {
  registerHooks?(hooks: {
    resolve(specifier: string, context: object, next: (specifier: string, context: object) => { url: string }): object;
  }): void;
}

const READERS = ['readFile', 'open', 'createReadStream', 'openAsBlob', 'copyFile'];
const LAUNCHERS = ['spawn', 'exec', 'execFile', 'fork'];
const NPM_PACKAGE = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** The package.json of the npm package that a file belongs to. */
export function npmManifestOf(file: string): string | undefined {
  const folder = NPM_PACKAGE.exec(file)?.[0];
  return folder && join(folder, 'package.json');
}

/** Calls `observer` before each of these functions, and before its `Sync` twin. */
function observe(owner: object, names: readonly string[], observer: (given: unknown[], name: string) => void): void {
  const functions = owner as Record<string, ((...given: unknown[]) => unknown) | undefined>;
  for (const name of names.flatMap((name) => [name, `${name}Sync`])) {
    functions[name] &&= new Proxy(functions[name], {
      apply(original, self, given) {
        observer(given, name);
        return Reflect.apply(original, self, given);
      },
    });
  }
}

/** Records the modules that JavaScript loads in this thread and the files that it reads. It cannot be undone. */
export class Recorder {
  readonly #imports = new MessageChannel();
  readonly #written = new Set<string>();
  readonly #ours = [
    packageFile('dist/code-hash'),
    module.createRequire(import.meta.url).resolve('jiti/package.json'),
  ].map((file) => dirname(file) + sep);
  #files = new Set<string>();
  #since = 0;

  constructor() {
    const { registerHooks } = module as SynchronousHooks;
    const { port2 } = this.#imports;
    if (registerHooks) {
      registerHooks({
        resolve(specifier, context, next) {
          const resolved = next(specifier, context);
          port2.postMessage(resolved.url);
          return resolved;
        },
      });
    } else {
      module.register(pathToFileURL(packageFile('dist/module-hooks.js')), { data: port2, transferList: [port2] });
    }
    // `require` reads through fs, and so does jiti.
    for (const owner of [fs, fs.promises]) {
      observe(owner, READERS, ([path, flags], name) => {
        const isOutput = name.startsWith('open') && /^[wa]/.test(`${flags}`);
        if (!isOutput) this.#note(path, this.#files);
      });
      observe(owner, ['writeFile', 'createWriteStream'], ([path, , options]) => {
        if (!(options as { flag?: string } | undefined)?.flag?.startsWith('a')) this.#note(path, this.#written);
      });
    }
    observe(process, ['dlopen'], ([, path]) => this.#note(path, this.#files));
    observe(childProcess, LAUNCHERS, (given) => {
      // One of them may be a whole command for a shell.
      const words = given
        .flat()
        .flatMap((item) => (typeof item === 'string' ? [item, ...item.split(/[\s'"]+/)] : item));
      for (const word of words) if (word !== process.execPath) this.#note(word, this.#files);
    });
    module.syncBuiltinESMExports();
  }

  start(): void {
    this.stop();
    this.#since = Date.now();
  }

  stop(): Usage {
    for (let url = this.#nextImport(); url; url = this.#nextImport()) this.#note(new URL(url), this.#files);
    const files = [...this.#files].filter(
      (file) => !this.#written.has(file) && !this.#ours.some((folder) => file.startsWith(folder)),
    );
    this.#files = new Set();
    return { since: this.#since, files, packages: [] };
  }

  #nextImport(): string | undefined {
    return receiveMessageOnPort(this.#imports.port1)?.message;
  }

  #note(path: unknown, files: Set<string>): void {
    if (path instanceof URL && path.protocol === 'file:') files.add(fileURLToPath(path));
    if (typeof path !== 'string' && !Buffer.isBuffer(path)) return;
    const file = resolve(`${path}`);
    // jiti reads these to find a module, which is then recorded itself.
    if (!(file.endsWith('package.json') && new Error().stack?.includes(this.#ours[1]))) files.add(file);
  }
}
