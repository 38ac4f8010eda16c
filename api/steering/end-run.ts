import { cancelRun, deleteRun, findRun } from '../../coordinator/dispatch/steering.ts';
import type { Log } from '../../shared/log.ts';
import type { Launcher, RunRecord } from '../../shared/store/store.ts';
import { withCluster } from '../cluster/cluster.ts';
import type { ServerOptions } from '../options/server-options.ts';

export interface EndedRun {
  /** As it was before. */
  run: RunRecord;
  /** The other launchers, for whom the run goes on or stays. */
  keptFor: Launcher[];
}

export function cancel(wanted: string, options: ServerOptions, log: Log): Promise<EndedRun> {
  return withCluster(options, 'once', log, async (cluster) => {
    const run = await findRun(cluster.store, wanted);
    return { run, keptFor: await cancelRun(run.id, cluster) };
  });
}

export function remove(wanted: string, options: ServerOptions & { force?: boolean }, log: Log): Promise<EndedRun> {
  return withCluster(options, 'once', log, async (cluster) => {
    const run = await findRun(cluster.store, wanted);
    return { run, keptFor: await deleteRun(run.id, options.force ?? false, cluster) };
  });
}
