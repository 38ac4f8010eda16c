import { type BigIntStats, mkdtempSync, rmdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { ReadTable } from '../../coordinator/datasets/reading/read-table.ts';
import type { Kept } from '../../coordinator/datasets/writing/kept.ts';
import { codeOf, InputError } from '../../shared/errors.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';

function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** The folder need not exist yet. */
export function checkOutFolder(folder: string): void {
  if (folder === '') throw new InputError('`out` must name a folder');
  let existing = resolve(folder);
  while (!statOf(existing) && existing !== dirname(existing)) existing = dirname(existing);
  const refuse = (cause: string): InputError =>
    new InputError(`${existing} ${cause}; name another folder with \`out\``, { file: folder });
  if (!statOf(existing)?.isDirectory()) throw refuse('is a file');
  try {
    // Permissions do not tell all: root may not write under /proc either.
    rmdirSync(mkdtempSync(join(existing, '.protosift-')));
  } catch (error) {
    throw refuse(`cannot be written to (${codeOf(error)})`);
  }
}

/** Also sees through links and other spellings of a path. */
export function refuseToReplace(inputs: string[], file: string): void {
  const target = statOf(file);
  if (!target) checkOutFolder(dirname(file));
  if (target?.isDirectory()) throw new InputError('this is a folder; name a file to write', { file });
  if (target && inputs.map(statOf).some((input) => input?.dev === target.dev && input.ino === target.ino))
    throw new InputError('this is the input, which would be lost; name another file to write', { file });
}

/**
 * Gives the function that writes rows of a dataset to `out`, in the format that its name asks for, or without `out` to
 * standard output. A name that cannot serve is refused now, before any work.
 */
export async function rowWriter(
  location: string,
  read: ReadTable,
  out?: string,
): Promise<(kept: Kept) => Promise<void>> {
  const { writerFor } = await import('../../coordinator/datasets/writing/writer.ts');
  const { files, contents } = writerFor(read, out ?? '');
  const { file, labelsFile = file } = read.source;
  if (out) for (const written of files) refuseToReplace([location, file, labelsFile], written);
  return async (kept) => {
    for (const [index, content] of (await contents(kept)).entries()) {
      if (out) writeAtomically(files[index], content);
      else process.stdout.write(content as string);
    }
  };
}

/** Other outputs would take the place of that run's own. */
export async function refuseRunFolder(folder: string): Promise<void> {
  checkOutFolder(folder);
  const { isRunFolder } = await import('../../coordinator/results/run-folder.ts');
  if (isRunFolder(folder))
    throw new InputError('holds the outputs of a run; name another folder with `out`', { file: folder });
}
