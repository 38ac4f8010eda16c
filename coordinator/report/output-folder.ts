import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, InputError, messageOf, OperationError } from '../../shared/errors.ts';

/** Lists what the last analysis wrote, so that the next can remove it and nothing else. */
const INDEX = '.outputs';
const DRAFT_LIFETIME_MS = 3_600_000;
const OUTPUT_PATH = /^((tables|figures)\/)?[\p{L}\p{N}][\p{L}\p{N}._-]*$/u;

/** Adds to the end of a file of the outputs. */
export type Append = (path: string, content: string | Uint8Array) => void;

/** Gives each name a file stem that is safe on every system and that no other name has. */
export function stemMaker(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    const words = name
      .normalize('NFKD')
      .toLowerCase()
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]+/g) ?? ['unnamed'];
    const base = words.join('-').slice(0, 80);
    let stem = base;
    for (let copy = 2; taken.has(stem); copy++) stem = `${base}-${copy}`;
    taken.add(stem);
    return stem;
  };
}

/** What a killed process left. A younger draft may belong to a live one. */
function removeOldDrafts(outDir: string): void {
  for (const name of readdirSync(outDir).filter((entry) => /^\.draft-\w{6}$/.test(entry))) {
    const changed = statSync(join(outDir, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changed > DRAFT_LIFETIME_MS) rmSync(join(outDir, name), { recursive: true, force: true });
  }
}

function publish(draft: string, outDir: string, paths: Set<string>): void {
  const index = join(outDir, INDEX);
  const earlier = existsSync(index) ? readFileSync(index, 'utf8').split('\n') : [];
  const usersOwn = [...paths].find((path) => !earlier.includes(path) && existsSync(join(outDir, path)));
  if (usersOwn)
    throw new InputError('this file would be lost; move it, or choose another folder', {
      file: join(outDir, usersOwn),
    });
  const listing = [...paths].map((path) => `${path}\n`).join('');
  // Listed before they appear, so that a crash here leaves no file that a later analysis would overlook.
  appendFileSync(index, listing);
  for (const path of earlier) {
    if (OUTPUT_PATH.test(path) && !paths.has(path)) rmSync(join(outDir, path), { force: true });
  }
  appendFileSync(join(draft, INDEX), listing);
  for (const path of [...paths, INDEX]) {
    mkdirSync(dirname(join(outDir, path)), { recursive: true });
    renameSync(join(draft, path), join(outDir, path));
  }
}

/** Writes a set of outputs aside, then puts it in the place of the earlier set. If `write` fails, nothing changes. */
export async function replaceOutputs<Result>(outDir: string, write: (append: Append) => Promise<Result>) {
  let draft: string | undefined;
  try {
    mkdirSync(outDir, { recursive: true });
    removeOldDrafts(outDir);
    const folder = mkdtempSync(join(outDir, '.draft-'));
    draft = folder;
    const paths = new Set<string>();
    const result = await write((path, content) => {
      if (!paths.has(path)) mkdirSync(dirname(join(folder, path)), { recursive: true });
      paths.add(path);
      appendFileSync(join(folder, path), content);
    });
    publish(folder, outDir, paths);
    return result;
  } catch (error) {
    const isSystemError = /^E[A-Z]+$/.test(codeOf(error) ?? '');
    throw isSystemError
      ? new OperationError(`cannot write the outputs to ${outDir}: ${messageOf(error)}`, { cause: error })
      : error;
  } finally {
    if (draft) rmSync(draft, { recursive: true, force: true });
  }
}
