import { randomUUID } from 'node:crypto';
import { messageOf } from '../shared/errors.ts';
import type { Delivery } from '../shared/queue/queue.ts';
import type { Attempt, Completion } from '../shared/store/store.ts';
import { leaseMs } from '../shared/study/tasks.ts';
import { pause } from '../shared/waiting.ts';
import type { Slot } from './pool/slot.ts';
import type { ServedRun } from './served-runs.ts';
import { type TaskContext, TaskResults } from './task-results.ts';

const HEARTBEATS_PER_ACK_WAIT = 5;
const SAVE_MS = 1_000;
const COMMIT_RETRY_MS = 1_000;

export interface WorkerContext extends TaskContext {
  workerId: string;
  /** Fires when a drain's grace period is over. */
  abandon: AbortSignal;
  /** Told of each failed commit, which is then tried again. */
  onCommitError?(error: unknown): void;
}

async function commit(attempt: Attempt, completion: Completion, context: WorkerContext): Promise<boolean> {
  for (;;) {
    try {
      return await context.store.commit(attempt, completion);
    } catch (error) {
      context.onCommitError?.(error);
      context.abandon.throwIfAborted();
      context.log.warn(`cannot store results yet: ${messageOf(error)}`);
      await pause(COMMIT_RETRY_MS, context.abandon);
    }
  }
}

/** Claims a delivered task, runs it under a lease, commits its results and only then acks. */
export async function attemptTask(
  delivery: Delivery,
  run: ServedRun,
  slot: Slot,
  context: WorkerContext,
): Promise<void> {
  const { store, abandon } = context;
  const { plan } = run;
  const attempt: Attempt = {
    ...delivery.ticket,
    token: `${context.workerId} ${randomUUID()}`,
    leaseMs: leaseMs(plan),
  };
  const claim = await store.claim(attempt);
  if (claim.state === 'void') return delivery.ack();
  if (claim.state === 'held') return delivery.nak(attempt.leaseMs);

  const work = new AbortController();
  const stopWork = (): void => work.abort();
  const heartbeat = setInterval(
    async () => {
      delivery.working();
      // A renewal that fails is no reason to stop: the results will still be right.
      if (!(await store.renew(attempt).catch(() => true))) stopWork();
    },
    (1_000 * plan.ackWaitSeconds) / HEARTBEATS_PER_ACK_WAIT,
  ).unref();
  const results = new TaskResults(claim, run, context);
  const saving = setInterval(() => results.save(), SAVE_MS).unref();
  abandon.addEventListener('abort', stopWork);
  try {
    if (abandon.aborted) stopWork();
    const completion = await results.compute(slot, work.signal).finally(() => clearInterval(saving));
    if (await commit(attempt, completion, context)) delivery.ack();
  } catch (error) {
    clearInterval(heartbeat);
    if (abandon.aborted) await results.save();
    if (work.signal.aborted && !abandon.aborted) return delivery.ack();
    // A nak from one who no longer holds the lease would cause a needless delivery.
    if (await store.release(attempt)) delivery.nak(0);
    if (!abandon.aborted) throw error;
  } finally {
    clearInterval(heartbeat);
    abandon.removeEventListener('abort', stopWork);
  }
}
