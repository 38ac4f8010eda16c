// How a run stands, for `status` and the dashboard alike.
import type { Log } from '../../shared/log.ts';
import type { ResultReader, Store } from '../../shared/store/store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { TimeLimits } from '../../shared/study/tasks.ts';
import { type FailureGroup, groupFailures } from '../results/failures.ts';
import { isBeingWritten, readRunFolder } from '../results/run-folder.ts';
import { surveyRun } from '../results/survey.ts';
import { layoutOf } from './launch.ts';
import type { RunStatus } from './run-status.ts';

/** What `collect` would find. */
export interface Outcome {
  results: RunStatus['results'];
  failures: FailureGroup[];
}

/** A folder knows its results only; tasks and workers are the cluster's. */
export interface ShownRun
  extends Outcome,
    Pick<RunStatus, 'id' | 'name' | 'fraction' | 'etaSeconds'>,
    Partial<Pick<RunStatus, 'tasks' | 'workers' | 'threads' | 'stalled' | 'queued' | 'launchers' | 'endedAt'>> {
  state: RunStatus['state'] | 'interrupted';
  folder?: string;
}

async function outcomeIn(layout: RunLayout, store: ResultReader, limits?: TimeLimits): Promise<Outcome> {
  const { results: total, missingResults: remaining, failures } = await surveyRun(layout, store, limits);
  const results = { total, done: total - remaining - failures.length, failed: failures.length, remaining };
  return { results, failures: groupFailures(layout, failures) };
}

export async function outcomeOf(store: Store, run: RunStatus, reader: ResultReader = store): Promise<Outcome> {
  return outcomeIn(await layoutOf(store, run.id), reader, run.limits);
}

/** Runs share results, so another may have mended the failures that a plan counted, or computed what it left. */
export function mayBeOutdated({ state, results }: RunStatus): boolean {
  return results.failed > 0 || (state !== 'active' && results.remaining > 0);
}

function fractionStored({ total, remaining }: Outcome['results']): number {
  return 1 - remaining / total;
}

/** The outcome, where there is one, overrules the plan's counts. */
export function shownRun(run: RunStatus, outcome?: Outcome): ShownRun {
  if (!outcome || run.state === 'active') return { ...run, failures: [], ...outcome };
  const unfinished = run.state === 'cancelled' ? 'cancelled' : 'interrupted';
  const state = outcome.results.remaining === 0 ? 'done' : unfinished;
  return { ...run, ...outcome, state, fraction: fractionStored(outcome.results) };
}

export async function shownFolder(folder: string, log: Log): Promise<ShownRun> {
  const { layout, journal } = readRunFolder(folder, log);
  const outcome = await outcomeIn(layout, journal).finally(() => journal.close());
  const { id, name } = layout.manifest;
  const state = outcome.results.remaining === 0 ? 'done' : isBeingWritten(folder) ? 'active' : 'interrupted';
  return { id, name, state, folder, ...outcome, fraction: fractionStored(outcome.results), etaSeconds: null };
}
