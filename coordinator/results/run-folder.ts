import { existsSync, readFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../shared/errors.ts';
import { type Log, silentLog } from '../../shared/log.ts';
import { Journal } from '../../shared/store/journal.ts';
import { checkFormat } from '../../shared/study/format.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import type { Manifest } from '../../shared/study/manifest.ts';
import { parseManifest, parseStored } from '../../shared/study/validation.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import { type FolderLock, lockFolder, lockHolder } from './folder-lock.ts';
import type { RunResults } from './run-results.ts';
import { storedResults } from './stored-results.ts';

const originSchema = z.object({
  builtIn: z.string().optional(),
  file: z.string().optional(),
  dataDir: z.string().optional(),
  maxRows: z.number().optional(),
  python: z.string().optional(),
});

/** How the folder's run was asked for, so that `retry` and `replay` find its data again. */
export type Origin = z.infer<typeof originSchema>;

function pathsIn(folder: string) {
  const store = join(folder, 'store');
  return {
    manifest: join(store, 'manifest.json'),
    origin: join(store, 'origin.json'),
    journal: join(store, 'results.journal'),
    locks: join(store, 'locks'),
  };
}

function withPaths(origin: Origin, convert: (path: string) => string): Origin {
  const { file, dataDir, python } = origin;
  return {
    ...origin,
    file: file && convert(file),
    dataDir: dataDir && convert(dataDir),
    // A bare name is looked up on the PATH.
    python: python && /[\\/]/.test(python) ? convert(python) : python,
  };
}

function writeJson(path: string, value: unknown): void {
  writeAtomically(path, `${JSON.stringify(value)}\n`);
}

export function isRunFolder(folder: string): boolean {
  return existsSync(pathsIn(folder).manifest);
}

export function isBeingWritten(folder: string): boolean {
  return lockHolder(pathsIn(folder).locks) !== undefined;
}

/** With absolute paths. */
export function readOrigin(folder: string): Origin {
  const path = pathsIn(folder).origin;
  if (!existsSync(path)) return {};
  return withPaths(parseStored(originSchema, readFileSync(path, 'utf8'), path), (stored) => resolve(folder, stored));
}

export function readLayout(folder: string): RunLayout {
  if (!isRunFolder(folder)) throw new InputError('is not the output folder of a run', { file: folder });
  const path = pathsIn(folder).manifest;
  return new RunLayout(parseManifest(readFileSync(path, 'utf8'), path));
}

/** The results as they stand now. It takes no lock, so a run may be writing. */
export function readJournal(folder: string, log: Log): Journal | undefined {
  const path = pathsIn(folder).journal;
  return existsSync(path) ? new Journal(path, 'read', log) : undefined;
}

export function readRunFolder(folder: string, log: Log): { layout: RunLayout; journal: Journal } {
  const layout = readLayout(folder);
  const journal = readJournal(folder, log);
  if (!journal) throw new InputError('is missing, so the folder holds no results', { file: pathsIn(folder).journal });
  return { layout, journal };
}

export async function openRunFolder(folder: string, log = silentLog): Promise<RunResults> {
  const { layout, journal } = readRunFolder(folder, log);
  return storedResults(layout, journal);
}

/** An output folder that this process alone writes to. */
export class RunFolder {
  readonly path: string;
  readonly journal: Journal;
  readonly #lock: FolderLock;

  constructor(path: string, log: Log) {
    const paths = pathsIn(path);
    if (isRunFolder(path)) {
      const { format } = parseStored(z.looseObject({}), readFileSync(paths.manifest, 'utf8'), paths.manifest);
      checkFormat(format, paths.manifest);
    }
    this.path = path;
    this.#lock = lockFolder(paths.locks, path);
    try {
      this.journal = new Journal(paths.journal, 'append', log);
    } catch (error) {
      this.#lock.release();
      throw error;
    }
  }

  get followsCrash(): boolean {
    return this.#lock.followsCrash;
  }

  /** Paths are stored relative to the folder, which may be moved with its study to any system, or published. */
  begin(manifest: Manifest, origin: Origin): void {
    const paths = pathsIn(this.path);
    writeJson(
      paths.origin,
      withPaths(origin, (path) => relative(this.path, path).replaceAll(sep, '/') || '.'),
    );
    writeJson(paths.manifest, manifest);
  }

  close(): void {
    try {
      this.journal.close();
    } finally {
      this.#lock.release();
    }
  }
}
