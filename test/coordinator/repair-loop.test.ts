import { expect, it, onTestFinished, vi } from 'vitest';
import { launch } from '../../coordinator/dispatch/launch.ts';
import { RepairLoop } from '../../coordinator/dispatch/repair-loop.ts';
import { silentLog } from '../../shared/log.ts';
import { EmbeddedQueue } from '../../shared/queue/embedded-queue.ts';
import { EmbeddedStore } from '../../shared/store/embedded-store.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { resolved } from '../support/studies.ts';

it('builds a queue anew whose tickets have started no work for half a minute', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const queue = new EmbeddedQueue();
  const store = new EmbeddedStore({ read: async (groups) => groups.map(() => new Map()) });
  const backEnd = { queue, store, log: silentLog };
  const { id, plan } = await launch((await resolved()).layout, DEFAULT_PLAN_SETTINGS, backEnd);
  const loop = new RepairLoop(id, backEnd);
  const remove = vi.spyOn(queue, 'remove');
  const passAfter = (seconds) => {
    vi.advanceTimersByTime(1_000 * seconds);
    return loop.pass();
  };

  await store.claim({ run: id, plan: plan.id, task: 0, token: 'slow', leaseMs: 100_000 });
  for (const seconds of [0, 90, 20]) await passAfter(seconds);
  expect(remove).not.toHaveBeenCalled();
  await passAfter(20);
  expect(remove).toHaveBeenCalledOnce();
  expect(await queue.backlog(id)).toBe(plan.tasks);
});
