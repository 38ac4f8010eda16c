import type { ServerOptions } from '../../api/server-options.ts';
import { clusterStatus, describeProgress, type RunStatus } from '../../coordinator/dispatch/run-status.ts';
import { findRun, layoutOf } from '../../coordinator/dispatch/steering.ts';
import { describeFailures, type FailureGroup, groupFailures } from '../../coordinator/results/failures.ts';
import { isBeingWritten, readRunFolder } from '../../coordinator/results/run-folder.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import type { Log } from '../../shared/log.ts';
import type { Store, WorkerStatus } from '../../shared/store/store.ts';
import { isFolder } from './run-source.ts';

/** A folder knows its results only; tasks and workers are the cluster's. */
type ShownRun = Pick<RunStatus, 'id' | 'name' | 'results' | 'etaSeconds'> &
  Partial<Pick<RunStatus, 'tasks' | 'workers' | 'threads' | 'stalled'>> & {
    state: RunStatus['state'] | 'interrupted';
    failures?: FailureGroup[];
  };

export interface StatusReport {
  runs: ShownRun[];
  workers: WorkerStatus[];
}

async function ofFolder(folder: string, log: Log): Promise<StatusReport> {
  const { layout, journal } = readRunFolder(folder, log);
  const { results: total, missingResults: remaining, failures } = await surveyRun(layout, journal);
  journal.close();
  const { id, name } = layout.manifest;
  const state = remaining === 0 ? 'done' : isBeingWritten(folder) ? 'active' : 'interrupted';
  const results = { total, done: total - remaining - failures.length, failed: failures.length, remaining };
  return {
    runs: [{ id, name, state, results, etaSeconds: null, failures: groupFailures(layout, failures) }],
    workers: [],
  };
}

async function ofCluster(store: Store, wanted: string | undefined): Promise<StatusReport> {
  if (wanted === undefined) return clusterStatus(store, 'all');
  const { id } = await findRun(store, wanted);
  const { runs, workers } = await clusterStatus(store, 'all');
  const withFailures = async (run: RunStatus): Promise<ShownRun> => {
    if (run.results.failed === 0) return { ...run, failures: [] };
    const layout = await layoutOf(store, id);
    return { ...run, failures: groupFailures(layout, (await surveyRun(layout, store)).failures) };
  };
  return { runs: await Promise.all(runs.filter((run) => run.id === id).map(withFailures)), workers };
}

export async function statusReport(run: string | undefined, options: ServerOptions, log: Log): Promise<StatusReport> {
  if (run !== undefined && isFolder(run, options)) return ofFolder(run, log);
  const { withStore } = await import('../../api/cluster.ts');
  return withStore(options, log, (store) => ofCluster(store, run));
}

function describeRun(run: ShownRun): string[] {
  const { id, name, state, tasks, workers, threads, stalled, failures = [] } = run;
  return [
    `${id}  ${name}  ${state}: ${describeProgress(run)}`,
    ...(tasks && state === 'active'
      ? [
          `  tasks: ${tasks.done} done, ${tasks.running} running, ${tasks.waiting} waiting; ${workers} worker(s), ${threads} thread(s)`,
        ]
      : []),
    ...(stalled ? [`  ${stalled}`] : []),
    ...(failures.length > 0 ? [describeFailures(failures)] : []),
  ];
}

function describeWorker({ host, busy, threads, protosiftVersion, draining, skipping }: WorkerStatus): string[] {
  return [
    `worker on ${host}: ${busy} of ${threads} thread(s) busy, protosift ${protosiftVersion}${draining ? ', draining' : ''}`,
    ...skipping.map(({ run, reason }) => `  skips ${run}: ${reason}`),
  ];
}

export function describeStatus({ runs, workers }: StatusReport): string {
  return [...(runs.length === 0 ? ['no runs'] : runs.flatMap(describeRun)), ...workers.flatMap(describeWorker)].join(
    '\n',
  );
}
