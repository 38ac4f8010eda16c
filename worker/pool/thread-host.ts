import { Piscina } from 'piscina';
import { messageOf } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { packageFile } from '../../shared/package-files.ts';
import { within } from '../../shared/waiting.ts';
import type { Host, Job, JobReply } from './job.ts';

/** Objects only: typed arrays and kernel memory lie outside this limit. */
const HEAP_MB = 2_048;
const CLOSE_MS = 2_000;

/** `name` is an export of thread-entry.cjs. */
export function threadPool<Task, Reply>(
  name: 'runJob' | 'runMember' | 'runSearchJob',
  threads: number,
  log: Log,
): Piscina<Task, Reply> {
  const pool = new Piscina<Task, Reply>({
    filename: packageFile('dist/thread-entry.cjs'),
    name,
    minThreads: threads,
    maxThreads: threads,
    // The flags of a program that uses the library, such as --input-type, may not suit a thread.
    execArgv: [],
    atomics: 'disabled',
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  return pool.on('error', (error) => log.warn(`an idle thread failed: ${messageOf(error)}`));
}

/** A pool of one thread, so that successive jobs meet the same caches and none ever waits inside the pool. It starts on first use. */
export class ThreadHost implements Host {
  readonly #log: Log;
  #pool?: Piscina<Job, JobReply>;

  constructor(log: Log) {
    this.#log = log;
  }

  run(job: Job, abort: AbortSignal): Promise<JobReply> {
    this.#pool ??= threadPool('runJob', 1, this.#log);
    return this.#pool.run(job, { signal: abort });
  }

  /** A thread inside a native call cannot be stopped, and is not waited for. */
  async close(): Promise<void> {
    if (this.#pool) await within(CLOSE_MS, this.#pool.destroy());
    this.#pool = undefined;
  }
}
