import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packageFile } from '../../shared/package-files.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { startNats, startRedis } from '../support/servers.ts';

const SECRET = 'hunter2';
const ADDRESS = `redis://ada:two ${SECRET}'s@127.0.0.1:1`;
const NOT_PEM = packageFile('package.json');

const folder = scratchFolder();
afterAll(folder.remove);

async function expectRefusal(args, status, message, env = {}) {
  const result = await runCli(args, { cwd: folder.path, env });
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toContain(SECRET);
  expect(readdirSync(folder.path)).toEqual([]);
}

describe('a password is not repeated', () => {
  it.each([
    ['a mistyped flag', ['status', `--reddis=${ADDRESS}`], "unknown option '--reddis'"],
    ['a flag that does not exist', ['worker', `--password=${SECRET}`], "unknown option '--password'"],
    ['a flag with no space after it', ['worker', `--redis${ADDRESS}`], 'unknown option'],
    ['a flag of another command', ['methods', `--redis=${ADDRESS}`], 'unknown option'],
    ['a missing command', [ADDRESS], 'unknown command'],
    ['the wrong flag', ['worker', '--threads', `ada:${SECRET}@127.0.0.1`], 'whole number'],
    ['a flag that swallows the next', ['status', '--nats', '--redis', ADDRESS], 'right after --nats or --redis'],
    ['a missing flag', ['status', `${SECRET}@127.0.0.1:1`], 'right after --nats or --redis'],
    ['an address for a folder', ['run', 'demo', '--out', ADDRESS], 'right after --nats or --redis'],
    ['an address for a file', ['report', ADDRESS], '***@127.0.0.1'],
    ['a mistyped scheme', ['status', '--redis', `reids://:${SECRET}@127.0.0.1`], 'must be redis://'],
    ['an unencoded character', ['status', '--redis', `redis://${SECRET}/x@127.0.0.1`], 'Percent-encode'],
    ['a missing host', ['status', '--redis', `redis://ada:${SECRET}`], 'must be redis://'],
    [
      'TLS files with a plain address',
      ['status', '--redis', ADDRESS, '--tls-ca', NOT_PEM],
      'nothing would be encrypted',
    ],
    ['a file that is no authority', ['status', '--redis', 'rediss://127.0.0.1:1', '--tls-ca', NOT_PEM], 'PEM'],
  ])('after %s', (_, args, message) => expectRefusal(args, 2, message));

  describe('by a worker that is turned away', () => {
    let nats, redis;
    beforeAll(async () => {
      [nats, redis] = await Promise.all([startNats(['--auth', 'right']), startRedis(['--requirepass', 'right'])]);
    });
    afterAll(() => Promise.all([nats.stop(), redis.stop()]));

    it.each([
      ['NATS refuses it', 'NATS at nats://127.0.0.1', () => [`${SECRET}@`, nats, 'right@', redis]],
      ['Redis refuses it', 'Redis at redis://127.0.0.1', () => ['right@', nats, `${SECRET}@`, redis]],
      ['the ports are swapped', 'Is this the port of Redis', () => [`${SECRET}@`, redis, `${SECRET}@`, nats]],
    ])('when %s', (_, message, parts) => {
      const [natsSecret, first, redisSecret, second] = parts();
      return expectRefusal(['worker'], 1, message, {
        PROTOSIFT_NATS: `nats://${natsSecret}127.0.0.1:${first.port}`,
        PROTOSIFT_REDIS: `redis://${redisSecret}127.0.0.1:${second.port}`,
      });
    });
  });
});
