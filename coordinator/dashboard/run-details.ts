import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { ResultReader, Store } from '../../shared/store/store.ts';
import { analyse } from '../analysis/analyse.ts';
import { scoreRun } from '../analysis/scores.ts';
import { layoutOf } from '../dispatch/launch.ts';
import type { RunStatus } from '../dispatch/run-status.ts';
import type { TextTable } from '../report/document.ts';
import { caveats } from '../report/notes.ts';
import { rankTable } from '../report/rank-table.ts';
import { type FailureGroup, groupFailures } from '../results/failures.ts';
import { storedResults } from '../results/stored-results.ts';
import { surveyRun } from '../results/survey.ts';

/** A large run's table is made again only after this many times what it took, so that watching does not slow the run. */
const REST_FACTOR = 20;
const RUNS_KEPT = 16;

export interface RunDetails {
  /** Absent until something can be ranked. */
  ranks?: TextTable;
  notes: string[];
  failures: FailureGroup[];
}

interface Entry {
  /** The counts that the details were made from. */
  basis: string;
  details?: RunDetails;
  error?: unknown;
  making?: Promise<void>;
  restUntil: number;
}

async function detailsOf(store: Store, { id, results, limits }: RunStatus): Promise<RunDetails> {
  const layout = await layoutOf(store, id);
  // Reading a journal never waits, and an embedded worker's heartbeats share this thread.
  const reader: ResultReader = { read: (groups) => nextTurn().then(() => store.read(groups)) };
  const analysis = analyse(await scoreRun(storedResults(layout, reader)), { brief: true });
  const failures = results.failed > 0 ? groupFailures(layout, (await surveyRun(layout, reader, limits)).failures) : [];
  const hasRanks = analysis.measures.some(({ standings }) => standings.length > 0);
  return { ranks: hasRanks ? rankTable(analysis) : undefined, notes: caveats(analysis), failures };
}

/** The rank tables and failures of the runs that someone is looking at. */
export class RunDetailsCache {
  readonly #store: Store;
  readonly #entries = new LRUCache<string, Entry>({ max: RUNS_KEPT });

  constructor(store: Store) {
    this.#store = store;
  }

  /** Waits only the first time; later it gives the latest details while newer ones are made. */
  async get(run: RunStatus): Promise<RunDetails> {
    const entry = this.#entries.get(run.id) ?? { basis: '', restUntil: 0 };
    this.#entries.set(run.id, entry);

    const basis = JSON.stringify([run.results, run.tasks.total, run.tasks.done]);
    const isDue = run.state !== 'active' || performance.now() >= entry.restUntil;
    if (basis !== entry.basis && isDue) entry.making ??= this.#make(entry, run, basis);
    if (!entry.details) await entry.making;
    if (!entry.details) throw entry.error;
    return entry.details;
  }

  async #make(entry: Entry, run: RunStatus, basis: string): Promise<void> {
    const start = performance.now();
    try {
      Object.assign(entry, { details: await detailsOf(this.#store, run), basis });
    } catch (error) {
      Object.assign(entry, { details: undefined, error });
    }
    entry.restUntil = performance.now() + REST_FACTOR * (performance.now() - start);
    entry.making = undefined;
  }
}
