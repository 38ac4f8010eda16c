import type { Log } from '../log.ts';
import type { Store } from '../store/store.ts';
import type { Queue } from './queue.ts';

/** All that a coordinator and its workers have in common: in one process, or NATS and Redis. */
export interface BackEnd<Kept extends Store = Store> {
  queue: Queue;
  store: Kept;
  log: Log;
}
