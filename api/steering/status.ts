import { layoutOf } from '../../coordinator/dispatch/launch.ts';
import { clusterStatus, type RunStatus } from '../../coordinator/dispatch/run-status.ts';
import { answersTo, findRun } from '../../coordinator/dispatch/steering.ts';
import { type FailureGroup, groupFailures } from '../../coordinator/results/failures.ts';
import { isBeingWritten, readRunFolder } from '../../coordinator/results/run-folder.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { OperationError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import type { Store, WorkerStatus } from '../../shared/store/store.ts';
import type { ServerOptions } from '../server-options.ts';
import { isFolder } from './run-source.ts';

/** A folder knows its results only; tasks and workers are the cluster's. */
export type ShownRun = Pick<RunStatus, 'id' | 'name' | 'results' | 'etaSeconds'> &
  Partial<Pick<RunStatus, 'tasks' | 'workers' | 'threads' | 'stalled' | 'queued' | 'launchers' | 'endedAt'>> & {
    state: RunStatus['state'] | 'interrupted';
    folder?: string;
    failures?: FailureGroup[];
  };

export interface StatusReport {
  runs: ShownRun[];
  workers: WorkerStatus[];
}

async function ofFolder(folder: string, log: Log): Promise<ShownRun> {
  const { layout, journal } = readRunFolder(folder, log);
  const { results: total, missingResults: remaining, failures } = await surveyRun(layout, journal);
  journal.close();
  const { id, name } = layout.manifest;
  const state = remaining === 0 ? 'done' : isBeingWritten(folder) ? 'active' : 'interrupted';
  const results = { total, done: total - remaining - failures.length, failed: failures.length, remaining };
  return { id, name, state, folder, results, etaSeconds: null, failures: groupFailures(layout, failures) };
}

async function ofCluster(store: Store, isWanted: (run: RunStatus) => boolean): Promise<StatusReport> {
  const { runs, workers } = await clusterStatus(store, 'all');
  const withFailures = async (run: RunStatus): Promise<ShownRun> => {
    if (run.results.failed === 0) return { ...run, failures: [] };
    const layout = await layoutOf(store, run.id);
    return { ...run, failures: groupFailures(layout, (await surveyRun(layout, store, run.limits)).failures) };
  };
  return { runs: await Promise.all(runs.filter(isWanted).map(withFailures)), workers };
}

/** A folder may lag behind its run on the cluster, or share its name with another. So the cluster's runs come first. */
export async function statusReport(
  wanted: string | undefined,
  options: ServerOptions,
  log: Log,
): Promise<StatusReport> {
  const ask = async (use: (store: Store) => Promise<StatusReport>): Promise<StatusReport> =>
    (await import('../cluster.ts')).withStore(options, log, use);
  if (wanted === undefined) return ask((store) => clusterStatus(store, 'all'));
  if (!isFolder(wanted, options)) {
    return ask(async (store) => {
      const { id } = await findRun(store, wanted);
      return ofCluster(store, (run) => run.id === id);
    });
  }
  const folder = await ofFolder(wanted, log);
  try {
    if (options.redis) {
      const { runs, workers } = await ask((store) =>
        ofCluster(store, (run) => run.id === folder.id || answersTo(run, wanted)),
      );
      return { runs: [...runs, folder], workers };
    }
  } catch (error) {
    if (!(error instanceof OperationError)) throw error;
    log.warn(`${error.message}; only the folder is shown`);
  }
  return { runs: [folder], workers: [] };
}
