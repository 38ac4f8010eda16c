import { LRUCache } from 'lru-cache';
import type { RunStatus } from '../dispatch/run-status.ts';

/** A value is made again only after this many times what it took, so that watching does not slow a large run. */
const REST_FACTOR = 20;
const MAX_REST_MS = 60_000;

/** `revision` is any text that changes when results do. */
export type RunCache<Value> = (run: RunStatus, revision: string) => Promise<Value>;

/** With `allowStale`, it gives the latest value while a newer one is made, but never one of an earlier plan or state. */
export function runCache<Value>(
  make: (run: RunStatus) => Promise<Value>,
  settings: { max: number; allowStale: boolean },
): RunCache<Value> {
  const cache = new LRUCache<string, { value: Value; revision: string }, { run: RunStatus; revision: string }>({
    ...settings,
    ttl: MAX_REST_MS,
    ignoreFetchAbort: true,
    async fetchMethod(_key, _stale, { options, context: { run, revision } }) {
      const start = performance.now();
      const value = await make(run);
      options.ttl = Math.min(MAX_REST_MS, Math.ceil(REST_FACTOR * (performance.now() - start)));
      return { value, revision };
    },
  });
  return async (run, revision) => {
    const key = `${run.plan} ${run.state}`;
    const known = cache.peek(key, { allowStale: true });
    return (known?.revision === revision ? known : await cache.forceFetch(key, { context: { run, revision } })).value;
  };
}
