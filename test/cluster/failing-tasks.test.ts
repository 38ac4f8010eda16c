import { beforeAll, describe, expect, it } from 'vitest';
import { keys } from '../../shared/store/redis-keys.ts';
import { isAlive, undisturbed } from '../support/rig.ts';
import { launchCounts } from '../support/studies.ts';
import { until } from '../support/until.ts';
import { clusterRig, expectAsUndisturbed, localRig, QUICK_LEASE } from './setting.ts';

let reference, victim;
beforeAll(async () => {
  reference = await undisturbed();
  victim = reference.calls[30].what;
});

const WHERE = /failure \w{8}: (first|second), fold \d, faulty-\d /;

/** One selection and its two scores have failed, and all else is as in the undisturbed run. */
async function expectLoneFailure(rig, run, failure) {
  const { status, stderr } = await run.finished;
  expect(status, stderr).toBe(1);
  expect(stderr).toMatch(WHERE);
  const { records } = await rig.outcome();
  const failed = Object.keys(records).filter((key) => records[key].kind === 'failure');
  expect(failed).toHaveLength(3);
  const failures = Object.fromEntries(failed.map((key) => [key, expect.objectContaining(failure)]));
  expect(records).toEqual({ ...reference.outcome.records, ...failures });
}

describe.concurrent('on a cluster', () => {
  it('an error reaches the user with its address and stack, and status, replay and retry take it up', async (test) => {
    const rig = await clusterRig(test);
    rig.control({ fault: 'throw', victim });
    rig.worker();
    const run = rig.run();
    await expectLoneFailure(rig, run, { cause: 'error' });
    const status = await rig.start(['status', 'small']).finished;
    const replay = await rig.start(['replay', 'small', /failure (\w+)/.exec(run.stderr)[1], '--plugin', './faulty.mjs'])
      .finished;
    for (const text of [run.stderr, status.stdout, replay.stderr]) {
      expect(text).toMatch(/thrown on request\n\s+at .*faulty\.mjs:\d+/);
    }
    expect(status.stdout).toContain('51/54 results, 3 failed');
    expect(status.stdout).toContain(WHERE.exec(run.stderr)[0]);

    rig.control({});
    const retry = await rig.start(['retry', 'small']).finished;
    expect([retry.status, launchCounts(retry.stderr).missing]).toEqual([0, 3]);
    await expectAsUndisturbed(rig, rig.start(['collect', 'small', '--out', 'out']), reference);
  });

  it('a task that kills its process fails alone, and the worker lives', async (test) => {
    const rig = await clusterRig(test);
    rig.control({ fault: 'crash', victim });
    const { child } = rig.worker(['--threads', '2']);
    await expectLoneFailure(rig, rig.run(), { cause: 'crash', message: expect.stringContaining('SIGKILL') });
    expect(isAlive(child.pid)).toBe(true);
  });

  it('a task that takes down every worker that runs it is given up', async (test) => {
    const rig = await clusterRig(test);
    rig.control({ fault: 'killWorker', victim });
    const run = rig.run(...QUICK_LEASE);
    expect((await rig.worker().finished).signal).toBe('SIGKILL');
    // In place of nineteen more deaths.
    const { holders, losses } = keys.plan((await rig.record()).plan.id);
    await rig.redis.hset(losses, (await rig.redis.hkeys(holders))[0], 19);
    rig.worker();
    const { status, stderr } = await run.finished;
    expect([status, stderr]).toEqual([1, expect.stringContaining('20 workers were lost')]);
    rig.control({});
    await expectAsUndisturbed(rig, rig.run('--retry'), reference);
  });
});

describe.concurrent('on one machine', () => {
  it.for([
    ['throws', 'throw', [], { cause: 'error' }],
    ['hangs', 'hang', ['--timeout', '3'], { cause: 'timeout' }],
    ['runs out of memory', 'eatMemory', [], { cause: 'crash', message: expect.stringMatching(/memory|SIGABRT/) }],
  ])('a task that %s fails alone', async ([, fault, flags, failure], test) => {
    const rig = await localRig(test);
    rig.control({ fault, victim });
    // The flag overrides the limit of a thread, whose 2 GB would take long to fill.
    const env = { NODE_OPTIONS: '--max-old-space-size=200' };
    await expectLoneFailure(
      rig,
      rig.start(['run', 'study.yaml', '--out', 'out', '--threads', '1', ...flags], { env }),
      failure,
    );
  });

  it('kill -9 during an endless loop leaves no process behind, and the run resumes', async (test) => {
    const rig = await localRig(test);
    rig.control({ fault: 'hang', victim });
    const run = rig.run('--threads', '1');
    const { pid } = await until('it hangs', () => rig.calls().find(({ what }) => what === victim));
    run.child.kill('SIGKILL');
    await until('its child has ended', () => !isAlive(pid));
    await run.finished;
    rig.control({});
    const again = rig.run('--threads', '1');
    await expectAsUndisturbed(rig, again, reference);
    expect(launchCounts(again.stderr).stored).toBeGreaterThan(0);
  });
});
