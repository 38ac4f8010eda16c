import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, messageOf, OperationError } from '../../shared/errors.ts';
import { hashOfFile, INDEX, ownersIn, refuseToOverwrite, UNHASHED_INDEX } from './output-index.ts';

const DRAFT_LIFETIME_MS = 3_600_000;

/** Adds to the end of a file of the outputs. */
export type Append = (path: string, content: string | Uint8Array) => void;

/** What a killed process left. A younger draft may belong to a live one. */
function removeOldDrafts(outDir: string): void {
  for (const name of readdirSync(outDir).filter((entry) => /^\.draft-\w{6}$/.test(entry))) {
    const changed = statSync(join(outDir, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changed > DRAFT_LIFETIME_MS) rmSync(join(outDir, name), { recursive: true, force: true });
  }
}

/** Keeps the files that may have been edited and would now change. Gives a note on where they went. */
function setAside(outDir: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  const folder = mkdtempSync(join(outDir, 'earlier-outputs-'));
  for (const path of paths) move(path, outDir, folder);
  return [`Earlier outputs, which you may have edited, were moved to ${folder}. Delete it if you did not.`];
}

function move(path: string, from: string, to: string): void {
  mkdirSync(dirname(join(to, path)), { recursive: true });
  renameSync(join(from, path), join(to, path));
}

function publish(draft: string, outDir: string, paths: Set<string>): string[] {
  const hashes = new Map([...paths].map((path) => [path, hashOfFile(join(draft, path))]));
  const changes = (path: string) => hashOfFile(join(outDir, path)) !== hashes.get(path);
  const { intact, unverified, users } = ownersIn(outDir, (path) => paths.has(path));
  refuseToOverwrite(outDir, users.filter(changes));
  const notes = setAside(outDir, unverified.filter(changes));
  const listing = [...hashes].map(([path, hash]) => `${hash}  ${path}\n`).join('');
  // Listed before they appear, so that a crash here leaves no output that would pass for the user's.
  appendFileSync(join(outDir, INDEX), listing);
  for (const path of [...intact, UNHASHED_INDEX]) if (!paths.has(path)) rmSync(join(outDir, path), { force: true });
  appendFileSync(join(draft, INDEX), listing);
  for (const path of [...paths, INDEX]) move(path, draft, outDir);
  return notes;
}

/**
 * Writes a set of outputs aside, then puts it in the place of the earlier set. If `write` fails, nothing changes.
 * Gives what `write` has to say to the user, and then what there is to say about the folder.
 */
export async function replaceOutputs<Said>(
  outDir: string,
  write: (append: Append) => Promise<Said[]>,
): Promise<(Said | string)[]> {
  let draft: string | undefined;
  try {
    mkdirSync(outDir, { recursive: true });
    removeOldDrafts(outDir);
    const folder = mkdtempSync(join(outDir, '.draft-'));
    draft = folder;
    const paths = new Set<string>();
    const said = await write((path, content) => {
      if (!paths.has(path)) mkdirSync(dirname(join(folder, path)), { recursive: true });
      paths.add(path);
      appendFileSync(join(folder, path), content);
    });
    return [...said, ...publish(folder, outDir, paths)];
  } catch (error) {
    const isSystemError = /^E[A-Z]+$/.test(codeOf(error) ?? '');
    throw isSystemError
      ? new OperationError(`cannot write the outputs to ${outDir}: ${messageOf(error)}`, { cause: error })
      : error;
  } finally {
    if (draft) rmSync(draft, { recursive: true, force: true });
  }
}
