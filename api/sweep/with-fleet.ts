import { mkdtempSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { ControlClient } from '../../coordinator/fleet/control.ts';
import { Fleet } from '../../coordinator/fleet/fleet.ts';
import { afterExit } from '../../coordinator/fleet/processes.ts';
import { addressesOf, planServers, Servers } from '../../coordinator/fleet/servers.ts';
import { runningCluster } from '../../coordinator/fleet/state.ts';
import { OperationError } from '../../shared/errors.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { unlessAborted } from '../../shared/waiting.ts';
import { type Cluster, withCluster } from '../cluster/cluster.ts';
import { workerRequestOf } from '../cluster/fleet-request.ts';
import { startsFleet } from '../options/fleet-options.ts';
import type { ServerOptions } from '../options/server-options.ts';
import type { SweepOptions, Watcher } from './settings.ts';

type Compute<Result> = (cluster: Cluster, watcher: Watcher) => Promise<Result>;

function connected<Result>(servers: ServerOptions, watcher: Watcher, compute: Compute<Result>): Promise<Result> {
  return withCluster(servers, 'reconnect', watcher.log, (cluster) =>
    unlessAborted(watcher.stop, compute(cluster, watcher)),
  );
}

/** Servers and workers for one run. Its results are in the output folder, so nothing else of it is kept. */
async function withOwnFleet<Result>(
  options: SweepOptions,
  plugins: LocalPlugin[],
  watcher: Watcher,
  compute: Compute<Result>,
): Promise<Result> {
  const { log } = watcher;
  const request = workerRequestOf(options);
  const folder = mkdtempSync(join(tmpdir(), 'protosift-servers-'));
  // The servers must have ended first.
  const dismissGuard = afterExit(['/bin/sh', '-c', 'sleep 1; rm -rf "$0"', folder]);
  const failed = new AbortController();
  let servers: Servers | undefined;
  let fleet: Fleet | undefined;
  const onFailure = (text: string): void =>
    fleet?.members.length ? log.warn(text) : failed.abort(new OperationError(`no worker is left. ${text}`));
  try {
    servers = new Servers(await planServers(folder, options.listen), log);
    await servers.start();
    fleet = new Fleet(servers.plan, { runFolder: process.cwd(), hasWork: async () => true, onFailure }, log);
    fleet.briefing.addPlugins(plugins);
    void fleet.add(request);
    const stop = AbortSignal.any([failed.signal, ...(watcher.stop ? [watcher.stop] : [])]);
    const result = await connected(
      addressesOf(servers.plan),
      { ...watcher, stop, describeFleet: () => fleet?.describeWaiting(), members: () => fleet?.states ?? [] },
      compute,
    );
    for (const { name, state } of fleet.unstarted) log.info(`${name} took no part: at the end it was still ${state}`);
    return result;
  } finally {
    await fleet?.close();
    await servers?.stop();
    rmSync(folder, { recursive: true, force: true });
    dismissGuard();
  }
}

/** Connects to the cluster that the options name, or starts one. One that protosift started is sent the plug-ins. */
export async function withFleet<Result>(
  options: SweepOptions,
  plugins: LocalPlugin[],
  watcher: Watcher,
  compute: Compute<Result>,
): Promise<Result> {
  if (startsFleet(options)) return withOwnFleet(options, plugins, watcher, compute);
  const state = runningCluster();
  const isOwn = state?.host === hostname() && options.redis?.includes(state.servers.passwords.redis);
  if (!isOwn) return connected(options, watcher, compute);
  watcher.log.info('computing on the cluster that is up; `local` does without it');
  const client = new ControlClient(state, { plugins }, watcher.log);
  try {
    await unlessAborted(watcher.stop, client.answer);
    const members = () => (client.waiting ? [{ name: 'the cluster', state: client.waiting }] : []);
    return await connected(options, { ...watcher, describeFleet: () => client.waiting, members }, compute);
  } finally {
    client.close();
  }
}
