// What the page shows, read from a run that is under way or from the folder that it left.
import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import { silentLog } from '../../shared/log.ts';
import type { BackEnd } from '../../shared/queue/back-end.ts';
import type { ResultReader, WorkerStatus } from '../../shared/store/store.ts';
import { within } from '../../shared/waiting.ts';
import { analyseRun, type RunAnalysis } from '../analysis/analyse.ts';
import { scoreRun } from '../analysis/scores.ts';
import { layoutOf } from '../dispatch/launch.ts';
import { type ClusterStatus, clusterStatus, type RunStatus } from '../dispatch/run-status.ts';
import { mayBeOutdated, type Outcome, outcomeOf, type ShownRun, shownFolder, shownRun } from '../dispatch/shown-run.ts';
import { pickRun } from '../dispatch/steering.ts';
import type { RunResults } from '../results/run-results.ts';
import { storedResults } from '../results/stored-results.ts';
import { type RunCache, runCache } from './run-cache.ts';

const SERVER_MS = 2_000;
const DETAILS_MS = 500;
const RUNS_KEPT = { outcomes: 256, analyses: 8, reports: 2 };
/** No run has this id; asking for it shows whether a server answers. */
const NO_RUN = '0'.repeat(16);

export interface Watched {
  backEnd: BackEnd;
  /** The hosts and jobs on which protosift starts workers. */
  members?(): { name: string; state: string }[];
  /** The output folder of one of the runs, which outlasts the back end. */
  folder?: { run: string; path: string };
}

/** A run's outputs by their paths. */
export type OutputFiles = Map<string, Uint8Array>;

export interface WatchedRun extends ShownRun {
  /** For how long, at least, no result has come in. */
  quietSeconds?: number;
}

export interface View {
  runs: WatchedRun[];
  /** Or why there is none. */
  chosen: WatchedRun | string;
  /** Of the chosen run, or why there is none. */
  analysis: RunAnalysis | string;
  fleet?: { workers: WorkerStatus[]; lostWorkers: WorkerStatus[]; members: { name: string; state: string }[] };
  /** Once the command has ended: where its outputs are. */
  outputsAt?: string;
}

/** While a server is away its commands wait, and a request must not wait with them. */
async function promptly<Value>(server: string, answer: Promise<Value>): Promise<Value> {
  const [outcome] = (await within(SERVER_MS, Promise.allSettled([answer]))) ?? [];
  if (!outcome) throw new Error(`${server} does not answer`);
  if (outcome.status === 'rejected') throw new Error(`${server} failed: ${messageOf(outcome.reason)}`);
  return outcome.value;
}

function revisionOf(runs: readonly RunStatus[]): string {
  return JSON.stringify(runs.map(({ plan, state, results }) => [plan, state, results]));
}

/** Active runs first, and then the latest launch. */
function byUrgency(first: RunStatus, second: RunStatus): number {
  const launchOf = ({ launchers }: RunStatus): string =>
    launchers
      .map(({ launchedAt = '' }) => launchedAt)
      .sort()
      .at(-1) ?? '';
  return (
    Number(second.state === 'active') - Number(first.state === 'active') ||
    launchOf(second).localeCompare(launchOf(first))
  );
}

export class LiveView {
  readonly #watched: Watched;
  readonly #outcomes: RunCache<Outcome>;
  readonly #analyses: RunCache<RunAnalysis>;
  readonly #outputs: RunCache<OutputFiles>;
  #changes = new Map<string, number>();

  constructor(watched: Watched, makeOutputs: (results: RunResults) => Promise<OutputFiles>) {
    const { store } = watched.backEnd;
    // Reading a journal never waits, and an embedded worker's heartbeats share this thread.
    const reader: ResultReader = { read: (groups) => nextTurn().then(() => store.read(groups)) };
    const resultsOf = async ({ id }: RunStatus): Promise<RunResults> =>
      storedResults(await layoutOf(store, id), reader);
    const analysisOf = async (run: RunStatus): Promise<RunAnalysis> =>
      analyseRun(await scoreRun(await resultsOf(run)), { brief: true });
    this.#watched = watched;
    this.#outcomes = runCache((run) => outcomeOf(store, run, reader), { max: RUNS_KEPT.outcomes, allowStale: true });
    this.#analyses = runCache(analysisOf, { max: RUNS_KEPT.analyses, allowStale: true });
    this.#outputs = runCache((run) => resultsOf(run).then(makeOutputs), { max: RUNS_KEPT.reports, allowStale: false });
  }

  /** What is wrong with each server that is out of reach. */
  async outages(): Promise<string[]> {
    const { store, queue } = this.#watched.backEnd;
    const answers = await Promise.allSettled([
      promptly('Redis (the store)', store.run(NO_RUN)),
      promptly('NATS (the queue)', queue.backlog(NO_RUN)),
    ]);
    return answers.flatMap((answer) => (answer.status === 'rejected' ? [messageOf(answer.reason)] : []));
  }

  status(which: 'all' | 'active'): Promise<ClusterStatus> {
    return promptly('Redis (the store)', clusterStatus(this.#watched.backEnd.store, which));
  }

  /** A large run has its plan's counts until its first survey is done. */
  async shown(runs: readonly RunStatus[], chosen?: RunStatus): Promise<ShownRun[]> {
    const { folder } = this.#watched;
    const revision = revisionOf(runs);
    const show = async (run: RunStatus): Promise<ShownRun> => {
      const isSurveyed = mayBeOutdated(run) || (run === chosen && run.state !== 'active');
      // A run that cannot be read says so in place of its ranks, and must not hide the others.
      const outcome = isSurveyed
        ? await within(
            DETAILS_MS,
            this.#outcomes(run, revision).catch(() => undefined),
          )
        : undefined;
      return { ...shownRun(run, outcome), folder: run.id === folder?.run ? folder.path : undefined };
    };
    return Promise.all(runs.map(show));
  }

  /** `wanted` is as on the command line. Without it, the most urgent run is chosen. */
  async view(wanted: string): Promise<View> {
    const { runs, ...workers } = await this.status('all');
    const fleet = { ...workers, members: this.#watched.members?.() ?? [] };
    runs.sort(byUrgency);
    let picked: RunStatus | undefined;
    let whyNone = '';
    try {
      picked = wanted ? pickRun(runs, wanted) : runs.at(0);
    } catch (error) {
      whyNone = messageOf(error);
    }
    const [shown, analysis] = await Promise.all([
      this.shown(runs, picked).then((all) => this.#withQuiet(all)),
      picked && within(DETAILS_MS, this.#analyses(picked, revisionOf(runs)).catch(messageOf)),
    ]);
    const chosen = shown.find(({ id }) => id === picked?.id) ?? whyNone;
    return { runs: shown, chosen, analysis: analysis ?? 'The table is being worked out.', fleet };
  }

  async outputs(id: string): Promise<OutputFiles | undefined> {
    const { runs } = await this.status('all');
    const run = runs.find((other) => other.id === id);
    return run && this.#outputs(run, revisionOf(runs));
  }

  #withQuiet(runs: ShownRun[]): WatchedRun[] {
    const now = performance.now();
    const keyOf = ({ id, results, stalled }: ShownRun): string => JSON.stringify([id, results, stalled]);
    this.#changes = new Map(runs.map((run) => [keyOf(run), this.#changes.get(keyOf(run)) ?? now]));
    return runs.map((run) => ({ ...run, quietSeconds: (now - (this.#changes.get(keyOf(run)) ?? now)) / 1_000 }));
  }
}

/** What stays on the page when `run` has ended. Without an analysis, it stopped before it wrote its outputs. */
export async function lastView(folder: string, analysis?: RunAnalysis): Promise<View> {
  const run = await shownFolder(folder, silentLog);
  const noTable = 'The command stopped before it wrote the tables. "protosift report" writes them from what is stored.';
  return { runs: [run], chosen: run, analysis: analysis ?? noTable, outputsAt: analysis && resolve(folder) };
}
