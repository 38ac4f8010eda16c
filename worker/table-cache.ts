import type { Store } from '../shared/store/store.ts';

const MAX_BYTES = 512 * 1_024 * 1_024;

interface Entry {
  table: Promise<Uint8Array | undefined>;
  bytes: number;
}

/** Each table is fetched once for all threads. Past the limit, the one unused for longest goes. */
export class TableCache {
  readonly #store: Store;
  readonly #entries = new Map<string, Entry>();

  constructor(store: Store) {
    this.#store = store;
  }

  async get(hash: string): Promise<Uint8Array | undefined> {
    const entry = this.#entries.get(hash) ?? { table: this.#store.getTable(hash), bytes: 0 };
    this.#entries.delete(hash);
    this.#entries.set(hash, entry);
    const isNew = entry.bytes === 0;
    try {
      entry.bytes = (await entry.table)?.length ?? 0;
    } finally {
      if (entry.bytes === 0) this.#entries.delete(hash);
    }
    if (isNew) this.#trim();
    return entry.table;
  }

  #trim(): void {
    let total = [...this.#entries.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [hash, { bytes }] of this.#entries) {
      if (total <= MAX_BYTES || this.#entries.size === 1) return;
      this.#entries.delete(hash);
      total -= bytes;
    }
  }
}
