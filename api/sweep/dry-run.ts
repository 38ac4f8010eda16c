import { type Planned, planRun } from '../../coordinator/dispatch/planner.ts';
import { fieldsToRecompute } from '../../coordinator/dispatch/recompute.ts';
import { formatDuration } from '../../coordinator/dispatch/run-status.ts';
import { readJournal } from '../../coordinator/results/run-folder.ts';
import { type Survey, surveyRun } from '../../coordinator/results/survey.ts';
import type { Log } from '../../shared/log.ts';
import type { ResultReader } from '../../shared/store/store.ts';
import { isCrossValidated, type Manifest } from '../../shared/study/manifest.ts';
import { threadsThatFit } from '../../worker/pool/memory.ts';
import { defaultThreadCount } from '../../worker/pool/thread-count.ts';
import { planSettingsOf, type SweepOptions, usesCluster } from './settings.ts';
import type { PreparedSweep } from './sweep.ts';
import { withTrials } from './trials.ts';

function union(stores: ResultReader[], without: ReadonlySet<string>): ResultReader {
  return {
    async read(groups) {
      const parts = await Promise.all(stores.map((store) => store.read(groups)));
      return groups.map(
        (_, group) => new Map(parts.flatMap((part) => [...part[group]]).filter(([field]) => !without.has(field))),
      );
    },
  };
}

function cellCount(manifest: Manifest): number {
  const { datasets, selectors, classifiers, protocol } = manifest;
  const perSelector = protocol.repeats * classifiers.reduce((cells, { grid }) => cells + grid.length, 0);
  const selectorsOn = (dataset: Manifest['datasets'][number]): number =>
    selectors.filter((selector) => isCrossValidated(manifest, dataset, selector)).length;
  return datasets.reduce((cells, dataset) => cells + dataset.folds * selectorsOn(dataset) * perSelector, 0);
}

function describeTime({ plan, tasks }: Planned, threads: number): string {
  if (plan.unknownTasks > 0)
    return `the time is unknown, since ${plan.unknownTasks} task(s) call a plug-in that has no result yet`;
  const seconds = Math.max(plan.cost / threads, tasks[0]?.cost ?? 0);
  return `roughly ${formatDuration(seconds)} on ${threads} thread(s), for ${formatDuration(plan.cost)} of work`;
}

/** Counts, what is stored already, and a time estimate. */
export async function dryRun({ layout, study, out }: PreparedSweep, options: SweepOptions, log: Log): Promise<string> {
  const settings = planSettingsOf(options);
  const stale = fieldsToRecompute(layout, options.recompute);
  const describe = async (others: ResultReader[], threadsFor: (survey: Survey) => number): Promise<string> => {
    const journal = readJournal(out, log);
    const survey = await surveyRun(layout, union(journal ? [journal, ...others] : others, stale), settings);
    journal?.close();
    const threads = threadsFor(survey);
    const { plan, tasks } = planRun(
      layout,
      { ...survey, timings: await withTrials(layout, survey, study.tables) },
      settings,
    );
    const { name, datasets, selectors, classifiers, protocol } = layout.manifest;
    return [
      `${name}: ${datasets.length} datasets x ${selectors.length} selectors x ${classifiers.length} classifiers` +
        ` x ${protocol.folds} folds x ${protocol.repeats} repeat(s): ${cellCount(layout.manifest)} cells`,
      `${plan.results} results: ${plan.storedResults} already stored (${plan.storedFailures} of them failed),` +
        ` ${survey.missingResults} to compute in ${plan.tasks} tasks`,
      `${describeTime({ plan, tasks }, threads)}\n`,
    ].join('\n');
  };
  const { threads = defaultThreadCount() } = options;
  if (!usesCluster(options))
    return describe([], ({ missingResults }) =>
      missingResults > 0 ? Math.min(threads, threadsThatFit(layout)) : threads,
    );
  const { withStore } = await import('../cluster/cluster.ts');
  return withStore(options, log, async (store) => {
    const workerThreads = (await store.workers()).reduce((sum, worker) => sum + worker.threads, 0);
    return describe([store], () => Math.max(1, workerThreads));
  });
}
