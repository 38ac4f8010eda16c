// `protosift cluster`, and the same from the library.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, existsSync, mkdirSync, openSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import {
  ControlClient,
  type DaemonSettings,
  errorFrom,
  type Reply,
  type Request,
} from '../../coordinator/fleet/control.ts';
import { SERVER_NAMES } from '../../coordinator/fleet/protocol.ts';
import { addressesOf } from '../../coordinator/fleet/servers.ts';
import { parseHosts } from '../../coordinator/fleet/ssh.ts';
import {
  CLUSTER_FILES,
  type ClusterState,
  clusterFile,
  clusterFolder,
  readState,
  runningCluster,
} from '../../coordinator/fleet/state.ts';
import { userDataOf } from '../../coordinator/fleet/user-data.ts';
import { InputError, OperationError } from '../../shared/errors.ts';
import { type Log, silentLog } from '../../shared/log.ts';
import { packageFile } from '../../shared/package-files.ts';
import { pluginEnvironment } from '../../shared/plugins/processes.ts';
import { quotedList } from '../../shared/wording.ts';
import { checkedOptions } from '../options/checked-options.ts';
import { checkFleetOptions, type FleetOptions, fleetOptionShape, startsFleet } from '../options/fleet-options.ts';
import type { ServerOptions } from '../options/server-options.ts';
import { workerRequestOf } from './fleet-request.ts';

export interface ClusterInfo {
  /** What `runStudy` takes in order to compute there. They hold the passwords. */
  addresses: ServerOptions;
  dashboard: string;
  /** It holds `client.env` and `cluster.log`. */
  folder: string;
  /** Each host, and the jobs under the name `slurm`. */
  members: { name: string; state: string }[];
  /** For each one that could not be added: its name, the cause and the remedy. */
  failures: string[];
}

interface Logged {
  /** `console` fits. */
  log?: Log;
}

export interface ClusterAddOptions extends Omit<FleetOptions, 'listen'>, Logged {}

export interface ClusterUpOptions extends FleetOptions, Logged {
  /** The dashboard's. */
  port?: number;
}

const upSchema = z.strictObject({ ...fleetOptionShape, log: z.unknown(), port: z.int().min(0).max(65_535) }).partial();
const OWN_FILES = [...Object.values(CLUSTER_FILES), ...SERVER_NAMES, 'tls'];

function requireCluster(): ClusterState {
  const state = runningCluster();
  if (state?.host === hostname()) return state;
  if (state) throw new InputError(`the cluster is up on ${state.host}; give this command there`);
  if (!readState()) throw new InputError('no cluster is up; start one with "protosift cluster up"');
  throw new InputError('the cluster has stopped; "protosift cluster up" brings it back with its results');
}

async function ask(request: Request, log = silentLog): Promise<ClusterInfo> {
  const state = requireCluster();
  const client = new ControlClient(state, request, log);
  const answer = await client.answer.finally(() => client.close());
  return { ...answer, addresses: addressesOf(state.servers), dashboard: state.dashboard, folder: clusterFolder() };
}

async function startDaemon(settings: DaemonSettings): Promise<void> {
  const folder = clusterFolder();
  if (existsSync(folder) && !readState() && readdirSync(folder).some((name) => !OWN_FILES.includes(name))) {
    throw new InputError('holds other files, and a cluster needs a folder of its own', { file: folder });
  }
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  const logFile = openSync(clusterFile('log'), 'a', 0o600);
  const daemon = fork(packageFile('dist/cluster.js'), {
    cwd: '/',
    detached: true,
    execArgv: [],
    stdio: ['ignore', logFile, logFile, 'ipc'],
    env: { ...pluginEnvironment(), PROTOSIFT_CLUSTER: folder },
  });
  closeSync(logFile);
  daemon.send(settings);
  const [reply] = (await Promise.race([once(daemon, 'message'), once(daemon, 'disconnect')])) as [Reply?];
  if (daemon.connected) daemon.disconnect();
  daemon.unref();
  if (!reply) throw new OperationError(`the cluster did not come up; see ${clusterFile('log')}`);
  if (reply.error) throw errorFrom(reply.error);
}

/** Starts the servers and a coordinator as this user, unless they are up, and adds any workers that are named. */
export async function clusterUp(options: ClusterUpOptions = {}): Promise<ClusterInfo> {
  const { listen, port, ...workers } = checkedOptions(upSchema, options);
  checkFleetOptions(workers);
  const add = workerRequestOf(options);
  const running = runningCluster();
  if (!running) await startDaemon({ listen, port });
  else if (listen && listen !== running.servers.listen) {
    throw new InputError(`the cluster is up on ${running.servers.listen}; take it down before \`listen\` moves it`);
  }
  return ask({ add }, options.log);
}

/** Resolves when the hosts are ready and the jobs submitted. Those that failed are in `failures`; the rest go on. */
export async function clusterAdd(options: ClusterAddOptions): Promise<ClusterInfo> {
  checkedOptions(upSchema.omit({ listen: true, port: true }), options);
  checkFleetOptions(options);
  if (!startsFleet(options)) throw new InputError('name the workers with `ssh` or `slurm`');
  return ask({ add: workerRequestOf(options) }, options.log);
}

/** Drains hosts. The name `slurm` stands for all jobs. */
export async function clusterRemove(hosts: string | string[], { log }: Logged = {}): Promise<ClusterInfo> {
  return ask({ remove: parseHosts([hosts].flat()) }, log);
}

/** Ends the workers and the servers, and deletes what they hold. */
export async function clusterDown({ force, log = silentLog }: Logged & { force?: boolean } = {}): Promise<void> {
  if (!force) {
    const [{ withStore }, { holdsOnlyCopy }] = await Promise.all([
      import('./cluster.ts'),
      import('../../coordinator/dispatch/launchers.ts'),
    ]);
    const runs = await withStore(addressesOf(requireCluster().servers), log, (store) => store.runs('all'));
    const names = runs.filter(holdsOnlyCopy).map(({ name }) => name);
    if (names.length > 0) {
      throw new InputError(
        `the cluster holds results of ${quotedList(names)} that are not collected; run "protosift collect" first, or give \`force\` to lose them`,
      );
    }
  }
  if (runningCluster() || !readState()) await ask({ down: true }, log);
  for (const name of OWN_FILES) rmSync(join(clusterFolder(), name), { recursive: true, force: true });
  if (readdirSync(clusterFolder()).length === 0) rmdirSync(clusterFolder());
}

/** A cloud-init file for VMs that join by themselves. It holds the passwords. */
export async function clusterUserData(options: Pick<FleetOptions, 'threads'> = {}): Promise<string> {
  return userDataOf(requireCluster(), checkedOptions(upSchema.pick({ threads: true }), options).threads);
}
