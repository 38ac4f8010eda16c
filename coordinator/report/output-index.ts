// Which files of a folder protosift wrote, and so may replace. All others are the user's.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError } from '../../shared/errors.ts';
import { hashBytes } from '../../shared/hash.ts';
import { isRunFolder } from '../results/run-folder.ts';

/** In the format of `sha256sum`. It is not hidden, so that a copy of the visible files takes it along. */
export const INDEX = 'outputs.sha256';
/** Folders written by 0.1.0 list their outputs here, without hashes. */
export const UNHASHED_INDEX = '.outputs';
const OUTPUT_PATH = /^((tables|figures)\/)?[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u;

export interface Owners {
  /** Outputs that are as they were written. */
  intact: string[];
  /** Outputs of which no hash tells whether they were edited. */
  unverified: string[];
  /** The user's: edited outputs, and other files. */
  users: string[];
}

export function hashOfFile(path: string): string {
  return statSync(path).isFile() ? hashBytes(readFileSync(path), 64) : '';
}

/** Sorts by owner the earlier outputs in a folder, and the files that new outputs would replace. */
export function ownersIn(folder: string, isReplaced: (path: string) => boolean): Owners {
  const linesOf = (name: string) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').split(/\r?\n/) : undefined;
  const [hashed, unhashed] = [linesOf(INDEX), linesOf(UNHASHED_INDEX)];
  const hashedPaths = new Set(hashed?.map((line) => line.split('  ')[1]));
  const hasLostIndex = !hashed && !unhashed && isRunFolder(folder) && existsSync(join(folder, 'report.html'));
  const owners: Owners = { intact: [], unverified: [], users: [] };
  const present = globSync(['*', '{tables,figures}/*'], { cwd: folder, onlyFiles: false, expandDirectories: false });
  for (const path of present.map((entry) => entry.replace(/\/$/, '')).sort()) {
    if (!OUTPUT_PATH.test(path)) continue;
    if (hashedPaths.has(path) && hashed?.includes(`${hashOfFile(join(folder, path))}  ${path}`))
      owners.intact.push(path);
    else if (unhashed?.includes(path) || (hasLostIndex && isReplaced(path))) owners.unverified.push(path);
    // Many file systems take `Scores.csv` for `scores.csv`.
    else if (isReplaced(path) || (isReplaced(path.toLowerCase()) && existsSync(join(folder, path.toLowerCase()))))
      owners.users.push(path);
  }
  return owners;
}

export function refuseToOverwrite(folder: string, paths: string[]): void {
  if (paths.length === 0) return;
  throw new InputError(
    `the outputs would replace files that you wrote or edited: ${paths.join(', ')}. Move or delete them, or choose another folder`,
    { file: folder },
  );
}
