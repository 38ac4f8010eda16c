import { messageOf } from '../../shared/errors.ts';
import { afterRunningFor } from '../../shared/waiting.ts';
import type { Host, Job, JobReply } from './job.ts';

/** A new thread or process may be slow to start, through no fault of its first job. That job only asks for the manifest. */
const START_SECONDS = 60;

export class TimeIsUp extends Error {}

/** The host died before it had answered any job, so no method is the cause. */
export class CannotStart extends Error {}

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
      const reply = await this.#host.run({ ...job, timeoutSeconds: seconds }, call.signal);
      this.#isStarted = true;
      return reply;
    } catch (error) {
      const wasStarted = this.#isStarted;
      this.#isStarted = false;
      if (call.signal.aborted) throw new TimeIsUp();
      throw wasStarted ? error : new CannotStart(messageOf(error));
    } finally {
      cancelTimer();
      abort.removeEventListener('abort', end);
    }
  }

  close(): Promise<void> {
    this.#isStarted = false;
    return this.#host.close();
  }
}
