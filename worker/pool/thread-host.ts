import { Piscina } from 'piscina';
import { messageOf } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { packageFile } from '../../shared/package-files.ts';
import { within } from '../../shared/waiting.ts';
import type { Host, Job, JobReply } from './job.ts';

/** Objects only: typed arrays and kernel memory lie outside this limit. */
const HEAP_MB = 2_048;
const CLOSE_MS = 2_000;

/** A pool of one thread, so that successive jobs meet the same caches and none ever waits inside the pool. It starts on first use. */
export class ThreadHost implements Host {
  readonly #log: Log;
  #pool?: Piscina<Job, JobReply>;

  constructor(log: Log) {
    this.#log = log;
  }

  #start(): Piscina<Job, JobReply> {
    const pool = new Piscina<Job, JobReply>({
      filename: packageFile('dist/thread-entry.cjs'),
      minThreads: 1,
      maxThreads: 1,
      // The flags of a program that uses the library, such as --input-type, may not suit a thread.
      execArgv: [],
      atomics: 'disabled',
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    return pool.on('error', (error) => this.#log.warn(`an idle thread failed: ${messageOf(error)}`));
  }

  run(job: Job, abort: AbortSignal): Promise<JobReply> {
    this.#pool ??= this.#start();
    return this.#pool.run(job, { signal: abort });
  }

  /** A thread inside a native call cannot be stopped, and is not waited for. */
  async close(): Promise<void> {
    if (this.#pool) await within(CLOSE_MS, this.#pool.destroy());
    this.#pool = undefined;
  }
}
