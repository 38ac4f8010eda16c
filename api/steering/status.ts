import { type ClusterStatus, clusterStatus, type RunStatus } from '../../coordinator/dispatch/run-status.ts';
import {
  mayBeOutdated,
  outcomeOf,
  type ShownRun,
  shownFolder,
  shownRun,
} from '../../coordinator/dispatch/shown-run.ts';
import { answersTo, findRun } from '../../coordinator/dispatch/steering.ts';
import { OperationError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import type { Store } from '../../shared/store/store.ts';
import type { ServerOptions } from '../options/server-options.ts';
import { isFolder } from './run-source.ts';

export interface StatusReport extends Omit<ClusterStatus, 'runs'> {
  runs: ShownRun[];
}

/** A run that is asked for by name is always surveyed, which for all runs would take too long. */
async function ofCluster(store: Store, isNamed?: (run: RunStatus) => boolean): Promise<StatusReport> {
  const { runs, ...fleet } = await clusterStatus(store, 'all');
  const show = async (run: RunStatus): Promise<ShownRun> =>
    shownRun(run, isNamed || mayBeOutdated(run) ? await outcomeOf(store, run) : undefined);
  return { runs: await Promise.all((isNamed ? runs.filter(isNamed) : runs).map(show)), ...fleet };
}

/** A folder may lag behind its run on the cluster, or share its name with another. So the cluster's runs come first. */
export async function statusReport(
  wanted: string | undefined,
  options: ServerOptions,
  log: Log,
): Promise<StatusReport> {
  const ask = async (use: (store: Store) => Promise<StatusReport>): Promise<StatusReport> =>
    (await import('../cluster/cluster.ts')).withStore(options, log, use);
  if (wanted === undefined) return ask(ofCluster);
  if (!isFolder(wanted, options)) {
    return ask(async (store) => {
      const { id } = await findRun(store, wanted);
      return ofCluster(store, (run) => run.id === id);
    });
  }
  const folder = await shownFolder(wanted, log);
  try {
    if (options.redis) {
      const { runs, ...fleet } = await ask((store) =>
        ofCluster(store, (run) => run.id === folder.id || answersTo(run, wanted)),
      );
      return { runs: [...runs, folder], ...fleet };
    }
  } catch (error) {
    if (!(error instanceof OperationError)) throw error;
    log.warn(`${error.message}; only the folder is shown`);
  }
  return { runs: [folder], workers: [], lostWorkers: [] };
}
