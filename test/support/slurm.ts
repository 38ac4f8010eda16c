import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './cli.ts';
import { freePort } from './servers.ts';
import { until } from './until.ts';

/** A Slurm of one node on loopback. It needs root, and Debian's slurmctld, slurmd, slurm-client and munge. */
export async function startSlurm() {
  const folder = scratchFolder();
  const at = (name) => join(folder.path, name);
  chmodSync(folder.path, 0o755);
  for (const name of ['state', 'spool']) mkdirSync(at(name));
  writeFileSync(at('munge.key'), randomBytes(1_024), { mode: 0o600 });
  const settings = [
    ...['ClusterName=protosift', 'SlurmUser=root', `AuthInfo=socket=${at('munge.socket')}`],
    ...['SlurmctldHost=localhost(127.0.0.1)', 'CommunicationParameters=NoCtldInAddrAny,NoInAddrAny'],
    ...[`SlurmctldPort=${await freePort()}`, `SlurmctldPidFile=${at('1.pid')}`, `StateSaveLocation=${at('state')}`],
    ...[`SlurmdPort=${await freePort()}`, `SlurmdPidFile=${at('2.pid')}`, `SlurmdSpoolDir=${at('spool')}`],
    ...['ProctrackType=proctrack/linuxproc', 'SelectType=select/cons_tres', 'SelectTypeParameters=CR_CPU'],
    // More CPUs than the machine has, so that jobs need not wait.
    ...['SlurmdParameters=config_overrides', 'NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=16'],
    'PartitionName=main Nodes=node Default=YES',
  ];
  writeFileSync(at('slurm.conf'), `${settings.join('\n')}\n`);
  const env = { SLURM_CONF: at('slurm.conf') };
  const options = { env: { ...process.env, ...env }, cwd: folder.path };
  const command = (program, ...args) => execFileSync(program, args, { ...options, encoding: 'utf8' }).trim();
  const daemons = [];
  const start = (program, ...args) => daemons.push(spawn(program, args, { ...options, stdio: 'ignore' }));
  const files = ['key', 'pid', 'seed'].map((kind) => `--${kind}-file=${at(`munge.${kind}`)}`);

  start('munged', '--foreground', '--force', `--socket=${at('munge.socket')}`, ...files);
  await until('munged listens', () => existsSync(at('munge.socket')));
  start('slurmctld', '-D');
  start('slurmd', '-D', '-N', 'node');
  await until('the node is idle', () => command('sinfo', '--noheader', '--format=%T') === 'idle');
  return {
    env,
    command,
    /** The ids of the jobs that have not ended. */
    jobs: (...filters) => command('squeue', '--noheader', '--array', '--format=%i', ...filters).match(/\S+/g) ?? [],
    async stop() {
      await Promise.all(daemons.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
      folder.remove();
    },
  };
}
