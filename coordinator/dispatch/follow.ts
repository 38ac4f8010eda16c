import { messageOf, OperationError } from '../../shared/errors.ts';
import type { BackEnd } from '../../shared/queue/back-end.ts';
import type { RunRecord } from '../../shared/store/store.ts';
import { pause } from '../../shared/waiting.ts';
import { requireRun } from './launch.ts';
import { RepairLoop } from './repair-loop.ts';
import { type RunStatus, runStatus } from './run-status.ts';

const PASS_MS = 100;
const STATUS_MS = 250;
/** Workers need a moment to notice a new run. */
const STALL_MS = 3_000;
/** And so does `serve`. */
const TAKE_UP_MS = 1_500;

export interface Following {
  onStatus?(status: RunStatus): void;
  onPass?(run: RunRecord): Promise<'leave' | undefined>;
  /** What the workers that protosift starts are waiting for. That is shown with the progress, and is no stall. */
  describeFleet?(): string | undefined;
  passMs?: number;
  stop?: AbortSignal;
}

/** Fills the queue once, for a launcher that does not stay. A `serve` has a moment to show that it tends the run. */
export async function leaveRun({ id }: RunRecord, backEnd: BackEnd): Promise<RunStatus> {
  let run = await new RepairLoop(id, backEnd).pass();
  const deadline = performance.now() + TAKE_UP_MS;
  while (run.state === 'active' && !run.tended && performance.now() < deadline) {
    await pause(PASS_MS);
    run = await requireRun(backEnd.store, id);
  }
  return runStatus(backEnd.store, run);
}

/** Tends a run until it is done or cancelled. It warns when nobody works on it, and stops when nothing can be stored. */
export async function followRun(id: string, backEnd: BackEnd, following: Following): Promise<RunRecord> {
  const { onStatus, onPass, passMs = PASS_MS, stop } = following;
  const loop = new RepairLoop(id, backEnd);
  let reportedAt = performance.now();
  let servedAt = reportedAt;
  let doneTasks = 0;

  const report = async (run: RunRecord): Promise<void> => {
    reportedAt = performance.now();
    const status = await runStatus(backEnd.store, run);
    const fleet = following.describeFleet?.();
    const reason = fleet && status.workers === 0 ? null : (status.stalled ?? status.queued);
    if (!reason || run.done.tasks !== doneTasks) servedAt = reportedAt;
    doneTasks = run.done.tasks;
    if (reportedAt - servedAt > STALL_MS) {
      if (status.storeIsFull) throw new OperationError(String(reason));
      backEnd.log.warn(`run ${status.name} is waiting: ${reason}`);
    }
    onStatus?.({ ...status, fleet });
  };

  for (;;) {
    stop?.throwIfAborted();
    try {
      const run = await loop.pass();
      if (run.state !== 'active') return run;
      await backEnd.store.tend(id);
      if ((await onPass?.(run)) === 'leave') return run;
      if (performance.now() - reportedAt >= STATUS_MS) await report(run);
    } catch (error) {
      stop?.throwIfAborted();
      if (error instanceof OperationError) throw error;
      backEnd.log.warn(`${messageOf(error)}; trying again`);
    }
    await pause(passMs, stop);
  }
}
