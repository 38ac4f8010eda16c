import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, OperationError } from './errors.ts';

/** Node's recursive mkdir never returns where a parent exists but takes no children, as under /proc. */
function makeFolder(path: string): void {
  if (existsSync(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

function replace(path: string, content: string | Uint8Array, mode?: number): void {
  makeFolder(dirname(path));
  const draft = `${path}.${crypto.randomUUID()}.part`;
  try {
    writeFileSync(draft, content, { mode, flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A reader, or a crash, finds the old file or the new one, and never half of one. */
export function writeAtomically(path: string, content: string | Uint8Array, newFileMode?: number): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing) replace(path, content, newFileMode);
    else if (existing.isFile()) replace(realpathSync(path), content, existing.mode);
    // A pipe or a device must stay what it is.
    else writeFileSync(path, content);
  } catch (error) {
    throw new OperationError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
