// The program that a launcher starts on a host, where it listens on standard input, or in a job, where its argument
// names the file that gives access to the launcher. It runs a worker for as long as it hears from the launcher.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { connectGateway, type GatewayAccess, splice } from '../../coordinator/fleet/gateway.ts';
import {
  type FromAgent,
  GRACE_SECONDS,
  HEARTBEAT_MS,
  LOOPBACK,
  type Orders,
  type PluginSet,
  type Ports,
  receive,
  SERVER_NAMES,
  send,
  type ToAgent,
} from '../../coordinator/fleet/protocol.ts';
import { loadCopy } from '../../coordinator/fleet/received-plugins.ts';
import { codeOf, messageOf, OperationError } from '../../shared/errors.ts';
import { hashBytes } from '../../shared/hash.ts';
import { withoutRepeats } from '../../shared/log.ts';
import { packageFile } from '../../shared/package-files.ts';
import { withFinder } from '../../shared/plugins/finder.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import type { Worker } from '../../worker/worker.ts';
import { killSelfUnlessExited, runWorker } from './worker.ts';

const SILENCE_MS = 12 * HEARTBEAT_MS;
/** A worker that gives way to one with more plug-ins finishes its tasks, whose own time limits bound this. */
const REPLACED_SECONDS = 2_000_000;

const build = dirname(packageFile('package.json'));
const cache = dirname(build);
const access: GatewayAccess | undefined = process.argv[2] && JSON.parse(readFileSync(process.argv[2], 'utf8'));
const socket = access && connectGateway(access, 'launcher');
const [input, output] = [socket ?? process.stdin, socket ?? process.stdout];
const tell = (message: FromAgent): void => send(output, message);
const log = withoutRepeats({ info: console.error, warn: (warning) => tell({ warning }) });

const workers = new Map<Worker, Promise<void>>();
const loaded = new Map<string, LocalPlugin[]>();
let onArchive: (base64: string) => void;
let ports: Ports | undefined;
let isLeaving = false;

async function leave(graceSeconds: number, lastWords: FromAgent = { drained: true }): Promise<void> {
  killSelfUnlessExited(graceSeconds);
  for (const worker of workers.keys()) worker.drain(graceSeconds);
  if (isLeaving) return;
  isLeaving = true;
  tell(lastWords);
  await Promise.allSettled(workers.values());
  output.write('\n', () => process.exit(lastWords.failure ? 1 : 0));
}

function fail(error: unknown): void {
  console.error(messageOf(error));
  void leave(0, { failure: messageOf(error) });
}

/** A job's tunnels go through the launcher's gateway. */
async function openTunnels(gateway: GatewayAccess): Promise<Ports> {
  const [nats, redis] = await Promise.all(
    SERVER_NAMES.map(async (name) => {
      const server = createServer((client) => splice(client, connectGateway(gateway, name))).listen(0, LOOPBACK);
      await once(server, 'listening');
      return (server.address() as AddressInfo).port;
    }),
  );
  return { nats, redis };
}

/** A port that is taken on another address too is open to the whole network. */
async function checkTunnels({ tunnels, ca }: Orders): Promise<Ports> {
  if (!tunnels) throw new OperationError('it has no tunnels');
  const probe = createServer().listen(tunnels.redis, '127.0.0.2');
  const error = await once(probe, 'listening').then(() => void probe.close(), codeOf);
  if (error !== 'EADDRINUSE' || ca) return tunnels;
  throw new OperationError('its sshd opens tunnels to the network (GatewayPorts yes); turn on TLS with `listen`');
}

async function loadPlugins({ archive, plugins }: PluginSet, { python, runFolder }: Orders): Promise<LocalPlugin[]> {
  const folder = join(cache, archive);
  if (!existsSync(folder)) {
    tell({ lacks: archive });
    const base64 = await new Promise<string>((resolve) => {
      onArchive = resolve;
    });
    const unpack = [packageFile('coordinator/fleet/unpack.cjs'), folder];
    execFileSync(process.execPath, unpack, { input: Buffer.from(base64, 'base64'), stdio: 'pipe' });
  }
  if (runFolder) {
    // A plug-in may open its files by relative paths.
    mkdirSync(join(folder, runFolder), { recursive: true });
    process.chdir(join(folder, runFolder));
  }
  return withFinder(python, async (finder) => {
    const copies: LocalPlugin[] = [];
    for (const plugin of plugins) copies.push(await loadCopy(plugin, folder, finder));
    return copies;
  });
}

/** Resolves when a worker under these orders is ready. */
async function follow(orders: Orders): Promise<void> {
  for (const worker of workers.keys()) worker.drain(REPLACED_SECONDS);
  ports ??= await (access ? openTunnels(access) : checkTunnels(orders));
  const tunnels = ports;
  for (const set of orders.pluginSets.filter(({ archive }) => !loaded.has(archive))) {
    const refuse = (error: unknown): LocalPlugin[] => {
      // The loader's advice is for the machine that it runs on.
      const message = messageOf(error).replace(/--python|`python`/g, '`remotePython`');
      if (orders.runFolder) throw new OperationError(message);
      log.warn(message);
      return [];
    };
    loaded.set(set.archive, await loadPlugins(set, orders).catch(refuse));
  }

  const [nats, redis] = SERVER_NAMES.map((name) =>
    orders.addresses[name].replace(/@.*/, `@${LOOPBACK}:${tunnels[name]}`),
  );
  const tlsCa = orders.ca && join(cache, `ca-${hashBytes(orders.ca, 16)}.pem`);
  if (tlsCa && orders.ca) writeAtomically(tlsCa, orders.ca);
  const threads = orders.threads ?? ((access && Number(process.env.SLURM_CPUS_ON_NODE)) || undefined);
  const options = { nats, redis, tlsCa, threads, exitWhenIdleSeconds: orders.exitWhenIdleSeconds };
  await new Promise<void>((resolve) => {
    let own: Worker;
    const served = runWorker(options, [...loaded.values()].flat(), log, (worker, count) => {
      own = worker;
      workers.set(worker, served);
      if (isLeaving) worker.drain(0);
      else tell({ ready: { threads: count } });
      resolve();
    });
    served.then(() => {
      workers.delete(own);
      if (orders === latestOrders) void leave(GRACE_SECONDS);
    }, fail);
  });
}

// Where no file of the user's lies, which a plug-in might take for one of its own.
process.chdir(build);
for (const stream of [output, process.stderr]) stream.on('error', () => {});
socket?.on('error', (error) =>
  console.error(`no connection to the launcher at ${access?.host}:${access?.port}: ${error.message}`),
);
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => leave(GRACE_SECONDS));
const silence = setTimeout(fail, SILENCE_MS, 'the launcher does not answer');
input.on('data', () => silence.refresh());

let latestOrders: Orders | undefined;
let following = Promise.resolve();
const { SLURM_ARRAY_JOB_ID, SLURM_ARRAY_TASK_ID } = process.env;
tell({ hello: { job: access && `${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID}` } });
await receive<ToAgent>(input, ({ orders, archive, drainSeconds }) => {
  if (orders) {
    latestOrders = orders;
    following = following.then(() => (isLeaving ? undefined : follow(orders))).catch(fail);
  }
  if (archive) onArchive(archive.base64);
  if (drainSeconds !== undefined) void leave(drainSeconds);
});
await leave(0);
