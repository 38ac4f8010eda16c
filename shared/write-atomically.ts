import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, OperationError } from './errors.ts';

function replace(path: string, content: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${crypto.randomUUID()}.part`;
  try {
    writeFileSync(draft, content, { mode, flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A reader, or a crash, finds the old file or the new one, and never half of one. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing) replace(path, content);
    else if (existing.isFile()) replace(realpathSync(path), content, existing.mode);
    // A pipe or a device must stay what it is.
    else writeFileSync(path, content);
  } catch (error) {
    throw new OperationError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
