// The hash by which a worker knows its build. It covers what a worker runs, and no more.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Metafile } from 'esbuild';
import { globSync } from 'tinyglobby';

/** What a worker loads by name, and not through an import. */
const LOADED_FILES = ['worker/thread-entry.cjs', 'shared/numeric/kernels/assembly/*.ts', 'shared/plugins/**/*.py'];
const WORKER_ROOTS = [
  'worker/worker.ts',
  'worker/pool/slot.ts',
  'worker/thread.ts',
  'worker/child.ts',
  'shared/plugins/list-exports.ts',
  'shared/plugins/module-hooks.ts',
  'shared/queue/nats-queue.ts',
  'shared/store/redis-store.ts',
];

interface LockedPackage {
  version: string;
  inBundle?: boolean;
}

/** Line endings are left out, so that a Windows checkout builds a worker that may join the same cluster. */
export function hashFiles(paths: string[], more: unknown = ''): string {
  const hash = createHash('sha256').update(JSON.stringify(more));
  for (const path of paths.toSorted()) hash.update(path).update(readFileSync(path, 'utf8').replace(/\r/g, ''));
  return hash.digest('hex').slice(0, 16);
}

export function workerSources({ inputs }: Metafile): string[] {
  const sources = new Set(WORKER_ROOTS);
  for (const source of sources) {
    for (const { path, external } of inputs[source].imports) if (!external) sources.add(path);
  }
  return [...sources, ...globSync(LOADED_FILES)];
}

/**
 * The version in each folder of `bundleDependencies` and of all that they need. These packages take part in computing
 * results, and travel inside the tarball, so that no later install resolves them afresh.
 */
export function bundledPackages(): Record<string, string> {
  const { packages }: { packages: Record<string, LockedPackage> } = JSON.parse(
    readFileSync('package-lock.json', 'utf8'),
  );
  return Object.fromEntries(
    Object.entries(packages).flatMap(([folder, { version, inBundle }]) => (inBundle ? [[folder, version]] : [])),
  );
}
