import type { BackEnd } from '../shared/back-end.ts';
import { messageOf, OperationError } from '../shared/errors.ts';
import type { RunRecord } from '../shared/store/store.ts';
import { pause } from '../shared/waiting.ts';
import { RepairLoop } from './repair-loop.ts';

const PASS_MS = 100;

/** Tends a run until it is done or cancelled, or until `stop`. */
export async function followRun(
  id: string,
  backEnd: BackEnd,
  onPass: (run: RunRecord) => Promise<void>,
  stop?: AbortSignal,
): Promise<RunRecord> {
  const loop = new RepairLoop(id, backEnd);
  for (;;) {
    stop?.throwIfAborted();
    try {
      const run = await loop.pass();
      if (run.state !== 'active') return run;
      await onPass(run);
    } catch (error) {
      if (error instanceof OperationError) throw error;
      backEnd.log.warn(`${messageOf(error)}; trying again`);
    }
    await pause(PASS_MS, stop);
  }
}
