import { readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../coordinator/datasets/catalogue/lookup.ts';
import { RunFolder } from '../../coordinator/results/run-folder.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { inTemporaryFolder } from '../sweep/one-table.ts';

const PREFIX = 'shrink-';
const KEPT_MS = 7 * 24 * 3_600_000;

function removeUnused(cache: string): void {
  for (const name of readdirSync(cache).filter((name) => name.startsWith(PREFIX))) {
    const usedAt = statSync(join(cache, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - usedAt > KEPT_MS) rmSync(join(cache, name), { recursive: true, force: true });
  }
}

/** Results stay in the cache for a week, so that an interrupted search resumes and another limit costs little. */
export async function withStore<Result>(
  id: string,
  log: Log,
  use: (folder: RunFolder) => Promise<Result>,
): Promise<Result> {
  const cache = cacheFolder('shrink');
  let folder: RunFolder;
  try {
    folder = new RunFolder(join(cache, PREFIX + id), log);
  } catch (error) {
    // A parallel grid search makes the same call several times at once, and a container's home may be read-only.
    log.warn(`this search cannot be resumed: ${messageOf(error).replace(/\. Wait for it.*/, '')}`);
    return inTemporaryFolder(use);
  }
  try {
    utimesSync(folder.path, new Date(), new Date());
    removeUnused(cache);
    return await use(folder);
  } finally {
    folder.close();
  }
}
