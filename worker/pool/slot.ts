import { messageOf } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { WorkerFault } from '../../shared/plugins/worker-fault.ts';
import { isFailureText, recordText, type StoredResult } from '../../shared/store/store.ts';
import type { RunLayout, Step } from '../../shared/study/layout.ts';
import type { TaskPart, TimeLimits } from '../../shared/study/tasks.ts';
import { limitOf } from '../../shared/study/time-limits.ts';
import { timeoutMessage } from '../plugins/time-limit.ts';
import { ChildHost } from './child-host.ts';
import { failureRecord, type Job, withTimeLimit } from './job.ts';
import { ThreadHost } from './thread-host.ts';
import { CannotStart, TimedHost, TimeIsUp } from './timed-host.ts';

export interface SlotWork {
  layout: RunLayout;
  table: Uint8Array;
  part: TaskPart;
  stored?: Job['stored'];
  cells?: Job['cells'];
  /** Whether the work may take a process down, and so runs in a child. */
  isolated: boolean;
  limits: TimeLimits;
}

function dependsOn(step: Step, failed: Step): boolean {
  return failed.kind === 'selection' && 'selection' in step && step.selection === failed.selection;
}

export function resultsOf(layout: RunLayout, { address, steps }: TaskPart, records: readonly string[]): StoredResult[] {
  const group = layout.groupOf(address);
  return steps.map((step, index) => ({ group, field: layout.steps[step].field, text: records[index] }));
}

/** One core's worth of a worker. A step that throws, hangs or crashes becomes a failure, and the others go on. */
export class Slot {
  readonly #thread: TimedHost;
  readonly #child = new TimedHost(new ChildHost());
  readonly #plugins: readonly LocalPlugin[];
  readonly #restartedFor = new Set<string>();

  constructor(log: Log, plugins: readonly LocalPlugin[] = []) {
    this.#plugins = plugins;
    this.#thread = new TimedHost(new ThreadHost(log));
  }

  /** Gives each step's result as soon as it is there. It throws only when aborted, or a `WorkerFault`. */
  async *run(work: SlotWork, abort: AbortSignal): AsyncGenerator<StoredResult> {
    const { layout, part, limits } = work;
    const stepAt = (index: number): Step => layout.steps[part.steps[index]];
    const records: string[] = [];
    let { isolated } = work;
    let suspect: number | undefined;

    while (records.length < part.steps.length) {
      abort.throwIfAborted();
      // A child gets one step at a time, so that a crash has one suspect.
      const given = records.length;
      const steps = part.steps.slice(given, isolated ? given + 1 : undefined);
      // Only a child runs plug-ins, so the steps of one call have one limit.
      const timeoutSeconds = limitOf(layout, stepAt(given), limits);
      const start = performance.now();
      try {
        records.push(...(await this.#call(isolated ? this.#child : this.#thread, work, steps, timeoutSeconds, abort)));
      } catch (error) {
        abort.throwIfAborted();
        if (error instanceof WorkerFault) throw error;
        const ms = performance.now() - start;
        // A step gets two tries: a child may be killed from outside, and a thread does not say which step was at fault.
        if (error instanceof CannotStart && suspect === records.length) {
          throw new WorkerFault(`the worker cannot start a process to compute in: ${error.message}`);
        } else if (isolated && error instanceof TimeIsUp) {
          records.push(recordText(failureRecord('timeout', timeoutMessage(timeoutSeconds), ms)));
        } else if (suspect === records.length) {
          records.push(recordText(failureRecord('crash', `The task crashed: ${messageOf(error)}`, ms)));
        } else suspect = records.length;
        isolated = true;
      }
      const last = records.length - 1;
      const hasFailed = last >= given && isFailureText(records[last]);
      while (hasFailed && records.length < part.steps.length && dependsOn(stepAt(records.length), stepAt(last)))
        records.push(records[last]);
      const fresh = records.slice(given).map((text, offset) => {
        return isFailureText(text) ? withTimeLimit(text, limitOf(layout, stepAt(given + offset), limits)) : text;
      });
      yield* resultsOf(layout, { ...part, steps: part.steps.slice(given, records.length) }, fresh);
    }
  }

  async restartOnceFor(plan: string): Promise<void> {
    if (!this.#restartedFor.has(plan)) await this.close();
    this.#restartedFor.add(plan);
  }

  /** The next work starts a new thread. */
  async close(): Promise<void> {
    await Promise.all([this.#thread.close(), this.#child.close()]);
  }

  async #call(
    host: TimedHost,
    { layout, table, part, stored, cells }: SlotWork,
    steps: number[],
    timeoutSeconds: number,
    abort: AbortSignal,
  ): Promise<string[]> {
    const { manifest } = layout;
    let job: Job = { run: manifest.id, address: part.address, steps, stored, cells };
    for (;;) {
      const reply = await host.run(job, timeoutSeconds, abort);
      if ('records' in reply) return reply.records;
      if ('fault' in reply) {
        // What the plug-in has loaded must not serve another.
        await this.#child.close();
        throw new WorkerFault(reply.fault, reply.plugin);
      }
      job = reply.lacks === 'manifest' ? { ...job, manifest, plugins: this.#plugins } : { ...job, table };
    }
  }
}
