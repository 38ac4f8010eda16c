import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkFleetOptions } from '../../api/options/fleet-options.ts';
import { packagesOf } from '../../coordinator/fleet/npm-packages.ts';
import { findServerPrograms } from '../../coordinator/fleet/servers.ts';
import { parseHosts } from '../../coordinator/fleet/ssh.ts';
import { dataFolder } from '../support/data-files.ts';

const { path, write } = dataFolder();

describe('a list of hosts', () => {
  it('is read as people write it', () => {
    write('hosts.txt', '\uFEFF# the lab\r\nnode1\r\n\r\nme@node2:2222  # new\r\n');
    expect(parseHosts(['node1, 10.0.0.7,', `@${join(path, 'hosts.txt')}`, '::1,ssh://me@[::1]:22'])).toEqual([
      'node1',
      '10.0.0.7',
      'me@node2:2222',
      '::1',
      'ssh://me@[::1]:22',
    ]);
  });

  it.each(['-oProxyCommand=true', 'a;b', '$(id)', '`id`', 'me@-x', '-x@a', "a'b", 'a|b'])('refuses %s', (host) => {
    expect(() => parseHosts([host])).toThrow('is no host');
  });
});

describe('a run', () => {
  it.each([
    [{ sbatch: '--time=5' }, '`sbatch` needs `slurm`'],
    [{ remotePython: 'python3' }, '`remotePython` needs `ssh` or `slurm`'],
    [{ ssh: 'a', redis: '127.0.0.1' }, 'does not go with `redis`'],
  ])('refuses %j', (options, message) => expect(() => checkFleetOptions(options)).toThrow(message));
});

it('says how to get a missing server, with and without root', () => {
  write('nats-server', '');
  expect(() => findServerPrograms([path])).toThrow(
    /:\n {2}redis-server: .*apt install.*brew install.*without root.*conda-forge.*$/,
  );
});

it('lays packages out so that each finds the version that it had', () => {
  const add = (folder, dependencies) => {
    mkdirSync(join(path, folder), { recursive: true });
    writeFileSync(join(path, folder, 'package.json'), JSON.stringify({ dependencies }));
  };
  add('node_modules/first', { shared: '2', missing: '1' });
  add('node_modules/first/node_modules/shared', { first: '1' });
  add('node_modules/shared', {});
  add('node_modules/unused', {});
  write('main.mjs', "import 'node:fs';\nimport a from 'first/deep.js';\nawait import('shared');");
  const folders = ['node_modules/first', 'node_modules/shared', 'node_modules/first/node_modules/shared'];
  expect([...packagesOf([join(path, 'main.mjs')])]).toEqual(folders.map((folder) => [folder, join(path, folder)]));
});
