import { beforeAll, describe, expect, it } from 'vitest';
import { keys } from '../../shared/store/redis-keys.ts';
import { BUILT_IN_STUDY, FAULTY_CALLS, faultySelector, isAlive, undisturbed } from '../support/rig.ts';
import { writeStudy } from '../support/studies.ts';
import { until } from '../support/until.ts';
import { clusterRig, expectAsUndisturbed, heldAt, inMidRun, QUICK_LEASE } from './setting.ts';

let reference;
beforeAll(async () => {
  reference = await undisturbed();
  expect(new Set(reference.calls.map(({ what }) => what)).size).toBe(FAULTY_CALLS);
});

describe.concurrent('a run ends as if undisturbed after', () => {
  it('kill -9 of one worker, whose child process goes with it', async (test) => {
    const rig = await clusterRig(test);
    const { run, workers, record } = await inMidRun(rig, { workers: 2 });
    const [{ child }] = workers;
    const { pid } = rig.calls().find(({ worker }) => worker === child.pid);
    child.kill('SIGKILL');
    await until('its child has ended', () => !isAlive(pid));
    await expectAsUndisturbed(rig, run, reference);
    expect(rig.calls().length).toBeGreaterThan(FAULTY_CALLS);
    expect(await rig.store.run(record.id)).toMatchObject({ plan: record.plan, done: { tasks: record.plan.tasks } });
  });

  it('kill -9 of all workers while built-in methods run in their threads', async (test) => {
    // Built-in methods cannot be held, so the run must last long enough to be caught in the middle.
    const settings = { study: { ...BUILT_IN_STUDY, repeats: 8 }, rows: 300 };
    const rig = await clusterRig(test, settings);
    const run = rig.run(...QUICK_LEASE);
    const workers = [rig.worker(['--threads', '2']), rig.worker()];
    await rig.record('tasks are done and running', ({ done, running }) => done.tasks > 0 && running > 1);
    for (const { child } of workers) child.kill('SIGKILL');
    const { done, plan } = await rig.record('the leases run out', ({ running }) => running === 0);
    expect(done.tasks).toBeLessThan(plan.tasks);
    rig.worker();
    await expectAsUndisturbed(rig, run, await undisturbed(settings));
  });

  it("kill -9 of a worker's child process", async (test) => {
    const rig = await clusterRig(test);
    const { run } = await inMidRun(rig);
    process.kill(rig.calls().at(-1).pid, 'SIGKILL');
    await expectAsUndisturbed(rig, run, reference);
    expect(rig.calls().length).toBeGreaterThan(FAULTY_CALLS);
  });

  it('a worker is frozen past its lease, and wakes to find its task taken over', async (test) => {
    const rig = await clusterRig(test);
    const { run, workers, record } = await inMidRun(rig);
    workers[0].child.kill('SIGSTOP');
    await rig.record('the lease runs out', ({ running }) => running === 0);
    rig.worker(['--threads', '2']);
    await until('the task is taken over', async () => {
      rig.control({ allowed: Math.min(rig.calls().length, FAULTY_CALLS - 1) });
      return (await rig.losses(record)) > 0;
    });
    workers[0].child.kill('SIGCONT');
    await expectAsUndisturbed(rig, run, reference);
    expect((await rig.store.run(record.id)).done).toMatchObject({ tasks: record.plan.tasks, results: 54 });
  });

  it('a task takes three times the ack wait while another thread is free, and it is computed once', async (test) => {
    const rig = await clusterRig(test);
    rig.control({ allowed: FAULTY_CALLS - 1 });
    const run = rig.run('--ack-wait', '2');
    rig.worker(['--threads', '2']);
    await until('the last call is held', () => rig.calls().length === FAULTY_CALLS);
    const { plan } = await rig.record('one task is left', ({ done, plan }) => done.tasks === plan.tasks - 1);
    const leaseEnd = async () => Number((await rig.redis.zrange(keys.plan(plan.id).leases, 0, 0, 'WITHSCORES'))[1]);
    const first = await leaseEnd();
    await until('its lease has outlasted three ack waits', async () => (await leaseEnd()) > first + 6_000);
    const record = await rig.record();
    expect([record.running, await rig.losses(record)]).toEqual([1, 0]);
    await expectAsUndisturbed(rig, run, reference);
    expect(rig.calls()).toHaveLength(FAULTY_CALLS);
  });

  it('workers join and drain, within the grace period and past it, with no loss counted', async (test) => {
    const rig = await clusterRig(test);
    const { run, workers, record } = await inMidRun(rig, { runFlags: [], workerFlags: ['--grace', '0.1'] });
    const joiner = rig.worker(['--grace', '100']);
    await heldAt(rig, 20, 2);
    workers[0].child.kill('SIGTERM');
    expect((await workers[0].finished).status).toBe(0);
    expect(await rig.record()).toMatchObject({ running: 1, done: record.done });

    joiner.child.kill('SIGTERM');
    await until('it drains', () => joiner.stderr.includes('draining'));
    rig.control({});
    expect((await joiner.finished).status).toBe(0);
    expect(await rig.record()).toMatchObject({ running: 0, done: { tasks: record.done.tasks + 1 } });
    expect(await rig.store.workers()).toEqual([]);

    const allowed = rig.calls().length;
    rig.control({ allowed });
    rig.worker();
    await heldAt(rig, allowed, 1);
    expect(rig.calls().at(-1).what).toBeOneOf(
      rig
        .calls()
        .slice(0, 21)
        .map(({ what }) => what),
    );
    expect(await rig.losses(record)).toBe(0);
    await expectAsUndisturbed(rig, run, reference);
  });
});

describe.concurrent('two runs on one thread', () => {
  it('share its time, so that short tasks do not each wait for a long one', async (test) => {
    const rig = await clusterRig(test);
    rig.control({ sleepMs: { 2: 500 } });
    for (const every of [2, 3]) {
      writeStudy(rig.at('.'), { name: `every-${every}`, selectors: [faultySelector(every)] });
      await rig.start(['run', 'study.yaml', '--detach']).finished;
    }
    rig.worker();
    await rig.record(
      'the short tasks are done',
      ({ name, done, plan }) => name === 'every-3' && done.tasks === plan.tasks,
    );
    const long = await rig.record(
      'the other run has begun',
      ({ name, done, running }) => name === 'every-2' && done.tasks + running > 0,
    );
    expect(long.plan.tasks).toBe(6);
    expect(long.done.tasks).toBeLessThan(4);
  });
});
