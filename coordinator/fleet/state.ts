// The files of the cluster that `cluster up` started for this user.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { writeAtomically } from '../../shared/write-atomically.ts';
import { lockHolder } from '../results/folder-lock.ts';
import { addressesOf, publicName, type ServerPlan } from './servers.ts';

export interface ClusterState {
  servers: ServerPlan;
  /** The machine that it runs on. */
  host: string;
  /** Where its process takes commands, on loopback. */
  control: { port: number; token: string };
  dashboard: string;
  /** Where new VMs fetch protosift, if the servers listen beyond loopback. */
  tarball?: { url: string; sha256: string };
}

export function clusterFolder(): string {
  const { PROTOSIFT_CLUSTER, XDG_STATE_HOME } = process.env;
  return resolve(PROTOSIFT_CLUSTER || join(XDG_STATE_HOME || join(homedir(), '.local/state'), 'protosift/cluster'));
}

export const CLUSTER_FILES = { state: 'cluster.json', client: 'client.env', log: 'cluster.log', lock: 'lock' };

export function clusterFile(name: keyof typeof CLUSTER_FILES): string {
  return join(clusterFolder(), CLUSTER_FILES[name]);
}

/** Also of a cluster whose process has ended, as at a reboot. */
export function readState(): ClusterState | undefined {
  return existsSync(clusterFile('state')) ? JSON.parse(readFileSync(clusterFile('state'), 'utf8')) : undefined;
}

export function runningCluster(): ClusterState | undefined {
  return lockHolder(clusterFile('lock')) ? readState() : undefined;
}

/** `client.env` is for colleagues. */
export function writeState(state: ClusterState): void {
  const { nats, redis, tlsCa } = addressesOf(state.servers, publicName(state.servers.listen));
  const variables = [
    `PROTOSIFT_NATS=${nats}`,
    `PROTOSIFT_REDIS=${redis}`,
    ...(tlsCa ? [`PROTOSIFT_TLS_CA=${tlsCa}`] : []),
  ];
  writeFileSync(clusterFile('client'), `${variables.join('\n')}\n`, { mode: 0o600 });
  writeAtomically(clusterFile('state'), JSON.stringify(state), 0o600);
}
