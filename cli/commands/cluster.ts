import type { Command } from 'commander';
import type * as Fleet from '../../api/cluster/fleet.ts';
import type { Log } from '../../shared/log.ts';
import { addWorkerSourceOptions, listenOption } from '../fleet-options.ts';
import { portNumber, threadsOption } from '../options.ts';

async function load(): Promise<[typeof Fleet, Log]> {
  const [fleet, { createLog }] = await Promise.all([import('../../api/cluster/fleet.ts'), import('../logger.ts')]);
  return [fleet, createLog()];
}

function show({ members, failures, dashboard, folder }: Fleet.ClusterInfo, log: Log): void {
  for (const failure of failures) log.warn(failure);
  if (failures.length > 0) process.exitCode = 1;
  console.log(`the cluster is up; its dashboard is at ${dashboard}, its log and client.env in ${folder}`);
  for (const { name, state } of members) console.log(`${name}: ${state}`);
  if (members.length === 0) console.log('no workers yet: "protosift cluster add" starts some');
}

export function addClusterCommand(program: Command): void {
  const cluster = program
    .command('cluster')
    .description('start, change and end a cluster that other commands then use');
  const withWorkerOptions = (name: string, about: string): Command =>
    addWorkerSourceOptions(cluster.command(name).description(about)).addOption(threadsOption());

  withWorkerOptions('up', 'start the servers and a coordinator as this user, or show the cluster that is up')
    .addOption(listenOption())
    .option('--port <n>', "the dashboard's port, on loopback (default: a free one)", portNumber)
    .action(async (options: Fleet.ClusterUpOptions) => {
      const [{ clusterUp }, log] = await load();
      show(await clusterUp({ ...options, log }), log);
    });
  withWorkerOptions('add', 'start workers over SSH or on Slurm, also in mid-run').action(
    async (options: Fleet.ClusterAddOptions) => {
      const [{ clusterAdd }, log] = await load();
      show(await clusterAdd({ ...options, log }), log);
    },
  );
  cluster
    .command('remove')
    .description('drain workers')
    .argument('<hosts...>', 'as they were added, or "slurm" for all jobs')
    .action(async (hosts: string[]) => {
      const [{ clusterRemove }, log] = await load();
      show(await clusterRemove(hosts, { log }), log);
    });
  cluster
    .command('down')
    .description('end the workers and the servers, and delete what they hold')
    .option('--force', 'even if results are not collected')
    .action(async (options: { force?: boolean }) => {
      const [{ clusterDown }, log] = await load();
      await clusterDown({ ...options, log });
      console.log('the cluster is down');
    });
  cluster
    .command('user-data')
    .description('print a cloud-init file for VMs that join by themselves; it holds the passwords')
    .addOption(threadsOption())
    .action(async (options: { threads?: number }) => {
      const [{ clusterUserData }] = await load();
      process.stdout.write(await clusterUserData(options));
    });
}
