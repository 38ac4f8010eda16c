import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, OperationError } from './errors.ts';

/** A list is written piece by piece. */
export type Content = string | Uint8Array | Uint8Array[];

/** Node's recursive mkdir never returns where a parent exists but takes no children, as under /proc. */
export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

function writePieces(path: string, content: Content, { mode, flush }: { mode?: number; flush?: boolean } = {}): void {
  const file = openSync(path, 'w', mode);
  try {
    for (const piece of Array.isArray(content) ? content : [content]) writeFileSync(file, piece);
    if (flush) fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

function replace(path: string, content: Content, mode?: number): void {
  makeFolder(dirname(path));
  const draft = `${path}.${crypto.randomUUID()}.part`;
  try {
    writePieces(draft, content, { mode, flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A reader, or a crash, finds the old file or the new one, and never half of one. */
export function writeAtomically(path: string, content: Content, newFileMode?: number): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing) replace(path, content, newFileMode);
    else if (existing.isFile()) replace(realpathSync(path), content, existing.mode);
    // A pipe or a device must stay what it is.
    else writePieces(path, content);
  } catch (error) {
    throw new OperationError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
