import { expect, it, onTestFinished, vi } from 'vitest';
import { launch } from '../../coordinator/dispatch/launch.ts';
import { planRun } from '../../coordinator/dispatch/planner.ts';
import { RepairLoop } from '../../coordinator/dispatch/repair-loop.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { silentLog } from '../../shared/log.ts';
import { EmbeddedQueue } from '../../shared/queue/embedded-queue.ts';
import { EmbeddedStore } from '../../shared/store/embedded-store.ts';
import { NO_TOTALS } from '../../shared/store/store.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { backEndInMemory } from '../support/back-end.ts';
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

it('keeps a window of tickets in the queue, and goes round again only for those that were lost', async () => {
  const { layout } = await resolved();
  const backEnd = backEndInMemory();
  const { store, queue } = backEnd;
  const { id } = layout.manifest;
  const { plan, tasks } = planRun(layout, await surveyRun(layout, store), DEFAULT_PLAN_SETTINGS);
  await store.startPlan(layout.manifest, plan, Array(7_000).fill(tasks[0]));
  const loop = new RepairLoop(id, backEnd);
  const backlogAfterPass = () => loop.pass().then(() => queue.backlog(id));
  const [lost, leased] = [17, 4_500];
  const taken = [];
  const take = async (count) => {
    for (let left = count; left > 0; left--) {
      const { ticket, ack } = await queue.pull(id);
      const attempt = { ...ticket, token: 'worker', leaseMs: 1e6 };
      taken.push(ticket.task);
      if (ticket.task !== lost) await store.claim(attempt);
      if (ticket.task !== lost && ticket.task !== leased)
        await store.commit(attempt, { results: [], totals: { ...NO_TOTALS, tasks: 1 }, rest: [] });
      ack();
    }
  };

  expect(await backlogAfterPass()).toBe(4_000);
  await take(1_999);
  expect(await backlogAfterPass()).toBe(2_001);
  await take(1);
  expect(await backlogAfterPass()).toBe(4_000);
  await take(4_000);
  expect(await backlogAfterPass()).toBe(1_000);
  await take(1_000);
  expect([await backlogAfterPass(), await backlogAfterPass()]).toEqual([0, 1]);
  await take(1);
  expect(taken).toEqual([...Array(7_000).keys(), lost]);
});
