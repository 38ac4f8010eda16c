import { messageOf } from '../../shared/errors.ts';
import type { BackEnd } from '../../shared/queue/back-end.ts';
import { pause } from '../../shared/waiting.ts';
import { followRun } from './follow.ts';

const LOOK_MS = 500;

/** Follows every active run until `stop`. Trouble with one run is logged, and the run is taken up again. */
export async function tendAllRuns(backEnd: BackEnd, stop: AbortSignal): Promise<void> {
  const { store, log } = backEnd;
  const followed = new Set<string>();
  const warn = (error: unknown): void => (stop.aborted ? undefined : log.warn(messageOf(error)));
  const follow = async (id: string): Promise<void> => {
    followed.add(id);
    try {
      const { name, state, done } = await followRun(id, backEnd, { stop });
      log.info(`run ${name} (${id}) is ${state}${done.failures > 0 ? `, with ${done.failures} failure(s)` : ''}`);
    } catch (error) {
      warn(error);
    }
    followed.delete(id);
  };

  while (!stop.aborted) {
    for (const { id } of (await store.runs('active').catch(warn)) ?? []) if (!followed.has(id)) void follow(id);
    await pause(LOOK_MS, stop);
  }
}
