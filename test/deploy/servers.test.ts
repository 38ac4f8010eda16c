import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { silentLog } from '../../shared/log.ts';
import { packageFile } from '../../shared/package-files.ts';
import { connectNats } from '../../shared/queue/nats-connection.ts';
import { connectRedis } from '../../shared/store/redis-connection.ts';
import { hasOpenssl, makeCertificates } from '../support/certificates.ts';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { startShippedServer } from '../support/servers.ts';
import { scoresIn, writeStudy } from '../support/studies.ts';
import { until } from '../support/until.ts';

/** It begins like a number, which NATS's configuration would trip over. */
const PASSWORD = '12e3kb-hunter2_hunter2';

let folder;
beforeEach(() => {
  folder = scratchFolder();
});
afterEach(() => folder.remove());

async function startBoth(settings = {}) {
  const all = { NATS_PASSWORD: PASSWORD, REDIS_PASSWORD: PASSWORD, ...settings };
  const servers = await Promise.all(['nats', 'redis'].map((scheme) => startShippedServer(scheme, all)));
  onTestFinished(() => Promise.all(servers.map((server) => server.stop())));
  return servers;
}

describe('the shipped server configurations', () => {
  it.each(['', 'short', 'long enough, but with spaces'])('refuse the password "%s"', (password) => {
    for (const scheme of ['nats', 'redis']) {
      const env = { PATH: process.env.PATH, NATS_PASSWORD: password, REDIS_PASSWORD: password };
      const { status, stderr } = spawnSync('sh', [packageFile('deploy/servers/start.sh'), scheme], { env });
      expect([status, `${stderr}`]).toEqual([2, expect.stringContaining(`${scheme.toUpperCase()}_PASSWORD must be`)]);
    }
  });

  it('let nobody in without the password, and keep results through kill -9', async () => {
    const [nats, redis] = await startBoth();
    await expect(connectNats({ url: nats.url, patience: 'once' }, silentLog)).rejects.toThrow('needs a password');
    await expect(connectRedis({ url: redis.url, patience: 'once' }, silentLog)).rejects.toThrow('needs a password');

    const client = new Redis({ port: redis.port, host: '127.0.0.1', username: 'protosift', password: PASSWORD });
    onTestFinished(() => client.on('error', () => {}).disconnect());
    expect(await client.info()).toContain('maxmemory_policy:noeviction');
    await expect(client.flushall()).rejects.toThrow('NOPERM');
    // Results are written by scripts, which the log holds as transactions.
    const script = "redis.call('SET', KEYS[1], 'kept') redis.call('SET', KEYS[2], 'too')";
    await client.on('error', () => {}).eval(script, 2, 'protosift:result', 'protosift:done');
    await redis.kill();
    await redis.start();
    expect(await client.get('protosift:result')).toBe('kept');
  });

  it.skipIf(!hasOpenssl)('carry a study over TLS, and the password shows nowhere', async () => {
    const certificates = makeCertificates(join(folder.path, 'tls'), '127.0.0.1');
    const [nats, redis] = await startBoth({ TLS_FOLDER: certificates.folder, REDIS_MAXMEMORY: '100000kb' });
    const env = {
      PROTOSIFT_NATS: `tls://protosift:${PASSWORD}@127.0.0.1:${nats.port}`,
      PROTOSIFT_REDIS: `rediss://protosift:${PASSWORD}@127.0.0.1:${redis.port}`,
      PROTOSIFT_TLS_CA: certificates.file('ca.pem'),
    };
    const options = { cwd: folder.path, env };
    const services = [startCli(['worker', '--threads', '1'], options), startCli(['serve', '--port', '0'], options)];
    onTestFinished(() => services.forEach(({ child }) => void child.kill('SIGKILL')));

    const run = await runCli(['run', writeStudy(folder.path), '--out', 'out'], options);
    expect(run).toMatchObject({ status: 0, stderr: expect.not.stringContaining('warning') });
    const out = join(folder.path, 'out');
    expect(scoresIn(out).trim().split('\n')).toHaveLength(1 + 2 * 3 * 2);

    const [url] = await until('serve listens', () => /http:\S+/.exec(services[1].stderr));
    const pages = ['', 'panels.json', 'status.json', 'metrics', 'healthz'].map((path) => fetch(url + path));
    const texts = await Promise.all(pages.map(async (page) => (await page).text()));
    expect(texts.at(-1)).toBe('ok\n');
    const status = await runCli(['status', 'small', '--json'], options);
    expect(JSON.parse(status.stdout).runs).toMatchObject([{ state: 'done' }]);
    const deleted = await runCli(['delete', 'small'], options);
    expect(deleted.status).toBe(0);

    await Promise.all([nats.kill(), redis.kill()]);
    await until('both outages are logged', () => /(?=.*lost NATS)(?=.*lost Redis)/s.test(services[0].stderr));
    const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    for (const file of files) texts.push(readFileSync(join(file.parentPath, file.name), 'latin1'));
    for (const { stdout, stderr } of [run, status, deleted, ...services]) texts.push(stdout, stderr);
    expect(texts.filter((text) => text.includes('hunter2'))).toEqual([]);
  });
});
