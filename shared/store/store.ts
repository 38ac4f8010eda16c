import type { ResultKey } from '../study/keys.ts';
import type { Manifest } from '../study/manifest.ts';
import type { ResultRecord } from '../study/records.ts';
import type { Plan, PlanSettings, Task, Ticket } from '../study/tasks.ts';

/** A record travels as JSON text, which stores do not take apart. */
export interface StoredResult extends ResultKey {
  text: string;
}

export const FAILURE_PREFIX = '{"kind":"failure"';

export function recordText({ kind, ...rest }: ResultRecord): string {
  return JSON.stringify({ kind, ...rest });
}

export function isFailureText(text: string): boolean {
  return text.startsWith(FAILURE_PREFIX);
}

/**
 * The longest time limit for which a record holds. A success holds for all, a time-out only up to its own limit,
 * which is the last field of its text, and any other failure for every limit that can be set.
 */
export function holdsUpToSeconds(text: string): number {
  if (!isFailureText(text)) return Infinity;
  return Number(/"timeoutSeconds":([\d.]+)}$/.exec(text)?.[1] ?? Number.MAX_SAFE_INTEGER);
}

/** A selection may be stored again with more of its rows. No quote stands bare in JSON text, so these are keys. */
export const DETAIL_MARKS = ['"kept":', '"innerKept":'];

/** The first write wins, except that a failure gives way to a record that holds longer, and a selection to one with more detail. */
export function supersedes(text: string, stored: string | undefined): boolean {
  if (stored === undefined) return true;
  if (isFailureText(stored)) return holdsUpToSeconds(text) > holdsUpToSeconds(stored);
  return DETAIL_MARKS.some((mark) => text.includes(mark) && !stored.includes(mark));
}

export interface ResultReader {
  /** For each group, its records by field. */
  read(groups: readonly string[]): Promise<Map<string, string>[]>;
}

/** Results by content key, apart from any run. */
export interface ResultStore extends ResultReader {
  write(results: readonly StoredResult[]): Promise<void>;
  remove(keys: readonly ResultKey[]): Promise<void>;
}

/** What is summed over the tasks of a plan that are done. */
export const NO_TOTALS = {
  tasks: 0,
  results: 0,
  failures: 0,
  /** Estimated seconds, and the milliseconds that they really took. */
  cost: 0,
  ms: 0,
  /** The tasks that had no estimate, and their milliseconds. */
  unknownTasks: 0,
  unknownMs: 0,
};
export type Totals = typeof NO_TOTALS;
export const TOTAL_NAMES = Object.keys(NO_TOTALS) as (keyof Totals)[];

/** A user's claim on a run on a cluster. */
export interface Launcher {
  user: string;
  /** In ISO form. A run of protosift 0.1.0 has no dates. */
  launchedAt?: string;
  /** False once the user has cancelled the run, or another has launched it again after its end. */
  waiting: boolean;
  /** How many successes the user's output folder held when it was last seen. */
  collected: number;
}

/** Whoever launched a run with protosift 0.1.0. */
export const UNKNOWN_USER = 'unknown';

export interface RunRecord {
  id: string;
  name: string;
  state: 'active' | 'done' | 'cancelled';
  plan: Plan;
  done: Totals;
  /** Tasks under a live lease. */
  running: number;
  /** Whether a coordinator has tended the run in the last few seconds. */
  tended: boolean;
  launchers: Launcher[];
  endedAt?: string;
  /** A user asked for these while another's plan was under way. A plan with them follows it. */
  next?: PlanSettings;
  /** Whether the store has lost some of the plan's tasks. */
  isBroken?: boolean;
}

export interface TaskStates {
  isDone(task: number): boolean;
  leased: ReadonlySet<number>;
}

/** One worker's try at one task. */
export interface Attempt extends Ticket {
  /** Unique, and begins with the worker's id. */
  token: string;
  leaseMs: number;
}

/** `void`: the task is done, or its plan is not active. `held`: under another's live lease. */
export type Claim = { state: 'claimed'; task: Task; losses: number } | { state: 'void' } | { state: 'held' };

export interface Completion {
  results: StoredResult[];
  totals: Totals;
  /** What the worker left undone of a task that ran far past its estimate. These tasks join the plan. */
  rest: Task[];
}

export interface WorkerStatus {
  id: string;
  host: string;
  threads: number;
  busy: number;
  protosiftVersion: string;
  codeHash: string;
  plugins: string[];
  /** The active runs that it does not serve, and why. */
  skipping: { run: string; reason: string }[];
  draining: boolean;
  /** Why the store refuses its results. */
  trouble?: string;
  lacksQueue?: boolean;
}

/** How long a lock, or a coordinator's tending, lasts unless it is renewed. */
export const PRESENCE_MS = 10_000;
/** A worker that is silent for this long counts as lost. */
export const WORKER_SILENCE_MS = 5_000;

/** The only truth about a run. Every operation is safe to repeat. */
export interface Store extends ResultStore {
  putTable(hash: string, bytes: Uint8Array): Promise<void>;
  /** In shared memory. */
  getTable(hash: string): Promise<Uint8Array | undefined>;

  /** Makes the plan the run's active one, unless its plan is no longer `replacing`: then another coordinator was first. */
  startPlan(manifest: Manifest, plan: Plan, tasks: readonly Task[], replacing: string | undefined): Promise<void>;
  /** Does nothing if the run has gone on to another plan. A run with a `next` plan is not done yet. */
  endPlan(run: string, plan: string, state: 'done' | 'cancelled'): Promise<void>;
  tend(run: string): Promise<void>;
  run(id: string): Promise<RunRecord | undefined>;
  runs(which: 'all' | 'active'): Promise<RunRecord[]>;
  manifest(run: string): Promise<Manifest | undefined>;
  taskStates(plan: string): Promise<TaskStates>;
  /** The tokens of the plan's live leases. */
  leaseTokens(plan: string): Promise<string[]>;
  /** Those of the tasks that are still stored; they go when their plan ends. */
  tasks(plan: string, tasks: readonly number[]): Promise<Task[]>;

  /** Taking over an expired lease counts one loss. */
  claim(attempt: Attempt): Promise<Claim>;
  /** False once there is no point in going on: the task is done, or its plan is not active. */
  renew(attempt: Attempt): Promise<boolean>;
  /** Gives the lease up with no loss counted. False if it is another's by now. */
  release(attempt: Attempt): Promise<boolean>;
  /** Successes are always kept, and failures only from the lease holder. False if the task is still to be done. */
  commit(attempt: Attempt, completion: Completion): Promise<boolean>;

  announceWorker(status: WorkerStatus): Promise<void>;
  retireWorker(id: string): Promise<void>;
  workers(): Promise<WorkerStatus[]>;
  /** The last statuses of those that fell silent in the past few minutes, and did not retire. */
  lostWorkers(): Promise<WorkerStatus[]>;
}
