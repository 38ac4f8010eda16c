import { randomUUID } from 'node:crypto';
import type { BackEnd } from '../shared/back-end.ts';
import { messageOf } from '../shared/errors.ts';
import type { Delivery } from '../shared/queue/queue.ts';
import { type Attempt, type Completion, isFailureText, recordText, type StoredResult } from '../shared/store/store.ts';
import { leaseMs, type Task } from '../shared/study/tasks.ts';
import { pause } from '../shared/waiting.ts';
import { failureRecord } from './pool/job.ts';
import { resultsOf, type Slot } from './pool/slot.ts';
import type { ServedRun } from './served-runs.ts';
import type { TableCache } from './table-cache.ts';

/** Generous, since losing a worker is no fault of its task. It stops only a task that takes whole machines down. */
const MAX_LOSSES = 20;
const HEARTBEATS_PER_ACK_WAIT = 5;
const COMMIT_RETRY_MS = 1_000;

export interface Workplace extends BackEnd {
  tables: TableCache;
  /** Runs every task in a child process. */
  isolated: boolean;
  /** Fires when a drain's grace period is over. */
  abandon: AbortSignal;
  /** Told of each failed commit, which is then tried again. */
  onCommitError?(error: unknown): void;
}

async function compute(
  { task, losses }: { task: Task; losses: number },
  { layout, plan }: ServedRun,
  slot: Slot,
  workplace: Workplace,
  abort: AbortSignal,
): Promise<StoredResult[]> {
  const results: StoredResult[] = [];
  const isolated = workplace.isolated || losses > 0 || plan.plugins.length > 0;
  for (const part of task.parts) {
    const table = await workplace.tables.get(layout.manifest.datasets[part.place.dataset].hash);
    if (table && losses < MAX_LOSSES) {
      results.push(...(await slot.run({ layout, table, part, isolated, timeoutSeconds: plan.timeoutSeconds }, abort)));
      continue;
    }
    const failure = table
      ? failureRecord('crash', `${losses} workers were lost while they ran this task.`, 0)
      : failureRecord(
          'error',
          'The dataset is missing from the store or damaged; run the study again with --retry.',
          0,
        );
    results.push(
      ...resultsOf(
        layout,
        part,
        part.steps.map(() => recordText(failure)),
      ),
    );
  }
  return results;
}

async function commit(attempt: Attempt, completion: Completion, workplace: Workplace): Promise<boolean> {
  for (;;) {
    try {
      return await workplace.store.commit(attempt, completion);
    } catch (error) {
      workplace.onCommitError?.(error);
      workplace.abandon.throwIfAborted();
      workplace.log.warn(`cannot store results yet: ${messageOf(error)}`);
      await pause(COMMIT_RETRY_MS, workplace.abandon);
    }
  }
}

/** Claims a delivered task, runs it under a lease, commits its results and only then acks. */
export async function attemptTask(delivery: Delivery, run: ServedRun, slot: Slot, workplace: Workplace): Promise<void> {
  const { store, abandon } = workplace;
  const { plan } = run;
  const attempt: Attempt = { ...delivery.ticket, token: randomUUID(), leaseMs: leaseMs(plan) };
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
  abandon.addEventListener('abort', stopWork);
  try {
    abandon.throwIfAborted();
    const start = performance.now();
    const results = await compute(claim, run, slot, workplace, work.signal);
    const failures = results.filter(({ text }) => isFailureText(text)).length;
    const tally = { results: claim.task.results, failures, cost: claim.task.cost, ms: performance.now() - start };
    if (await commit(attempt, { results, tally }, workplace)) delivery.ack();
  } catch (error) {
    clearInterval(heartbeat);
    if (work.signal.aborted && !abandon.aborted) return delivery.ack();
    // A nak from one who no longer holds the lease would cause a needless delivery.
    if (await store.release(attempt)) delivery.nak(0);
    if (!abandon.aborted) throw error;
  } finally {
    clearInterval(heartbeat);
    abandon.removeEventListener('abort', stopWork);
  }
}
