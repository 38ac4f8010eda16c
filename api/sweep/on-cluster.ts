import { followRun, leaveRun } from '../../coordinator/dispatch/follow.ts';
import { requireRun } from '../../coordinator/dispatch/launch.ts';
import { launchAsUser, markCollected, successesIn, withLock } from '../../coordinator/dispatch/launchers.ts';
import { checkUnneeded, clearFields, fieldsToRecompute } from '../../coordinator/dispatch/recompute.ts';
import { describeLaunch, type RunStatus } from '../../coordinator/dispatch/run-status.ts';
import { clearFailures, removeRun } from '../../coordinator/dispatch/steering.ts';
import { collectResults, copyResults, Mirror } from '../../coordinator/results/mirror.ts';
import type { RunFolder } from '../../coordinator/results/run-folder.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import type { ResolvedStudy } from '../../coordinator/study/resolve.ts';
import { OperationError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { packagesOf } from '../../shared/plugins/dependencies.ts';
import type { RunRecord } from '../../shared/store/store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { PlanSettings } from '../../shared/study/tasks.ts';
import { allowsMore } from '../../shared/study/time-limits.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { planSettingsOf, type SweepOptions, type Watcher } from './settings.ts';
import { withFleet } from './with-fleet.ts';

/** Results can go missing from a finished plan, as when one is damaged. */
const MAX_PLANS = 3;

/** Sends the folder's results and the datasets to the cluster, and launches the run. */
async function start(
  layout: RunLayout,
  { tables, plugins }: ResolvedStudy,
  folder: RunFolder,
  options: SweepOptions,
  cluster: Cluster,
): Promise<RunRecord> {
  const { store, log } = cluster;
  const run = await withLock(cluster, async (stillHeld) => {
    const stale = fieldsToRecompute(layout, options.recompute);
    await checkUnneeded(layout, stale, store);
    for (const copy of [store, folder.journal]) await clearFields(layout, stale, copy);
    try {
      // A failure here says little about the cluster's machines, so they get their own try.
      await copyResults(
        layout,
        { from: folder.journal, to: store, log, limits: { timeoutSeconds: Infinity } },
        layout.addresses(),
      );
      const needsNewPlan = Boolean(options.retry) && (await clearFailures(layout, store)) > 0;
      for (const [hash, bytes] of tables) await store.putTable(hash, bytes);
      const collected = successesIn(await surveyRun(layout, folder.journal));
      await stillHeld();
      const settings = { ...planSettingsOf(options), packages: packagesOf(plugins), restartsThreads: stale.size > 0 };
      return await launchAsUser(layout, { settings, needsNewPlan, collected }, cluster);
    } catch (error) {
      // What a refused launch has sent belongs to no run, so nobody could delete it.
      if (error instanceof OperationError && !(await store.run(layout.manifest.id)))
        await Promise.allSettled([removeRun(layout, store, stillHeld)]);
      throw error;
    }
  });
  log.info(describeLaunch(run));
  return run;
}

async function followAndCollect(
  layout: RunLayout,
  folder: RunFolder,
  settings: PlanSettings,
  cluster: Cluster,
  watcher: Watcher,
): Promise<void> {
  const { id, name } = layout.manifest;
  const route = { from: cluster.store, to: folder.journal, log: cluster.log, limits: settings };
  const mirror = new Mirror(layout, route);
  let seenPlan = '';
  const onPass = async (run: RunRecord): Promise<'leave' | undefined> => {
    await mirror.catchUp(run);
    // Another user's plan may follow ours, to give our time-outs more time than we would wait.
    const mayBeAnothers = run.plan.id !== seenPlan && allowsMore(run.plan, settings);
    seenPlan = run.plan.id;
    return mayBeAnothers && (await collectResults(layout, route)).missingResults === 0 ? 'leave' : undefined;
  };
  for (let plans = 1; ; plans++) {
    const { state } = await followRun(id, cluster, { ...watcher, onPass });
    const survey = await collectResults(layout, route);
    await markCollected(id, survey, cluster);
    if (state === 'cancelled') return cluster.log.warn(`run ${name} was cancelled; running it again resumes it`);
    if (survey.missingResults === 0 || plans === MAX_PLANS) return;
    await withLock(cluster, async () => {
      await requireRun(cluster.store, id);
      await launchAsUser(layout, { settings, needsNewPlan: false }, cluster);
    });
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
    await start(layout, study, folder, options, cluster);
    watcher.watch?.({ backEnd: cluster, members: fleetWatcher.members });
    const settings = { ...planSettingsOf(options), packages: packagesOf(study.plugins) };
    await followAndCollect(layout, folder, settings, cluster, fleetWatcher).finally(() => watcher.watch?.());
  });
}
