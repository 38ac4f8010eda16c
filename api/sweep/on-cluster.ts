import { followRun, leaveRun } from '../../coordinator/dispatch/follow.ts';
import { launch, replan } from '../../coordinator/dispatch/launch.ts';
import { describeLaunch, type RunStatus } from '../../coordinator/dispatch/run-status.ts';
import { clearFailures } from '../../coordinator/dispatch/steering.ts';
import { collectResults, copyResults, Mirror } from '../../coordinator/results/mirror.ts';
import type { RunFolder } from '../../coordinator/results/run-folder.ts';
import type { ResolvedStudy } from '../../coordinator/study/resolve.ts';
import type { Log } from '../../shared/log.ts';
import { packagesOf } from '../../shared/plugins/dependencies.ts';
import type { RunRecord } from '../../shared/store/store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { Cluster } from '../cluster.ts';
import { planSettingsOf, type SweepOptions, type Watcher } from './settings.ts';
import { withFleet } from './with-fleet.ts';

/** Results can go missing from a finished plan, as when one is damaged, or a run that shared them is deleted. */
const MAX_PLANS = 3;

/** Sends the folder's results and the datasets to the cluster, and launches the run. */
async function start(
  layout: RunLayout,
  { tables, plugins }: ResolvedStudy,
  folder: RunFolder,
  options: SweepOptions,
  cluster: Cluster,
): Promise<RunRecord> {
  // A failure here says little about the cluster's machines, so they get their own try.
  await copyResults(
    layout,
    { from: folder.journal, to: cluster.store, log: cluster.log },
    layout.places(),
    'without failures',
  );
  const isRetry = options.retry && (await clearFailures(layout, cluster.store)) > 0;
  for (const [hash, bytes] of tables) await cluster.store.putTable(hash, bytes);
  const run = await (isRetry ? replan : launch)(
    layout,
    { ...planSettingsOf(options), packages: packagesOf(plugins) },
    cluster,
  );
  cluster.log.info(describeLaunch(run));
  return run;
}

async function followAndCollect(
  run: RunRecord,
  layout: RunLayout,
  folder: RunFolder,
  cluster: Cluster,
  watcher: Watcher,
): Promise<void> {
  const route = { from: cluster.store, to: folder.journal, log: cluster.log };
  const mirror = new Mirror(layout, route);
  for (let plans = 1; ; plans++) {
    const { state, plan } = await followRun(run.id, cluster, { ...watcher, onPass: (now) => mirror.catchUp(now) });
    const { missingResults } = await collectResults(layout, route);
    if (state === 'cancelled') return cluster.log.warn(`run ${run.name} was cancelled; running it again resumes it`);
    if (missingResults === 0 || plans === MAX_PLANS) return;
    await launch(layout, plan, cluster);
  }
}

export function launchOnCluster(
  layout: RunLayout,
  study: ResolvedStudy,
  folder: RunFolder,
  options: SweepOptions,
  log: Log,
): Promise<RunStatus> {
  return withFleet(options, study.plugins, { log }, async (cluster) =>
    leaveRun(await start(layout, study, folder, options, cluster), cluster),
  );
}

/** Launches the run, tends it to its end, and brings all results back. */
export function computeOnCluster(
  layout: RunLayout,
  study: ResolvedStudy,
  folder: RunFolder,
  options: SweepOptions,
  watcher: Watcher,
): Promise<void> {
  return withFleet(options, study.plugins, watcher, async (cluster, fleetWatcher) => {
    const run = await start(layout, study, folder, options, cluster);
    await watcher.onLaunch?.(cluster);
    await followAndCollect(run, layout, folder, cluster, fleetWatcher);
  });
}
