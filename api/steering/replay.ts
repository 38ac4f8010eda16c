import { layoutOf } from '../../coordinator/dispatch/launch.ts';
import { findRun } from '../../coordinator/dispatch/steering.ts';
import { groupFailures } from '../../coordinator/results/failures.ts';
import { readRunFolder } from '../../coordinator/results/run-folder.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { unpackTable } from '../../shared/data/table-bytes.ts';
import { InputError, OperationError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import type { ResultReader, Store } from '../../shared/store/store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { ResultRecord } from '../../shared/study/records.ts';
import type { TimeLimits } from '../../shared/study/tasks.ts';
import { quotedList } from '../../shared/wording.ts';
import { Evaluator } from '../../worker/evaluation/evaluator.ts';
import { methodsWith } from '../../worker/evaluation/methods.ts';
import { namedPlugins, pluginsAsEdited } from '../options/plugins.ts';
import { prepareAgain } from '../sweep/from-folder.ts';
import type { SweepOptions } from '../sweep/settings.ts';
import { isFolder } from './run-source.ts';

export interface ReplayOptions extends SweepOptions {
  /** For a run on a cluster. An output folder's study names its own. */
  plugin?: string[];
}

async function findFailure(
  layout: RunLayout,
  store: ResultReader & Pick<Store, 'getTable'>,
  wanted: string,
  limits?: TimeLimits,
) {
  const { failures } = await surveyRun(layout, store, limits);
  const groups = groupFailures(layout, failures);
  const failure = failures[(groups.find(({ id }) => id === wanted)?.number ?? Number(wanted)) - 1];
  if (!failure) {
    const known = groups.length > 0 ? quotedList(groups.map(({ id }) => id)) : 'none';
    throw new InputError(`there is no failure ${wanted}: the run has ${known}`);
  }
  const { address, step } = failure;
  const { name, hash } = layout.manifest.datasets[address.dataset];
  const table = await store.getTable(hash);
  if (!table) throw new OperationError(`the dataset ${name} has changed or gone since the run`);
  return { layout, address, step: layout.steps[step], table: unpackTable(table) };
}

async function failureOf(run: string, wanted: string, options: SweepOptions, log: Log) {
  if (isFolder(run, options)) {
    const { layout, journal } = readRunFolder(run, log);
    const { tables, plugins } = (await prepareAgain(run, options, log)).study;
    const failure = await findFailure(
      layout,
      { read: (groups) => journal.read(groups), getTable: async (hash) => tables.get(hash) },
      wanted,
    );
    return { ...failure, plugins };
  }
  const { withStore } = await import('../cluster/cluster.ts');
  const failure = await withStore(options, log, async (store) => {
    const { id, plan } = await findRun(store, run);
    return findFailure(await layoutOf(store, id), store, wanted, plan);
  });
  return { ...failure, plugins: [] };
}

/** In this thread, where a debugger reaches it and its error shows whole. Nothing is stored. */
export async function replay(run: string, wanted: string, options: ReplayOptions, log: Log): Promise<ResultRecord> {
  const { layout, address, step, table, plugins } = await failureOf(run, wanted, options, log);
  const methods = methodsWith(
    pluginsAsEdited(layout.manifest, [...plugins, ...(await namedPlugins(options.plugin, options.python))]),
  );
  log.info(`replaying ${layout.describe(address, step)}`);
  return new Evaluator(layout.manifest, table, address, methods).evaluate(step);
}
