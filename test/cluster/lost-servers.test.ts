import { beforeAll, describe, expect, it } from 'vitest';
import { FAULTY_CALLS, undisturbed } from '../support/rig.ts';
import { launchCounts } from '../support/studies.ts';
import { until } from '../support/until.ts';
import { clusterRig, expectAsUndisturbed, heldAt, inMidRun, QUICK_LEASE } from './setting.ts';

let reference;
beforeAll(async () => {
  reference = await undisturbed();
});

describe.concurrent('a run ends as if undisturbed after', () => {
  it('kill -9 of the coordinator, and then two coordinators at once', async (test) => {
    const rig = await clusterRig(test);
    const { run, record } = await inMidRun(rig, { runFlags: [] });
    run.child.kill('SIGKILL');
    await run.finished;
    await heldAt(rig, 30, 1);

    const both = { out: rig.run(), other: rig.run('--out', 'other') };
    await until('both have joined', () => Object.values(both).every(({ stderr }) => stderr.includes('to compute')));
    for (const [out, coordinator] of Object.entries(both)) {
      expect(launchCounts(coordinator.stderr).stored).toBeGreaterThan(record.done.results);
      await expectAsUndisturbed(rig, coordinator, reference, out);
    }
    expect(rig.calls()).toHaveLength(FAULTY_CALLS);
  });

  it.for(['kept', 'wiped'])('kill -9 of NATS, with its store %s', async (fate, test) => {
    const rig = await clusterRig(test);
    const { nats } = rig.servers;
    const { run, record } = await inMidRun(rig);
    await nats.restart(async () => {
      if (fate === 'wiped') nats.wipe();
      rig.control({});
      await rig.record('the running task is stored without NATS', ({ done }) => done.tasks > record.done.tasks);
    });
    await expectAsUndisturbed(rig, run, reference);
    expect(run.stderr).toContain('lost NATS');
  });

  it('kill -9 of Redis, with its log kept and a result waiting to be stored', async (test) => {
    const rig = await clusterRig(test);
    const { run } = await inMidRun(rig, { runFlags: [] });
    await rig.servers.redis.restart(async () => {
      rig.control({});
      await until('the coordinator notices', () => run.stderr.includes('lost Redis'));
      await until('the task is computed', () => rig.calls().length >= 24);
    });
    await expectAsUndisturbed(rig, run, reference);
    expect(rig.calls()).toHaveLength(FAULTY_CALLS);
  });

  it('kill -9 of Redis, rolled back to before tasks that NATS has forgotten', async (test) => {
    const rig = await clusterRig(test);
    const { run, record } = await inMidRun(rig);
    const rollBack = rig.snapshotRedis();
    expect((await heldAt(rig, 50, 1)).done.tasks).toBeGreaterThan(record.done.tasks);
    await rollBack();
    expect((await rig.record()).done).toEqual(record.done);
    await expectAsUndisturbed(rig, run, reference);
    expect(await rig.recordsInRedis()).toEqual(reference.outcome.records);
  });

  it('Redis loses everything: the run stops and says so, and resumes from its folder', async (test) => {
    const rig = await clusterRig(test);
    const { run, record } = await inMidRun(rig);
    const stored = async () =>
      JSON.parse((await rig.start(['status', 'out', '--json']).finished).stdout).runs.at(-1).results.done;
    await until('the folder has the results', async () => (await stored()) === record.done.results);
    await rig.servers.redis.restart(rig.servers.redis.wipe);
    expect(await run.finished).toMatchObject({ status: 1, stderr: expect.stringContaining('Redis lost its data') });
    const again = rig.run(...QUICK_LEASE);
    await expectAsUndisturbed(rig, again, reference);
    expect(launchCounts(again.stderr).stored).toBeGreaterThanOrEqual(record.done.results);
  });
});

describe.concurrent('a worker whose servers are gone', () => {
  it('still ends in good order on SIGTERM', async (test) => {
    const rig = await clusterRig(test);
    const {
      workers: [worker],
    } = await inMidRun(rig, { workerFlags: ['--grace', '0.1'] });
    await rig.servers.stop();
    worker.child.kill('SIGTERM');
    expect(await worker.finished).toMatchObject({ status: 0, stderr: expect.stringContaining('worker stopped') });
  });
});
