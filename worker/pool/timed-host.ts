import type { Host, Job, JobReply } from './job.ts';

/** A new thread or process may be slow to start, through no fault of its first job. That job only asks for the manifest. */
const START_SECONDS = 60;
const TICK_MS = 1_000;

export class TimeIsUp extends Error {}

/** In short steps, so that time spent frozen, as in a laptop with its lid shut, hardly counts. Gives a function that cancels it. */
function afterRunningFor(ms: number, action: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    timer = left > TICK_MS ? setTimeout(wait, TICK_MS, left - TICK_MS) : setTimeout(action, left);
  };
  wait(ms);
  return () => clearTimeout(timer);
}

/** Ends a job that passes its time limit, and rejects with `TimeIsUp`. */
export class TimedHost {
  readonly #host: Host;
  #isStarted = false;

  constructor(host: Host) {
    this.#host = host;
  }

  async run(job: Job, seconds: number, abort: AbortSignal): Promise<JobReply> {
    abort.throwIfAborted();
    const call = new AbortController();
    const end = (): void => call.abort();
    const cancelTimer = afterRunningFor(1_000 * Math.max(seconds, this.#isStarted ? 0 : START_SECONDS), end);
    abort.addEventListener('abort', end);
    try {
      const timeLimit = { seconds, deadline: Date.now() + 1_000 * seconds };
      const reply = await this.#host.run({ ...job, timeLimit }, call.signal);
      this.#isStarted = true;
      return reply;
    } catch (error) {
      this.#isStarted = false;
      throw call.signal.aborted ? new TimeIsUp() : error;
    } finally {
      cancelTimer();
      abort.removeEventListener('abort', end);
    }
  }

  close(): Promise<void> {
    return this.#host.close();
  }
}
