import { cancelRun, deleteRun, findRun } from '../../coordinator/dispatch/steering.ts';
import { InputError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import type { RunRecord } from '../../shared/store/store.ts';
import { withCluster } from '../cluster.ts';
import type { ServerOptions } from '../server-options.ts';

/** Gives the run as it was before. */
export function cancel(wanted: string, options: ServerOptions, log: Log): Promise<RunRecord> {
  return withCluster(options, 'once', log, async (cluster) => {
    const run = await findRun(cluster.store, wanted);
    await cancelRun(run, cluster);
    return run;
  });
}

export function remove(wanted: string, options: ServerOptions & { force?: boolean }, log: Log): Promise<RunRecord> {
  return withCluster(options, 'once', log, async (cluster) => {
    const run = await findRun(cluster.store, wanted);
    if (run.state === 'active' && !options.force)
      throw new InputError(`run ${run.id} is active: cancel it first, or give \`force\``);
    await deleteRun(run, cluster);
    return run;
  });
}
