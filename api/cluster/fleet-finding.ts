import { hostname } from 'node:os';
import { addressesOf, isLoopback, publicName } from '../../coordinator/fleet/servers.ts';
import { runningCluster } from '../../coordinator/fleet/state.ts';
import type { ServerOptions } from '../options/server-options.ts';

/** Those of the cluster that this user has up, here or on a machine with the same home, if they can be reached. */
export function addressesOfOwnCluster(): ServerOptions | undefined {
  const state = runningCluster();
  if (!state) return undefined;
  const { servers, host } = state;
  if (host === hostname()) return addressesOf(servers);
  return isLoopback(servers.listen) ? undefined : addressesOf(servers, publicName(servers.listen, host));
}
