import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { startServers } from '../support/servers.ts';
import { launchCounts, SMALL_STUDY, scoresIn, writeStudy } from '../support/studies.ts';
import { until } from '../support/until.ts';

let folder, servers, started;
beforeEach(async () => {
  [folder, servers, started] = [scratchFolder(), await startServers(), []];
});
afterEach(async () => {
  for (const { child } of started) child.kill('SIGKILL');
  await servers.stop();
  folder.remove();
});

const at = (path) => join(folder.path, path);
const here = (...args) => runCli(args, { cwd: folder.path });
const onCluster = (...args) => here(...args, ...servers.flags);
const runsNow = async () => JSON.parse((await onCluster('status', '--json')).stdout).runs;
function start(...args) {
  started.push(startCli([...args, ...servers.flags], { cwd: folder.path }));
  return started.at(-1);
}

async function inRedis(use) {
  const redis = new Redis(servers.redis.url);
  return use(redis).finally(() => redis.disconnect());
}

describe('a run on a cluster', () => {
  it('gives the bytes of a local run, from two workers that cannot see the data, and says when it has none', async () => {
    writeStudy(folder.path, { classifiers: ['knn', 'naive-bayes', 'svm', 'random-forest'] }, 150);
    await here('run', 'study.yaml', '--out', 'local');
    const run = start('run', 'study.yaml', '--out', 'cluster');
    await until('it says that it waits', () => run.stderr.includes('no worker is serving it'));
    for (const file of ['first.csv', 'second.csv']) rmSync(at(file));
    for (const _ of [1, 2]) start('worker', '--threads', '1');
    expect((await run.finished).status).toBe(0);
    expect(scoresIn(at('cluster'))).toBe(scoresIn(at('local')));
  });

  it('takes up what a laptop began, and is whole in its folder once the cluster is gone', async () => {
    const selectors = [...SMALL_STUDY.selectors, 'cnn'];
    await here('run', writeStudy(folder.path), '--out', 'moved');
    start('worker', '--threads', '1');
    const extended = await onCluster('run', writeStudy(folder.path, { selectors }), '--out', 'moved');
    expect(launchCounts(extended.stderr)).toMatchObject({ stored: 54, missing: 18 });

    await servers.stop();
    expect((await onCluster('run', 'study.yaml', '--out', 'moved')).status).toBe(0);
    const again = await here('run', writeStudy(folder.path, { selectors: [...selectors, 'ib2'] }), '--out', 'moved');
    expect(launchCounts(again.stderr)).toMatchObject({ stored: 72, missing: 18 });
    await here('run', 'study.yaml', '--out', 'local');
    expect(scoresIn(at('moved'))).toBe(scoresIn(at('local')));
  });

  it('is tended by serve when detached, and collected with no study file; an idle worker then leaves', async () => {
    await here('run', writeStudy(folder.path), '--out', 'local');
    const detached = await onCluster('run', 'study.yaml', '--detach');
    const id = detached.stdout.trim();
    expect(detached.stderr).toContain('no coordinator is tending it');
    rmSync(at('study.yaml'));
    const serve = start('serve', '--port', '0');
    const [url] = await until('serve listens', () => /http:\S+/.exec(serve.stderr));
    const metrics = async () => (await fetch(`${url}metrics`)).text();
    expect(await metrics()).toMatch(/^protosift_remaining_tasks [1-9]/m);

    expect((await start('worker', '--threads', '1', '--exit-when-idle', '2').finished).status).toBe(0);
    expect(await metrics()).toMatch(/^protosift_remaining_tasks 0$/m);
    expect(await runsNow()).toMatchObject([{ id, state: 'done', results: { total: 54, done: 54, failed: 0 } }]);
    expect((await onCluster('status', 'runs/small')).stdout).toMatch(/done: 54\/54.*in the folder runs.small: 0\/54/s);
    expect((await onCluster('collect', id, '--out', 'collected')).status).toBe(0);
    expect(scoresIn(at('collected'))).toBe(scoresIn(at('local')));
  });

  it('is skipped by a worker of another version, and says so', async () => {
    const id = (await onCluster('run', writeStudy(folder.path), '--detach')).stdout.trim();
    await inRedis(async (redis) => {
      const plan = JSON.parse(await redis.hget(`protosift:run:${id}`, 'plan'));
      await redis.hset(
        `protosift:run:${id}`,
        'plan',
        JSON.stringify({ ...plan, codeHash: 'other', protosiftVersion: '9.9.9' }),
      );
    });
    start('worker', '--threads', '1');
    const run = await until('it is skipped', async () =>
      (await runsNow()).find(({ stalled }) => stalled.includes('9.9.9')),
    );
    expect(run).toMatchObject({ workers: 0, results: { done: 0 } });
  });

  it('can be cancelled and resumed, and its deletion spares what a namesake shares', async () => {
    const first = start('run', writeStudy(folder.path), '--out', 'first');
    const [{ id }] = await until('it is launched', async () => first.stderr.includes('to compute') && runsNow());
    expect((await onCluster('delete', id)).stderr).toContain('cancel it first');
    await onCluster('cancel', 'small');
    expect(await first.finished).toMatchObject({ status: 1, stderr: expect.stringContaining('was cancelled') });

    start('worker', '--threads', '1');
    expect((await onCluster('run', 'study.yaml', '--out', 'first')).status).toBe(0);
    await onCluster('run', writeStudy(folder.path, { selectors: ['enn', 'cnn'] }), '--out', 'second');
    expect(await onCluster('delete', 'small')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('2 runs answer'),
    });
    expect((await onCluster('delete', id)).status).toBe(0);
    expect((await onCluster('run', 'study.yaml', '--dry-run')).stdout).toContain('36 results: 36 already stored');
    expect((await onCluster('run', writeStudy(folder.path), '--dry-run')).stdout).toContain(
      '54 results: 18 already stored',
    );

    await onCluster('delete', 'small');
    const left = await inRedis((redis) => redis.keys('*'));
    expect(left.filter((key) => !/worker|format/.test(key))).toEqual([]);
  });
});
