import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { hashBytes } from '../../shared/hash.ts';
import { listenersOf } from '../support/processes.ts';
import { WITH_NODE } from '../support/ssh-hosts.ts';
import { until } from '../support/until.ts';
import { openRig, useHosts } from './setting.ts';

/** `long.sh` gives it to the loopback device of a network namespace of its own. */
const ADDRESS = '192.0.2.1';
const shared = useHosts((hosts) => hosts.add('a', WITH_NODE));

it('starts sixteen hosts side by side', async () => {
  const { hosts } = shared;
  const rig = await openRig(hosts);
  // No login goes on until all have begun.
  const profile = `: >$FAULTY_FOLDER/in-$TEST_HOST; until set -- $FAULTY_FOLDER/in-*; [ $# = 16 ]; do /bin/sleep 1; done`;
  const names = Array.from({ length: 16 }, (_, index) => hosts.add(`h${index}`, { ...WITH_NODE, profile, home: 'a' }));
  const { status, stdout, stderr } = await rig.cluster('up', ...hosts.flags(...names));
  expect(status, stderr).toBe(0);
  expect(stdout.match(/ready with 1 thread/g)).toHaveLength(16);
  await rig.cluster('down');
  await rig.nothingIsLeft();
});

it('takes TLS and a password beyond loopback, and fills in user data with which a VM can join', async () => {
  const { hosts } = shared;
  const rig = await openRig(hosts);
  const local = await rig.local();
  const up = await rig.cluster('up', '--listen', ADDRESS, ...hosts.flags('a'));
  expect(up.status, up.stderr).toBe(0);
  expect((await rig.run().finished).status).toBe(0);
  expect(await rig.outcome()).toEqual(local);

  const userData = (await rig.cluster('user-data', '--threads', '3')).stdout;
  expect(userData).toMatch(/^#cloud-config\n/);
  const [tarball, client, ca] = parse(userData).write_files.map(({ content }) => content);
  const values = Object.fromEntries(
    [...(tarball + client).matchAll(/^(\w+)='?(.*?)'?$/gm)].map((match) => match.slice(1)),
  );
  expect(Object.values(values)).not.toContain('');
  const [nats, redis, download] = ['PROTOSIFT_NATS', 'PROTOSIFT_REDIS', 'TARBALL_URL'].map(
    (name) => new URL(values[name]),
  );
  const open = listenersOf(rig.processes()).filter((address) => !address.startsWith('127.0.0.1:'));
  expect(open.sort()).toEqual([nats, redis, download].map(({ host }) => host).sort());

  writeFileSync(rig.at('ca.pem'), ca);
  const curl = (url) =>
    execFileSync('curl', ['-fsS', '--noproxy', '*', '--cacert', rig.at('ca.pem'), url], {
      stdio: 'pipe',
      maxBuffer: Infinity,
    });
  const bytes = curl(download.href);
  expect(hashBytes(bytes, 64)).toBe(values.TARBALL_SHA256);
  expect(String(execFileSync('tar', ['-tz'], { input: bytes }))).toMatch(
    /package\/deploy\/vm\/install.sh.*package\/dist\/cli.js/s,
  );
  expect(() => curl(download.origin)).toThrow('401');

  const worker = (...urls) =>
    rig.start(['worker', '--nats', urls[0], '--redis', urls[1], '--tls-ca', 'ca.pem', '--threads', '1']);
  const wrong = (url) => url.href.replace(url.password, 'wrong');
  const joined = worker(nats.href, redis.href);
  await until('it has joined', () => joined.stderr.includes('worker ready'));
  joined.child.kill();
  for (const refused of [worker(wrong(nats), redis.href), worker(nats.href, wrong(redis))]) {
    expect((await refused.finished).stderr).toContain('refused the user, password');
  }
  expect((await rig.start(['status', '--redis', redis.href.replace('rediss', 'redis')]).finished).status).toBe(1);
  const [greeting] = await once(createConnection(Number(nats.port), ADDRESS).unref(), 'data');
  expect(String(greeting)).toContain('"tls_required":true');
  expect((await rig.cluster('down')).status).toBe(0);
  await rig.nothingIsLeft();
});

it('refuses a host whose sshd would open the tunnels to the network', async () => {
  const { hosts } = shared;
  const rig = await openRig(hosts);
  hosts.add('open', { ...WITH_NODE, home: 'a', port: await hosts.startSshd('GatewayPorts yes') });
  const { status, stderr } = await rig.run(...hosts.flags('open')).finished;
  expect([status, stderr]).toEqual([1, expect.stringMatching(/GatewayPorts yes.*--listen/)]);
  await rig.nothingIsLeft();
});

it('names a disk that is really full', async () => {
  const { hosts } = shared;
  const rig = await openRig(hosts);
  hosts.add('full');
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', hosts.home('full')]);
  const { status, stderr } = await rig.run(...hosts.flags('full')).finished;
  execFileSync('umount', ['--lazy', hosts.home('full')]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/full: its disk or quota is full; make room/)]);
});
