import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { connectNats } from '../../shared/queue/nats-connection.ts';
import { connectRedis } from '../../shared/store/redis-connection.ts';
import { hasOpenssl, makeCertificates } from '../support/certificates.ts';
import { scratchFolder } from '../support/cli.ts';
import { freePort, startNats, startRedis } from '../support/servers.ts';
import { until } from '../support/until.ts';

const PASSWORD = 'hunter2 /?#%@:"é&+';
const ENCODED = encodeURIComponent(PASSWORD);

const KINDS = [
  {
    name: 'NATS',
    plain: 'nats',
    secure: 'tls',
    start: startNats,
    withUser: ['--user', 'ada', '--pass', PASSWORD],
    withLoneSecret: ['--auth', PASSWORD],
    startTls: async ({ file }, verify) =>
      startNats([
        ...['--tls', '--tlscert', file('server.pem'), '--tlskey', file('server.key')],
        ...(verify ? ['--tlsverify', '--tlscacert', file('ca.pem')] : []),
      ]),
    async use(settings, log) {
      const connection = await connectNats(settings, log);
      await connection.flush();
      await connection.close();
    },
  },
  {
    name: 'Redis',
    plain: 'redis',
    secure: 'rediss',
    start: startRedis,
    withUser: ['--user', 'default', 'off', '--user', 'ada', 'on', `>${PASSWORD}`, '~*', '+@all'],
    withLoneSecret: ['--requirepass', PASSWORD],
    async startTls({ file }, verify) {
      const port = await freePort();
      const server = await startRedis([
        ...['--tls-port', `${port}`, '--tls-cert-file', file('server.pem'), '--tls-key-file', file('server.key')],
        ...(verify ? ['--tls-ca-cert-file', file('ca.pem')] : ['--tls-auth-clients', 'no']),
      ]);
      return { ...server, port };
    },
    use: async (settings, log) => (await connectRedis(settings, log)).disconnect(),
  },
];

const folder = scratchFolder();
let server;
afterEach(() => server.stop());
afterAll(folder.remove);

describe.each(KINDS)('connecting to $name', (kind) => {
  const { plain, secure } = kind;

  /** As a worker does, which has the most patience. */
  function attempt(start, tls?, warnings = []) {
    const log = { info() {}, warn: (message) => warnings.push(message) };
    return kind.use({ url: `${start}:${server.port}`, tls, patience: 'wait' }, log).then(
      () => 'connected',
      (error) => {
        expect(error.name).toBe('OperationError');
        expect([error.stack, ...warnings].join()).not.toContain('hunter2');
        return `${warnings.length > 0 ? 'after waiting' : 'at once'}: ${error.message}`;
      },
    );
  }

  it('takes a user and a password with any characters, and reports a wrong or missing one at once', async () => {
    server = await kind.start(kind.withUser);
    expect(await attempt(`${plain}://ada:${ENCODED}@127.0.0.1`)).toBe('connected');
    expect(await attempt(`${plain}://ada:hunter2@127.0.0.1`)).toMatch(/^at once.*refused the user, password/);
    expect(await attempt(`${plain}://127.0.0.1`)).toMatch(/^at once.*needs a password/);
  });

  it('takes a token or a lone password', async () => {
    server = await kind.start(kind.withLoneSecret);
    expect(await attempt(`${plain}://${ENCODED}@127.0.0.1`)).toBe('connected');
    expect(await attempt(`${plain}://:${ENCODED}@localhost`)).toBe('connected');
    expect(await attempt(`${plain}://hunter2@127.0.0.1`)).toMatch(/^at once.*refused the user, password/);
  });

  it('waits for a server that is not up yet, unless it is told not to', async () => {
    server = await kind.start(kind.withLoneSecret);
    await server.kill();
    await expect(kind.use({ url: server.url, patience: 'reconnect' })).rejects.toThrow(/ECONNREFUSED/);
    const warnings = [];
    const outcome = attempt(`${plain}://${ENCODED}@127.0.0.1`, undefined, warnings);
    await until('it has outwaited the tries for an open port', () => warnings.length > 3);
    await server.start();
    expect(await outcome).toBe('connected');
    expect(warnings.join()).not.toContain('hunter2');
  });

  it('never falls back to plain text', async () => {
    server = await kind.start(kind.withLoneSecret);
    const url = `${secure}://${ENCODED}@127.0.0.1:${server.port}`;
    await expect(kind.use({ url, patience: 'once' })).rejects.toThrow(/does not offer TLS|does it speak TLS/);
  });

  describe.skipIf(!hasOpenssl)('over TLS', () => {
    let own, other;
    beforeAll(() => {
      own = makeCertificates(join(folder.path, plain, 'own'), '127.0.0.1');
      other = makeCertificates(join(folder.path, plain, 'other'), 'localhost');
    });

    it('trusts only the given authority, and only for the address in the certificate', async () => {
      server = await kind.startTls(own);
      expect(await attempt(`${secure}://127.0.0.1`, { ca: own.ca })).toBe('connected');
      expect(await attempt(`${secure}://127.0.0.1`, { ca: other.ca })).toMatch(/^at once.*not trusted.*`tlsCa`/);
      expect(await attempt(`${secure}://127.0.0.1`)).toMatch(/^at once.*not trusted/);
      expect(await attempt(`${secure}://localhost`, { ca: own.ca })).toMatch(/^at once.*another name/);
      expect(await attempt(`${plain}://127.0.0.1`)).toContain(` ${secure}://`);
    });

    it('takes a certificate for a host name under that name alone', async () => {
      server = await kind.startTls(other);
      expect(await attempt(`${secure}://localhost`, { ca: other.ca })).toBe('connected');
      expect(await attempt(`${secure}://127.0.0.1`, { ca: other.ca })).toMatch(/^at once.*another name/);
    });

    it('shows a client certificate, and does not wait for a refused one to get better', async () => {
      server = await kind.startTls(own, 'verify');
      expect(await attempt(`${secure}://127.0.0.1`, own)).toBe('connected');
      const { ca } = own;
      // Redis may reset the connection before its alert is read, which takes a few tries to tell from a restart.
      const refusal = plain === 'nats' ? /refused the client certificate/ : /client certificate/;
      expect(await attempt(`${secure}://127.0.0.1`, { ca })).toMatch(refusal);
      expect(await attempt(`${secure}://127.0.0.1`, { ...other, ca })).toMatch(refusal);
    });
  });
});
