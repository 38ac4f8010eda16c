import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { planRun } from '../../../coordinator/dispatch/planner.ts';
import { surveyRun } from '../../../coordinator/results/survey.ts';
import { hashBytes } from '../../../shared/hash.ts';
import { silentLog } from '../../../shared/log.ts';
import { EmbeddedStore } from '../../../shared/store/embedded-store.ts';
import { Journal } from '../../../shared/store/journal.ts';
import { RedisStore } from '../../../shared/store/redis-store.ts';
import { NO_TOTALS, recordText } from '../../../shared/store/store.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../../shared/study/tasks.ts';
import { failureRecord, withTimeLimit } from '../../../worker/pool/job.ts';
import { scratchFolder } from '../../support/cli.ts';
import { startRedis } from '../../support/servers.ts';
import { resolved } from '../../support/studies.ts';
import { until } from '../../support/until.ts';

const stores = {
  async embedded() {
    const folder = scratchFolder();
    return {
      store: new EmbeddedStore(new Journal(join(folder.path, 'journal'), 'append', silentLog)),
      stop: folder.remove,
    };
  },
  async redis() {
    const server = await startRedis();
    const store = await RedisStore.connect({ url: server.url, patience: 'once' }, silentLog);
    return { store, stop: () => server.stop(store.close()) };
  },
};

const success = (ms) => recordText({ kind: 'timing', ms, host: 'here' });
const failure = recordText(failureRecord('error', 'it\tbroke\n', 1));

describe.each(Object.keys(stores))('the %s store', (kind) => {
  let store, stop, manifest, plan, tasks, group;
  beforeAll(async () => ({ store, stop } = await stores[kind]()));
  afterAll(() => stop());
  beforeEach(async () => {
    group = randomBytes(8).toString('hex');
    const study = await resolved({ name: group });
    manifest = study.manifest;
    ({ plan, tasks } = planRun(study.layout, await surveyRun(study.layout, store), DEFAULT_PLAN_SETTINGS, 0));
    await store.startPlan(manifest, plan, tasks, undefined);
  });

  const attempt = (token, leaseMs = 60_000, task = 0) => ({ run: manifest.id, plan: plan.id, task, token, leaseMs });
  const completion = (text, rest = []) => ({
    results: [{ group, field: 'f', text }],
    rest,
    totals: { ...NO_TOTALS, tasks: 1, results: 1, failures: text === failure ? 1 : 0, cost: 0.5, ms: 20 },
  });
  const stored = async () => (await store.read([group]))[0].get('f');
  const expire = () => until('the lease has run out', async () => (await store.taskStates(plan.id)).leased.size === 0);

  it('keeps the first write, but lets a success replace a failure', async () => {
    for (const text of [failure, success(1), success(2), failure]) await store.write([{ group, field: 'f', text }]);
    expect(await stored()).toBe(success(1));
  });

  it('lets a time-out give way to one under a longer limit, and to any other failure', async () => {
    const timeout = (seconds) => withTimeLimit(recordText(failureRecord('timeout', '"timeoutSeconds":7}', 1)), seconds);
    const write = (text) => store.write([{ group, field: 'f', text }]);
    for (const seconds of [0.5, 10, 9]) await write(timeout(seconds));
    expect(await stored()).toBe(timeout(10));
    for (const text of [failure, timeout(3_600)]) await write(text);
    expect(await stored()).toBe(failure);
  });

  it('takes a result again after its removal', async () => {
    await store.write([{ group, field: 'f', text: failure }]);
    expect(await stored()).toBe(failure);
    await store.remove([{ group, field: 'f' }]);
    expect(await stored()).toBeUndefined();
    await store.write([{ group, field: 'f', text: success(3) }]);
    expect(await stored()).toBe(success(3));
  });

  it('gives back a table of several chunks, and the manifest and tasks', async () => {
    const bytes = randomBytes(2_500_000);
    await store.putTable(hashBytes(bytes), bytes);
    expect(bytes.equals(await store.getTable(hashBytes(bytes)))).toBe(true);
    expect(await store.getTable('absent')).toBeUndefined();
    expect(await store.manifest(manifest.id)).toEqual(manifest);
    expect(await store.tasks(plan.id, [2, 0])).toEqual([tasks[2], tasks[0]]);
  });

  it('gives a task to one attempt at a time, which may claim twice', async () => {
    const claimed = { state: 'claimed', task: tasks[0], losses: 0 };
    expect(await store.claim(attempt('a'))).toEqual(claimed);
    expect(await store.claim(attempt('a'))).toEqual(claimed);
    expect(await store.claim(attempt('b'))).toEqual({ state: 'held' });
    expect(await store.claim(attempt('b', 1_000, tasks.length))).toEqual({ state: 'void' });
    expect((await store.run(manifest.id)).running).toBe(1);
  });

  it('counts a loss for an expired lease, and none for a released one', async () => {
    await store.claim(attempt('a', 1));
    await expire();
    expect((await store.claim(attempt('b'))).losses).toBe(1);
    expect(await store.release(attempt('a'))).toBe(false);
    expect(await store.release(attempt('b'))).toBe(true);
    expect((await store.claim(attempt('c'))).losses).toBe(1);
  });

  it('renews a lease for its holder only', async () => {
    await store.claim(attempt('a', 1));
    await store.renew(attempt('b'));
    await expire();
    await store.renew(attempt('a'));
    expect(await store.claim(attempt('b'))).toEqual({ state: 'held' });
  });

  it('counts a task once, however often it is committed', async () => {
    await store.claim(attempt('a'));
    for (const token of ['a', 'a', 'b']) expect(await store.commit(attempt(token), completion(success(1)))).toBe(true);
    expect((await store.run(manifest.id)).done).toEqual({
      ...NO_TOTALS,
      tasks: 1,
      results: 1,
      failures: 0,
      cost: 0.5,
      ms: 20,
    });
    const { isDone, leased } = await store.taskStates(plan.id);
    expect([isDone(0), isDone(1), leased.size]).toEqual([true, false, 0]);
    expect(await store.claim(attempt('c'))).toEqual({ state: 'void' });
    expect(await store.renew(attempt('a'))).toBe(false);
  });

  it('adds the rest of a split task to the plan once', async () => {
    const rest = [tasks[2], tasks[1]];
    await store.claim(attempt('a'));
    for (const token of ['a', 'a', 'b']) await store.commit(attempt(token), completion(success(1), rest));
    expect((await store.run(manifest.id)).plan.tasks).toBe(tasks.length + 2);
    expect((await store.claim(attempt('c', 1_000, tasks.length + 1))).task).toEqual(tasks[1]);
  });

  it('takes a failure from the lease holder only', async () => {
    await store.claim(attempt('a'));
    expect(await store.commit(attempt('stale'), completion(failure))).toBe(false);
    expect(await stored()).toBeUndefined();
    expect(await store.commit(attempt('a'), completion(failure))).toBe(true);
    expect(await stored()).toBe(failure);
  });

  it('voids the attempts of a plan that was replaced, and lets only the first coordinator replace it', async () => {
    await store.claim(attempt('a'));
    for (const id of ['a', 'b']) await store.startPlan(manifest, { ...plan, id: group.slice(1) + id }, tasks, plan.id);
    expect(await store.renew(attempt('a'))).toBe(false);
    await store.commit(attempt('a'), completion(failure));
    expect(await stored()).toBeUndefined();
    expect(await store.run(manifest.id)).toMatchObject({ plan: { id: `${group.slice(1)}a` }, done: { tasks: 0 } });
  });

  it('gives out no task of a cancelled run', async () => {
    await store.endPlan(manifest.id, plan.id, 'cancelled');
    await store.endPlan(manifest.id, plan.id, 'done');
    expect(await store.claim(attempt('a'))).toEqual({ state: 'void' });
    expect((await store.run(manifest.id)).state).toBe('cancelled');
    expect((await store.runs('active')).map(({ id }) => id)).not.toContain(manifest.id);
  });

  it('lists a worker until it retires', async () => {
    const versions = { protosiftVersion: '1', codeHash: 'c', plugins: [] };
    const worker = { id: 'w', host: 'h', threads: 2, busy: 1, skipping: [], draining: false, ...versions };
    await store.announceWorker(worker);
    expect(await store.workers()).toEqual([worker]);
    await store.retireWorker('w');
    expect(await store.workers()).toEqual([]);
  });
});
