import { beforeAll, describe, expect, it } from 'vitest';
import { withLock } from '../../coordinator/dispatch/launchers.ts';
import { silentLog } from '../../shared/log.ts';
import { faultySelector, undisturbed } from '../support/rig.ts';
import { launchCounts, writeStudy } from '../support/studies.ts';
import { until } from '../support/until.ts';
import { clusterRig, expectAsUndisturbed } from './setting.ts';

const study = { datasets: ['first.csv'], selectors: [faultySelector(2)], classifiers: ['1nn'] };

let reference;
beforeAll(async () => {
  reference = await undisturbed({ study });
});

/** Each user's commands, and what they print. */
async function sharedRig(test) {
  const rig = await clusterRig(test, { study });
  const as = (user) => {
    const start = (...args) => rig.start(args, { env: { PROTOSIFT_USER: user } });
    const run = (...flags) => start('run', 'study.yaml', '--out', user, ...flags);
    return { run, start, ask: (...args) => start(...args).finished };
  };
  return { rig, ann: as('ann'), bob: as('bob') };
}

describe.concurrent('of two users', () => {
  it("neither can cancel, delete or recompute the other's results", async (test) => {
    const { rig, ann, bob } = await sharedRig(test);
    await ann.run('--detach').finished;
    const stranger = await bob.ask('delete', 'small', '--force');
    expect(stranger).toMatchObject({ status: 2, stderr: expect.stringContaining('launched by ann, and you are bob') });
    await bob.run('--detach').finished;
    expect((await bob.ask('cancel', 'small')).stdout).toContain('goes on for ann');
    expect((await bob.ask('status')).stdout).toMatch(
      /active.*launched by .*(ann|bob) on 2\d+-\d\d-\d\d \d\d:\d\d UTC and/s,
    );

    rig.worker();
    await expectAsUndisturbed(rig, bob.run(), reference, 'bob');
    expect((await bob.run('--recompute', 'faulty-2').finished).stderr).toContain('not collected yet');
    expect((await bob.ask('delete', 'small', '--force')).stdout).toContain('stays for ann');
    expect((await ann.ask('delete', 'small')).stderr).toContain('6 result(s) that were not collected');
    await expectAsUndisturbed(rig, ann.start('collect', 'small', '--out', 'ann'), reference, 'ann');
    expect((await ann.ask('delete', 'small')).stdout).toContain('is deleted');
    expect(await rig.store.runs('all')).toEqual([]);
  });

  it("one's short time limit neither fails nor replans the other's launch of the same study", async (test) => {
    const { rig, ann, bob } = await sharedRig(test);
    const long = ann.run();
    const { plan } = await rig.record();
    await bob.run('--timeout', '0.1', '--detach').finished;
    expect(await rig.record()).toMatchObject({ plan, next: undefined });
    rig.control({ sleepMs: { 2: 200 } });
    rig.worker();
    expect((await long.finished).status).toBe(0);
  });

  it("a longer limit follows the other's plan, who does not wait for it", async (test) => {
    const { rig, ann, bob } = await sharedRig(test);
    rig.control({ allowed: 0 });
    const short = ann.run('--timeout', '0.2');
    const { plan } = await rig.record();
    const long = bob.run();
    await rig.record('the next plan is asked for', (run) => run.next && run.plan.id === plan.id);
    rig.worker();
    expect(await short.finished).toMatchObject({ status: 1, stderr: expect.stringContaining('within 0.2 s') });
    await expectAsUndisturbed(rig, long, reference, 'bob');
  });

  it("one's time-outs do not count for another study that shares the selector", async (test) => {
    const { rig, ann, bob } = await sharedRig(test);
    rig.control({ allowed: 0 });
    rig.worker();
    expect((await ann.run('--timeout', '0.2').finished).status).toBe(1);
    writeStudy(rig.at('.'), { ...study, name: 'other' });
    await expectAsUndisturbed(rig, bob.run(), reference, 'bob');
  });

  it("one's deletion and another's launch take turns", async (test) => {
    const { rig, ann, bob } = await sharedRig(test);
    await ann.run('--detach').finished;
    writeStudy(rig.at('.'), { ...study, name: 'other' });
    const [deletion, launch] = await withLock({ store: rig.store, log: silentLog }, async () => {
      const both = [ann.start('delete', 'small', '--force'), bob.run()];
      await until('both wait', () => both.every(({ stderr }) => stderr.includes('waiting for a launch or deletion')));
      expect(await rig.store.runs('all')).toMatchObject([{ name: 'small' }]);
      return both;
    });
    expect((await deletion.finished).status).toBe(0);
    rig.worker();
    await expectAsUndisturbed(rig, launch, reference, 'bob');
  });

  it('one is told whose run holds all the threads', async (test) => {
    const { rig, ann, bob } = await sharedRig(test);
    rig.control({ allowed: 0 });
    ann.run();
    rig.worker();
    await until('the thread is held', () => rig.calls().length > 0);
    writeStudy(rig.at('.'), { ...study, name: 'other', selectors: ['enn'] });
    const run = bob.run();
    await until('it says so', () =>
      /other is waiting: all threads are busy with small \(launched by ann/.test(run.stderr),
    );
  });
});

it('recomputes in the folder and on the cluster, with threads that remember nothing', async (test) => {
  const rig = await clusterRig(test, { study });
  rig.worker();
  await expectAsUndisturbed(rig, rig.run(), reference);
  const [{ pid }] = rig.calls();
  const again = rig.run('--recompute', 'faulty-2');
  await expectAsUndisturbed(rig, again, reference);
  expect(launchCounts(again.stderr).stored).toBe(0);
  expect(rig.calls().filter((call) => call.pid !== pid)).toHaveLength(reference.calls.length);
});
