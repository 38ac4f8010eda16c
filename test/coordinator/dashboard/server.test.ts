import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runCli, scratchFolder, startCli } from '../../support/cli.ts';
import { startServers } from '../../support/servers.ts';
import { writeStudy } from '../../support/studies.ts';
import { until } from '../../support/until.ts';

const NAME = 'a "quoted"\\name';

const folder = scratchFolder();
const started = [];
let servers, url, id;

function start(...args) {
  started.push(startCli([...args, ...servers.flags], { cwd: folder.path }));
  return started.at(-1);
}

beforeAll(async () => {
  servers = await startServers();
  const serve = start('serve', '--port', '0', '--allow-host', 'serve.example.org');
  const study = writeStudy(folder.path, { name: NAME });
  id = (await runCli(['run', study, '--detach', ...servers.flags], { cwd: folder.path })).stdout.trim();
  [url] = await until('serve listens', () => /http:\S+/.exec(serve.stderr));
});
afterAll(async () => {
  for (const { child } of started) child.kill('SIGKILL');
  await servers.stop();
  folder.remove();
});

async function ask(path, options?) {
  const response = await fetch(url + path, options);
  return { status: response.status, text: await response.text() };
}

const statusNow = async () => JSON.parse((await ask('status.json')).text);

async function metricsNow() {
  const lines = (await ask('metrics')).text.matchAll(/^protosift_(.*) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
}

describe('serve', () => {
  it('listens on one loopback address only', async () => {
    const { hostname, port } = new URL(url);
    expect(hostname).toBe('127.0.0.1');
    const socket = connect(Number(port), '127.0.0.2');
    await expect(once(socket, 'connect', { signal: AbortSignal.timeout(2_000) })).rejects.toThrow();
    socket.destroy();
  });

  it.each(['POST', 'PUT', 'PATCH', 'DELETE'])('is read-only: %s', async (method) => {
    expect(await ask('status.json', { method })).toEqual({ status: 405, text: 'This server is read-only.\n' });
  });

  it('serves no files', async () => {
    expect((await ask('study.yaml')).status).toBe(404);
  });

  it.each([
    ['localhost:1', 200],
    ['10.0.0.1:7070', 200],
    ['[::1]:7070', 200],
    ['Serve.example.org', 200],
    ['other.example.org', 403],
    ['127.0.0.1.example.org:7070', 403],
  ])('answers the Host header %s with %i', async (host, status) => {
    const [response] = await once(get(`${url}status.json`, { headers: { host }, agent: false }), 'response');
    expect(response.resume().statusCode).toBe(status);
  });

  it('shows the remaining work, which falls to nothing once a worker has come', async () => {
    const { remainingTasks, remainingSeconds, runs } = await statusNow();
    expect(runs).toMatchObject([{ id, name: NAME, state: 'active', tasks: { total: remainingTasks, done: 0 } }]);
    expect(Math.min(remainingTasks, remainingSeconds)).toBeGreaterThan(0);
    expect(await metricsNow()).toMatchObject({
      ...{ remaining_tasks: remainingTasks, remaining_seconds: remainingSeconds },
      ...{ active_runs: 1, stalled_runs: 1, workers: 0 },
      [`run_results{run="${id}",name=${JSON.stringify(NAME)},state="remaining"}`]: 54,
    });

    start('worker', '--threads', '2');
    await until('the run is done', async () => (await statusNow()).runs[0].state === 'done');
    expect(await statusNow()).toMatchObject({ remainingTasks: 0, remainingSeconds: 0, workers: [{ threads: 2 }] });
    expect(await metricsNow()).toMatchObject({ remaining_tasks: 0, active_runs: 0, workers: 1, worker_threads: 2 });
  });

  it.each([
    ['nats', 'the queue', 200],
    // A scaler must never read "no work" from a store that is away.
    ['redis', 'the store', 503],
  ])('is unhealthy while %s is down, and recovers', async (server, culprit, metricsStatus) => {
    expect(await ask('healthz')).toEqual({ status: 200, text: 'ok\n' });
    await servers[server].kill();
    const [health, metrics, status] = await Promise.all([ask('healthz'), ask('metrics'), ask('status.json')]);
    expect(health).toEqual({ status: 503, text: expect.stringContaining(culprit) });
    expect([metrics.status, status.status]).toEqual([metricsStatus, metricsStatus]);
    await servers[server].start();
    await until('it is healthy', async () => (await ask('healthz')).status === 200);
  });

  it('is not asked of a detached run, and its port is found taken before any run starts', async () => {
    const run = (...flags) =>
      start('run', writeStudy(folder.path, { name: 'other' }), '--dashboard', ...flags).finished;
    expect(await run('--detach')).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot be used with') });
    expect(await run(new URL(url).port)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('already in use'),
    });
    expect((await statusNow()).runs).toHaveLength(1);
  });

  it('names a port that is taken, and ends cleanly on SIGTERM', async () => {
    const second = await start('serve', '--port', new URL(url).port).finished;
    expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining('address already in use') });
    started[0].child.kill('SIGTERM');
    expect((await started[0].finished).status).toBe(0);
  });
});
