// The process behind `cluster up`: it keeps the servers and the fleet running, tends all runs and takes commands.
import { once, setMaxListeners } from 'node:events';
import { rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { tendAllRuns } from '../coordinator/dispatch/tend-all.ts';
import {
  type Answer,
  ControlServer,
  type DaemonSettings,
  errorReply,
  type Reply,
  type Request,
} from '../coordinator/fleet/control.ts';
import { Fleet } from '../coordinator/fleet/fleet.ts';
import { GRACE_SECONDS, LOOPBACK } from '../coordinator/fleet/protocol.ts';
import { addressesOf, listenOn, newSecret, planServers, Servers } from '../coordinator/fleet/servers.ts';
import { clusterFile, clusterFolder, readState, writeState } from '../coordinator/fleet/state.ts';
import { serveTarball } from '../coordinator/fleet/user-data.ts';
import { lockFolder } from '../coordinator/results/folder-lock.ts';
import { type Log, withoutRepeats } from '../shared/log.ts';
import { withCluster } from './cluster/cluster.ts';
import { serveDashboard } from './dashboard.ts';

const NEWS_MS = 500;

const token = newSecret();
const control = new ControlServer(token, carryOut);
const note = (text: string): void => console.error(`${new Date().toISOString()} ${text}`);
/** For the servers' and the runs' news, which a command hears by itself. */
const fileLog = withoutRepeats({ info: note, warn: (message) => note(`warning: ${message}`) });
const fleetLog: Log = {
  info(info) {
    fileLog.info(info);
    control.tell({ info });
  },
  warn(warning) {
    fileLog.warn(warning);
    control.tell({ warning });
  },
};
const stopped = new AbortController();
let fleet: Fleet;
let servers: Servers | undefined;

async function stop(): Promise<void> {
  await fleet?.close();
  stopped.abort();
  await servers?.stop();
}

async function carryOut({ plugins, add, remove, down }: Request): Promise<Answer> {
  if (plugins) fleet.briefing.addPlugins(plugins);
  const failures = add ? await fleet.add(add) : [];
  for (const failure of failures) fileLog.warn(failure);
  if (remove) await fleet.remove(remove, GRACE_SECONDS);
  if (down) {
    await stop();
    // The answer goes out first.
    setImmediate(() => process.exit());
  }
  return { members: fleet.members.map(({ name, state }) => ({ name, state })), failures };
}

async function serve({ listen, port = 0 }: DaemonSettings): Promise<void> {
  const lock = lockFolder(clusterFile('lock'), 'the cluster');
  process.on('exit', lock.release);
  // A cluster that was not taken down comes back with its results, at the addresses that its users have.
  const earlier = readState();
  const isSame = earlier?.host === hostname() && (listen ?? earlier.servers.listen) === earlier.servers.listen;
  if (!isSame) rmSync(`${clusterFolder()}/tls`, { recursive: true, force: true });
  const plan = isSame ? earlier.servers : await planServers(clusterFolder(), listen);
  servers = new Servers(plan, fleetLog);
  await servers.start();

  await withCluster(addressesOf(plan), 'reconnect', fileLog, async (cluster) => {
    const hasWork = async (): Promise<boolean> => (await cluster.store.runs('active')).length > 0;
    fleet = new Fleet(plan, { hasWork, onFailure: (text, hadStarted) => hadStarted && fleetLog.warn(text) }, fleetLog);
    writeState({
      servers: plan,
      host: hostname(),
      control: { port: await listenOn(control.server, LOOPBACK), token },
      dashboard: (await serveDashboard({ backEnd: cluster, members: () => fleet.states }, { host: LOOPBACK, port }))
        .url,
      tarball: await serveTarball(plan, isSame ? earlier.tarball : undefined),
    });
    setInterval(() => control.tell({ waiting: fleet.describeWaiting() ?? '' }), NEWS_MS);
    process.send?.({} satisfies Reply, () => {});
    setMaxListeners(0, stopped.signal);
    await tendAllRuns(cluster, stopped.signal);
  });
}

for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => stop().then(() => process.exit()));
const [settings] = await once(process, 'message');
await serve(settings).catch(async (error) => {
  await stop();
  process.send?.(errorReply(error), () => process.exit(1));
});
