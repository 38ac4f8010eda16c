import { withCluster } from '../../api/cluster.ts';
import type { ServerOptions } from '../../api/server-options.ts';
import { cancelRun, deleteRun, findRun } from '../../coordinator/dispatch/steering.ts';
import { InputError } from '../../shared/errors.ts';
import { createLog } from '../logger.ts';

export function cancel(wanted: string, options: ServerOptions): Promise<void> {
  return withCluster(options, 'once', createLog(), async (cluster) => {
    const run = await findRun(cluster.store, wanted);
    await cancelRun(run, cluster);
    const outcome = run.state === 'active' ? 'is cancelled; its stored results are kept' : `was ${run.state} already`;
    console.log(`run ${run.name} (${run.id}) ${outcome}`);
  });
}

export function remove(wanted: string, options: ServerOptions & { force?: boolean }): Promise<void> {
  return withCluster(options, 'once', createLog(), async (cluster) => {
    const run = await findRun(cluster.store, wanted);
    if (run.state === 'active' && !options.force)
      throw new InputError(`run ${run.id} is active: cancel it first, or give --force`);
    await deleteRun(run, cluster);
    console.log(`run ${run.name} (${run.id}) is deleted, with the results and datasets that no other run names`);
  });
}
