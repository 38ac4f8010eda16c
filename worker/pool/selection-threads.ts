import type { Piscina } from 'piscina';
import { silentLog } from '../../shared/log.ts';
import type { SearchJob } from '../../shared/numeric/neighbours/search-jobs.ts';
import type { PartJob, PartReply, Threads } from '../evaluation/selecting.ts';
import { threadPool } from './thread-host.ts';

/** The threads of one selection outside a study. They start with the first job, since many selectors have none. */
export class SelectionThreads implements Threads {
  readonly count: number;
  #pool?: Piscina;

  constructor(count: number) {
    this.count = count;
  }

  search(job: SearchJob): Promise<void> {
    return this.#started().run(job);
  }

  select(job: PartJob): Promise<PartReply> {
    return this.#started().run(job, { name: 'selectPart' });
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
  }

  #started(): Piscina {
    this.#pool ??= threadPool('runSearchJob', this.count, silentLog);
    return this.#pool;
  }
}
