import { type Cluster, withCluster } from '../../api/cluster.ts';
import { prepareAgain } from '../../api/sweep/from-folder.ts';
import { planSettingsOf, type SweepOptions } from '../../api/sweep/settings.ts';
import { followRun } from '../../coordinator/dispatch/follow.ts';
import { replan } from '../../coordinator/dispatch/launch.ts';
import { RepairLoop } from '../../coordinator/dispatch/repair-loop.ts';
import { describeLaunch } from '../../coordinator/dispatch/run-status.ts';
import { clearFailures, findRun, layoutOf } from '../../coordinator/dispatch/steering.ts';
import { OperationError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { codeHash } from '../../shared/package-files.ts';
import { unlessAborted } from '../../shared/waiting.ts';
import { sweepAtTerminal, withWatcher } from '../at-terminal.ts';
import { isFolder } from './run-source.ts';

async function retryOnCluster(wanted: string, options: SweepOptions, cluster: Cluster): Promise<void> {
  const { store, log } = cluster;
  const { id, plan } = await findRun(store, wanted);
  if (plan.codeHash !== codeHash()) {
    throw new OperationError(
      `run ${id} was planned by another protosift (${plan.protosiftVersion}); run its study again with --retry.`,
    );
  }
  const layout = await layoutOf(store, id);
  log.info(`${await clearFailures(layout, store)} failure(s) cleared`);
  log.info(describeLaunch(await replan(layout, planSettingsOf(options, plan), cluster)));
  if (options.detach) return void (await new RepairLoop(id, cluster).pass());

  const { state, done } = await withWatcher(log, 'The run goes on while "protosift serve" tends it.', (watcher) =>
    unlessAborted(watcher.stop, followRun(id, cluster, watcher)),
  );
  console.log(`run ${id} is ${state}${done.failures > 0 ? `, with failures; see "protosift status ${id}"` : ''}`);
  if (state !== 'done' || done.failures > 0) process.exitCode = 1;
}

export async function retry(run: string, options: SweepOptions, log: Log): Promise<void> {
  if (!isFolder(run, options))
    return withCluster(options, 'reconnect', log, (cluster) => retryOnCluster(run, options, cluster));
  return sweepAtTerminal(await prepareAgain(run, options, log), { ...options, retry: true }, log);
}
