import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** The location of a file that ships with protosift, such as `dist/thread.js`; the same from source and from the bundle. */
export function packageFile(path: string): string {
  return createRequire(import.meta.url).resolve(`#package/${path}`);
}

export function readPackageFile(path: string): Buffer {
  return readFileSync(packageFile(path));
}

export function packageVersion(): string {
  return (JSON.parse(readPackageFile('package.json').toString()) as { version: string }).version;
}

/** A hash of all the code that computes results. Workers serve only runs that were planned by the same code. */
export function codeHash(): string {
  return readPackageFile('dist/code-hash').toString();
}
