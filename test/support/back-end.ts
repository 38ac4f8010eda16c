import { silentLog } from '../../shared/log.ts';
import { EmbeddedQueue } from '../../shared/queue/embedded-queue.ts';
import { EmbeddedStore } from '../../shared/store/embedded-store.ts';
import { supersedes } from '../../shared/store/store.ts';

export function resultsInMemory() {
  const groups = new Map();
  const recordsOf = (group) => groups.get(group) ?? groups.set(group, new Map()).get(group);
  return {
    read: async (names) => names.map((group) => new Map(recordsOf(group))),
    async write(results) {
      for (const { group, field, text } of results)
        if (supersedes(text, recordsOf(group).get(field))) recordsOf(group).set(field, text);
    },
    async remove(keys) {
      for (const { group, field } of keys) recordsOf(group).delete(field);
    },
  };
}

export function backEndInMemory() {
  return { queue: new EmbeddedQueue(), store: new EmbeddedStore(resultsInMemory()), log: silentLog };
}
