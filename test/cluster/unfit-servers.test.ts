import { describe, expect, it } from 'vitest';
import { launch } from '../../coordinator/dispatch/launch.ts';
import { planRun } from '../../coordinator/dispatch/planner.ts';
import { RepairLoop } from '../../coordinator/dispatch/repair-loop.ts';
import { runStatus } from '../../coordinator/dispatch/run-status.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { silentLog } from '../../shared/log.ts';
import { EmbeddedQueue } from '../../shared/queue/embedded-queue.ts';
import { keys } from '../../shared/store/redis-keys.ts';
import { RedisStore } from '../../shared/store/redis-store.ts';
import { NO_TOTALS } from '../../shared/store/store.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { runCli } from '../support/cli.ts';
import { freePort, startRedis } from '../support/servers.ts';
import { resolved } from '../support/studies.ts';
import { until } from '../support/until.ts';
import { clusterRig, localRig } from './setting.ts';

const study = { datasets: ['builtin:iris'], selectors: ['enn'], classifiers: ['1nn'] };

/** A run that is launched on a real Redis, with no process of its own. */
async function launched(test, flags) {
  const redis = await startRedis(flags);
  test.onTestFinished(redis.stop);
  const rig = await localRig(test, { servers: { redis } });
  const { layout } = await resolved(study);
  const backEnd = { store: rig.store, queue: new EmbeddedQueue(), log: silentLog };
  return { ...rig, layout, backEnd, run: await launch(layout, DEFAULT_PLAN_SETTINGS, backEnd) };
}

async function leaveRoom(redis, bytes) {
  const used = Number(/^used_memory:(\d+)/m.exec(await redis.info('memory'))[1]);
  await redis.config('SET', 'maxmemory', used + bytes);
}

describe.concurrent('a Redis that is nearly full', () => {
  it("is named in the run's status when it takes small writes and refuses results", async (test) => {
    const { store, redis, run } = await launched(test);
    const attempt = { run: run.id, plan: run.plan.id, task: 0, token: 'worker', leaseMs: 60_000 };
    const worker = { id: 'w', host: 'h', threads: 1, busy: 1, plugins: [], skipping: [], draining: false };
    const statusAfter = async (commit) => {
      await commit;
      const report = () => Promise.all([store.announceWorker({ ...run.plan, ...worker }), store.tend(run.id)]);
      await until('Redis has freed the buffer of the refused write', () => report().catch(() => false));
      return runStatus(store, await store.run(run.id));
    };
    const results = [{ group: 'g', field: 'f', text: 'x'.repeat(2_000_000) }];
    const commit = () => store.commit(attempt, { results, totals: NO_TOTALS, rest: [] });
    await store.claim(attempt);
    await leaveRoom(redis, 500_000);
    expect(await statusAfter(expect(commit()).rejects.toThrow('Redis is full'))).toMatchObject({
      stalled: expect.stringContaining('Redis is full'),
      etaSeconds: null,
    });
    await redis.config('SET', 'maxmemory', 0);
    expect((await statusAfter(commit())).stalled).toBeNull();
  });

  it('refuses a plan of which it has evicted a part', async (test) => {
    const { store, redis, layout, run } = await launched(test, ['--maxmemory-policy', 'volatile-lru']);
    const { plan, tasks } = planRun(layout, await surveyRun(layout, store), DEFAULT_PLAN_SETTINGS);
    await leaveRoom(redis, 1_000_000);
    const many = Array(10_800).fill(tasks[0]);
    await expect(store.startPlan(layout.manifest, plan, many, run.plan.id)).rejects.toThrow('Redis is full');
    expect((await store.run(run.id)).plan).toEqual(run.plan);
    expect(await redis.exists(keys.plan(plan.id).tasks)).toBe(0);
  });

  it('has a plan made again whose tasks it has lost', async (test) => {
    const { redis, backEnd, run } = await launched(test);
    await redis.hdel(keys.plan(run.plan.id).tasks, 0);
    const { plan, isBroken } = await new RepairLoop(run.id, backEnd).pass();
    expect(plan.id).not.toBe(run.plan.id);
    expect([isBroken, await redis.hlen(keys.plan(plan.id).tasks)]).toEqual([false, run.plan.tasks]);
  });
});

describe.concurrent('a Redis', () => {
  it('in cluster mode is refused by name', async (test) => {
    const redis = await startRedis(['--cluster-enabled', 'yes', '--cluster-port', `${await freePort()}`]);
    test.onTestFinished(redis.stop);
    await expect(RedisStore.connect({ url: redis.url, patience: 'once' }, silentLog)).rejects.toThrow('cluster mode');
  });

  it('that is demoted gets new connections until it is a primary again', async (test) => {
    const { store, redis } = await launched(test);
    const connections = async () => Number(/^total_connections_received:(\d+)/m.exec(await redis.info('stats'))[1]);
    const primary = await startRedis(['--requirepass', 'so-that-nothing-is-copied']);
    test.onTestFinished(primary.stop);
    await redis.replicaof('127.0.0.1', primary.port);
    const before = await connections();
    const writing = store.write([{ group: 'g', field: 'f', text: '{}' }]);
    await until('it connects again', async () => (await connections()) > before);
    await redis.replicaof('NO', 'ONE');
    await writing;
    expect(await store.read(['g'])).toEqual([new Map([['f', '{}']])]);
  });
});

it.concurrent('says that nobody tends a detached run, and shows it before its stale folder', async (test) => {
  const rig = await clusterRig(test, { study });
  const { stderr } = await rig.start(['run', 'study.yaml', '--out', 'small', '--detach']).finished;
  expect(stderr).toContain('no coordinator is tending it');
  rig.worker();
  await rig.record('its tasks are done', ({ done, plan }) => done.tasks === plan.tasks);
  expect((await rig.start(['status', 'small']).finished).stdout).toMatch(/6\/6 results.*in the folder small: 0\/6/s);
});

it.concurrent('a worker that can never connect leaves as an idle one does', async () => {
  const nowhere = `127.0.0.1:${await freePort()}`;
  expect(await runCli(['worker', '--nats', nowhere, '--redis', nowhere, '--exit-when-idle', '1'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('no connection for 1 s; leaving'),
  });
});
