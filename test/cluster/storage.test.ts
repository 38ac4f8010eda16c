import { readFileSync, statSync, truncateSync } from 'node:fs';
import { connect } from '@nats-io/transport-node';
import { beforeAll, describe, expect, it } from 'vitest';
import { keys } from '../../shared/store/redis-keys.ts';
import { undisturbed } from '../support/rig.ts';
import { launchCounts } from '../support/studies.ts';
import { until } from '../support/until.ts';
import { clusterRig, expectAsUndisturbed, inMidRun, localRig } from './setting.ts';

let reference;
beforeAll(async () => {
  reference = await undisturbed();
});

/** The command fails with this explanation as its last line, and no stack trace. */
async function expectRefusal(command, message) {
  const { status, stderr } = await command.finished;
  expect(status, stderr).toBe(1);
  expect(stderr.trimEnd().split('\n').at(-1)).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
}

describe.concurrent('stored results stay whole', () => {
  it('when the disk fills during the run or its report, and when the journal is torn', async (test) => {
    const rig = await localRig(test);
    const withRoomFor = (blocks) =>
      rig.start(['run', 'study.yaml', '--out', 'out', '--threads', '1'], {
        through: ['sh', '-c', `ulimit -f ${blocks}; FAULTY_UNLOGGED=1 exec "$0" "$@"`],
      });
    const journal = rig.at('out/store/results.journal');
    await expectRefusal(withRoomFor(14), /cannot write to .*results\.journal.*stored so far are whole/);
    const written = readFileSync(journal, 'utf8');
    expect(written).toMatch(/"kind":"score".*\n$/);

    truncateSync(journal, statSync(journal).size - 10);
    const second = withRoomFor(50);
    await expectRefusal(second, /cannot write the outputs to out: EFBIG/);
    expect(second.stderr).toContain('the last write was cut short');
    expect(launchCounts(second.stderr).stored).toBeGreaterThan(0);

    const third = rig.run();
    await expectAsUndisturbed(rig, third, reference);
    expect(launchCounts(third.stderr).missing).toBe(0);
  });

  it('when Redis is full, and the worker keeps what it could not store', async (test) => {
    const rig = await clusterRig(test);
    const { run, workers, record } = await inMidRun(rig, { runFlags: [] });
    await rig.redis.config('SET', 'maxmemory', 1);
    rig.control({});
    await expectRefusal(run, /Redis is full.*Stored results are whole/);
    await until('the worker says so', () => workers[0].stderr.includes('cannot store results yet: Redis is full'));
    expect((await rig.start(['status']).finished).stdout).toContain(`${record.done.results}/54 results`);
    await rig.redis.config('SET', 'maxmemory', 0);
    await expectAsUndisturbed(rig, rig.run(), reference);
    expect(rig.calls()).toHaveLength(reference.calls.length);

    await rig.redis.config('SET', 'maxmemory', 1);
    expect((await rig.start(['delete', 'small']).finished).status).toBe(0);
    expect(await rig.recordsInRedis()).toEqual({});
  });

  it('when a message, a task, a status and results are damaged', async (test) => {
    const rig = await clusterRig(test);
    await rig.run('--detach').finished;
    const { id, plan } = await rig.record();
    const nats = await connect({ servers: rig.servers.nats.url });
    for (const text of ['\u0000{', JSON.stringify({ run: id, plan: plan.id, task: 9_999 })]) {
      await nats.request(`protosift.tasks.${id}`, text);
    }
    await nats.close();
    await rig.redis.hset(keys.plan(plan.id).tasks, 3, '{"parts":7}');
    await rig.redis.hset(keys.workers, 'odd', '[');
    await rig.redis.zadd(keys.workerExpiry, '+inf', 'odd');
    const stored = Object.keys(reference.outcome.records).map((key) => key.split(' '));
    const [first, second] = stored.filter(([, field]) => !field.startsWith('selection.'));
    // A worker may replace this one before the coordinator has seen it.
    const selection = stored.find(([, field]) => field.startsWith('selection.'));
    await rig.redis.hset(keys.results(selection[0]), selection[1], '{"kind":"sel');
    await rig.redis.hset(keys.results(first[0]), first[1], '{"kind":"sco');
    await rig.redis.hset(keys.results(second[0]), second[1], '{"kind":"timing","ms":1,"host":""}');

    const [run, worker] = [rig.run(), rig.worker()];
    await expectAsUndisturbed(rig, run, reference);
    expect(await rig.recordsInRedis()).toEqual(reference.outcome.records);
    expect(worker.stderr).toContain('A task in Redis is damaged');
    await until('the message is dropped', () => worker.stderr.includes('A message in NATS is damaged'));
    expect(run.stderr).toContain(`${first.join(' ')} is damaged`);
    expect(run.stderr).toContain(`${second.join(' ')} does not fit its key`);
  });

  it('when a dataset is damaged: nothing is computed from it, and --retry sends it again', async (test) => {
    const rig = await clusterRig(test);
    await rig.run('--detach').finished;
    const [{ hash }] = (await rig.store.manifest((await rig.record()).id)).datasets;
    await rig.redis.setrange(
      keys.tableChunk(hash, 0),
      (await rig.redis.strlen(keys.tableChunk(hash, 0))) >> 1,
      'damage',
    );
    rig.worker();
    await rig.record('all tasks are done', ({ done, plan }) => done.tasks === plan.tasks);
    expect((await rig.start(['status', 'small']).finished).stdout).toMatch(
      /27 failed.*dataset is missing from the store or damaged/s,
    );
    await expectAsUndisturbed(rig, rig.run('--retry'), reference);
  });
});

describe.concurrent('at start-up', () => {
  it('a Redis in a newer format is refused untouched', async (test) => {
    const rig = await clusterRig(test);
    await rig.redis.set(keys.format, 2);
    for (const command of [rig.run(), rig.worker()]) await expectRefusal(command, /format 2, from a newer protosift/);
    expect([await rig.redis.keys('*'), await rig.redis.get(keys.format)]).toEqual([[keys.format], '2']);
  });

  it('a Redis that evicts is refused, and one with no log is warned of', async (test) => {
    const rig = await clusterRig(test, {}, { redis: ['--appendonly', 'no'] });
    expect(await rig.run('--detach').finished).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('appendonly off'),
    });
    await rig.redis.config('SET', 'maxmemory-policy', 'allkeys-lru');
    await expectRefusal(rig.worker(), /maxmemory-policy allkeys-lru.*Set it to noeviction/);
  });
});
