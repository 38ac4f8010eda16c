import type { BackEnd } from '../../shared/back-end.ts';
import { messageOf, OperationError } from '../../shared/errors.ts';
import type { RunRecord } from '../../shared/store/store.ts';
import { pause } from '../../shared/waiting.ts';
import { RepairLoop } from './repair-loop.ts';
import { clusterStatus, type RunStatus } from './run-status.ts';

const PASS_MS = 100;
const STATUS_MS = 250;
/** Workers need a moment to notice a new run. */
const STALL_MS = 3_000;

export interface Following {
  onStatus?(status: RunStatus): void;
  onPass?(run: RunRecord): Promise<void>;
  passMs?: number;
  stop?: AbortSignal;
}

/** Tends a run until it is done or cancelled. It warns when nobody works on it. */
export async function followRun(id: string, backEnd: BackEnd, following: Following): Promise<RunRecord> {
  const { onStatus, onPass, passMs = PASS_MS, stop } = following;
  const loop = new RepairLoop(id, backEnd);
  let reportedAt = performance.now();
  let servedAt = reportedAt;

  const report = async (): Promise<void> => {
    reportedAt = performance.now();
    const status = (await clusterStatus(backEnd.store, 'active')).runs.find((run) => run.id === id);
    if (!status?.stalled) servedAt = reportedAt;
    else if (reportedAt - servedAt > STALL_MS) backEnd.log.warn(`run ${status.name} is waiting: ${status.stalled}`);
    if (status) onStatus?.(status);
  };

  for (;;) {
    stop?.throwIfAborted();
    try {
      const run = await loop.pass();
      if (run.state !== 'active') return run;
      await onPass?.(run);
      if (performance.now() - reportedAt >= STATUS_MS) await report();
    } catch (error) {
      stop?.throwIfAborted();
      if (error instanceof OperationError) throw error;
      backEnd.log.warn(`${messageOf(error)}; trying again`);
    }
    await pause(passMs, stop);
  }
}
