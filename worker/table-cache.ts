import { LRUCache } from 'lru-cache';
import type { Store } from '../shared/store/store.ts';

const MAX_BYTES = 512 * 1_024 * 1_024;

/** Gives a table by its hash, or nothing if the store lacks it. */
export type TableCache = (hash: string) => Promise<Uint8Array | undefined>;

/** Each table is fetched once for all threads. One past the limit is kept too, alone. */
export function tableCache(store: Store): TableCache {
  const tables = new LRUCache<string, Uint8Array>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ length }) => Math.min(length, MAX_BYTES),
    fetchMethod: (hash) => store.getTable(hash),
    // A fetch whose entry is pushed out by another table must still answer.
    ignoreFetchAbort: true,
  });
  return (hash) => tables.fetch(hash);
}
