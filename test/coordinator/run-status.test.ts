import { Redis } from 'ioredis';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { statusReport } from '../../api/steering/status.ts';
import { launch } from '../../coordinator/dispatch/launch.ts';
import { runStatus } from '../../coordinator/dispatch/run-status.ts';
import { failureCommands } from '../../coordinator/results/failures.ts';
import { silentLog } from '../../shared/log.ts';
import { EmbeddedQueue } from '../../shared/queue/embedded-queue.ts';
import { keys } from '../../shared/store/redis-keys.ts';
import { RedisStore } from '../../shared/store/redis-store.ts';
import { NO_TOTALS, recordText } from '../../shared/store/store.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { failureRecord } from '../../worker/pool/job.ts';
import { resultsOf } from '../../worker/pool/slot.ts';
import { startRedis } from '../support/servers.ts';
import { resolved } from '../support/studies.ts';

let server, store, redis;
beforeAll(async () => {
  server = await startRedis();
  store = await RedisStore.connect({ url: server.url, patience: 'once' }, silentLog);
  redis = new Redis(server.url);
});
beforeEach(() => redis.flushall());
afterAll(() => {
  store.close();
  redis.disconnect();
  return server.stop();
});

const LONG_STUDY = { datasets: ['generated:waveform'], selectors: ['none'], classifiers: ['svm'], folds: 10 };
const SHORT_STUDY = { selectors: ['enn', 'cnn'], classifiers: ['1nn', 'naive-bayes'] };

async function launched(study) {
  const { layout } = await resolved(study);
  const start = () => launch(layout, DEFAULT_PLAN_SETTINGS, { store, queue: new EmbeddedQueue(), log: silentLog });
  const { id, plan } = await start();
  await store.tend(id);
  const attemptAt = (task) => ({ run: id, plan: plan.id, task, token: 'worker 1', leaseMs: 60_000 });
  const announce = (more) =>
    store.announceWorker({
      ...plan,
      id: 'worker',
      host: 'h',
      threads: 1,
      busy: 1,
      skipping: [],
      draining: false,
      ...more,
    });
  const write = (addresses, steps, text) =>
    store.write(
      addresses.flatMap((address) =>
        resultsOf(
          layout,
          { address, steps },
          steps.map(() => text),
        ),
      ),
    );
  const status = async () => runStatus(store, await store.run(id));
  return { layout, id, plan, start, attemptAt, announce, write, status };
}

const reportOn = async (run) => (await statusReport(run, { redis: server.url }, silentLog)).runs[0];
const failure = (message) => recordText(failureRecord('error', message, 0));

describe("a run's status", () => {
  it('shares the threads only with runs that are served, and has no ETA while NATS is away', async () => {
    const { attemptAt, announce, status } = await launched(LONG_STUDY);
    await store.commit(attemptAt(0), { results: [], totals: { ...NO_TOTALS, tasks: 1, cost: 1, ms: 1_000 }, rest: [] });
    await announce();
    const alone = (await status()).etaSeconds;
    const [skipped, untended] = [await launched({ name: 'skipped' }), await launched({ name: 'untended' })];
    await redis.del(keys.tended(untended.id));
    await announce({ skipping: [{ run: skipped.id, reason: 'it lacks a plug-in' }] });
    expect((await status()).etaSeconds).toBe(alone);
    await announce();
    expect((await status()).etaSeconds).toBeCloseTo(2 * alone);
    await announce({ lacksQueue: true });
    expect(await status()).toMatchObject({ etaSeconds: null, stalled: 'its workers cannot reach NATS' });
  });

  it("counts a lost worker's task as waiting, though its lease lasts", async () => {
    const { attemptAt, announce, status, plan } = await launched(LONG_STUDY);
    await announce();
    await store.claim(attemptAt(0));
    expect((await status()).tasks).toMatchObject({ running: 1, waiting: plan.tasks - 1 });
    await redis.zincrby(keys.workerExpiry, -5_000, 'worker');
    expect((await status()).tasks).toMatchObject({ running: 0, waiting: plan.tasks });
    expect(await store.lostWorkers()).toMatchObject([{ id: 'worker' }]);
  });

  it('resumes at the share that is stored', async () => {
    const { layout, id, plan, start, write, status } = await launched(LONG_STUDY);
    await write(layout.addresses().slice(0, 6), [0, 1], '{}');
    await store.endPlan(id, plan.id, 'cancelled');
    await start();
    expect((await status()).fraction).toBe(0.6);
  });

  it('forgets a failure that another run has mended', async () => {
    const { layout, id, plan, start, write } = await launched(SHORT_STUDY);
    const steps = [...layout.steps.keys()];
    await write(layout.addresses(), steps, failure('broken'));
    await store.endPlan(id, plan.id, 'cancelled');
    await store.endPlan(id, (await start()).plan.id, 'done');
    expect((await reportOn()).results).toMatchObject({ done: 0, failed: 18 });
    await write(layout.addresses(), steps, '{}');
    for (const run of [undefined, 'small'])
      expect(await reportOn(run)).toMatchObject({ results: { done: 18, failed: 0 }, failures: [] });
  });

  it('gives each method and cause an id that later failures do not change', async () => {
    const { layout, write } = await launched(SHORT_STUDY);
    const [first, , last] = layout.addresses();
    await write([last], [3, 4, 5], failure('late'));
    const [{ id }] = (await reportOn('small')).failures;
    await write([first], [0, 1, 2], failure('late'));
    await write([first], [4, 5], failure('late'));
    const { failures } = await reportOn('small');
    expect(failures.map(({ where, results }) => [where.replace(/.*fold /, ''), results])).toEqual([
      ['0, enn', 3],
      ['0, cnn, 1nn', 1],
      ['0, cnn, naive-bayes', 1],
      ['2, cnn', 3],
    ]);
    expect(failures[3].id).toBe(id);
    expect(failureCommands("it's $HOME", { id }).replay).toBe(`protosift replay 'it'\\''s $HOME' ${id}`);
  });
});
