import type { Log } from './log.ts';
import type { Queue } from './queue/queue.ts';
import type { Store } from './store/store.ts';

/** All that a coordinator and its workers have in common: in one process, or NATS and Redis. */
export interface BackEnd<Kept extends Store = Store> {
  queue: Queue;
  store: Kept;
  log: Log;
}
