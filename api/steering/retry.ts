import { followRun, leaveRun } from '../../coordinator/dispatch/follow.ts';
import { layoutOf } from '../../coordinator/dispatch/launch.ts';
import { launchAsUser, withLock } from '../../coordinator/dispatch/launchers.ts';
import { describeLaunch, type RunStatus, runStatus } from '../../coordinator/dispatch/run-status.ts';
import { clearFailures, findRun } from '../../coordinator/dispatch/steering.ts';
import { OperationError } from '../../shared/errors.ts';
import { codeHash } from '../../shared/package-files.ts';
import { unlessAborted } from '../../shared/waiting.ts';
import { type Cluster, withCluster } from '../cluster/cluster.ts';
import { planSettingsOf, type SweepOptions, type Watcher } from '../sweep/settings.ts';

/** Needs neither the study file nor its data. Unless detached, it tends the run to its end. */
export function retryOnCluster(wanted: string, options: SweepOptions, watcher: Watcher): Promise<RunStatus> {
  const retry = async (cluster: Cluster): Promise<RunStatus> => {
    const { store, log } = cluster;
    const { id, plan } = await findRun(store, wanted);
    if (plan.codeHash !== codeHash()) {
      throw new OperationError(
        `run ${id} was planned by another protosift (${plan.protosiftVersion}); run its study again with \`retry\`.`,
      );
    }
    const layout = await layoutOf(store, id);
    const run = await withLock(cluster, async () => {
      log.info(`${await clearFailures(layout, store)} failure(s) cleared`);
      return launchAsUser(layout, { settings: planSettingsOf(options, plan), needsNewPlan: true }, cluster);
    });
    log.info(describeLaunch(run));
    return options.detach ? leaveRun(run, cluster) : runStatus(store, await followRun(id, cluster, watcher));
  };
  return withCluster(options, 'reconnect', watcher.log, (cluster) => unlessAborted(watcher.stop, retry(cluster)));
}
