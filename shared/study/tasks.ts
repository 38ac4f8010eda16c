import type { FoldAddress } from './keys.ts';

export interface TaskPart {
  address: FoldAddress;
  /** Indices into `RunLayout.steps`, ascending. */
  steps: number[];
}

/** Steps that belong in one task: a selector's in a fold, since they share its selection or its ranking. */
export interface Piece extends TaskPart {
  /** How many missing results it gives. A selection that is stored already but needed again does not count. */
  results: number;
  /** Estimated seconds. Absent where nothing is known, as of a plug-in. */
  cost?: number;
  /** Whether the address has stored results, among which may be selections that it needs. */
  reuses?: true;
}

/** What one thread does between a claim and a commit. The other fields are sums over the parts. */
export interface Task extends Pick<Piece, 'results' | 'cost'> {
  parts: Piece[];
}

const MAX_STEPS_PER_TASK = 400;

/** Neighbouring pieces are joined while they stay under `seconds`. A larger piece, or one of unknown cost, stands alone. */
export function batchPieces(pieces: readonly Piece[], seconds: number): Task[] {
  const tasks: Task[] = [];
  let open: Required<Task> | undefined;
  let steps = 0;
  for (const piece of pieces) {
    if (piece.cost === undefined) {
      tasks.push({ parts: [piece], results: piece.results });
      continue;
    }
    if (!open || open.cost + piece.cost > seconds || steps + piece.steps.length > MAX_STEPS_PER_TASK) {
      open = { parts: [], results: 0, cost: 0 };
      tasks.push(open);
      steps = 0;
    }
    open.parts.push(piece);
    open.results += piece.results;
    open.cost += piece.cost;
    steps += piece.steps.length;
  }
  return tasks;
}

/** All that a queue message holds: the name of a task. */
export interface Ticket {
  run: string;
  /** A retry starts a new plan, which voids the tickets of the old one. */
  plan: string;
  task: number;
}

export interface TimeLimits {
  /** The longest that one result may take. */
  timeoutSeconds: number;
  /** Overrules it for a result in which no plug-in has a part. */
  builtInTimeoutSeconds?: number;
}

export interface PlanSettings extends TimeLimits {
  /** How long a silent worker is waited for before its task goes to another. */
  ackWaitSeconds: number;
  /** The versions of Python and of the packages that the plug-ins load, which a worker's must equal. */
  packages?: Record<string, string>;
  /** For results that are computed again: a thread may still hold the selections and modules that gave the old ones. */
  restartsThreads?: boolean;
}

/** The tasks that cover a run's missing results at one launch. */
export interface Plan extends PlanSettings {
  id: string;
  codeHash: string;
  protosiftVersion: string;
  /** The versions of the plug-ins that a worker needs. */
  plugins: string[];
  /** It grows when a worker splits a task. */
  tasks: number;
  /** The estimated seconds of the tasks that have an estimate, and the number of those that have none. */
  cost: number;
  unknownTasks: number;
  /** All the run's results; those that were stored at launch; and the failures among these. */
  results: number;
  storedResults: number;
  storedFailures: number;
}

/** A lease runs out before its message is delivered again, so that the next worker can claim the task at once. */
export function leaseMs({ ackWaitSeconds }: PlanSettings): number {
  return Math.round(800 * ackWaitSeconds);
}

/** Infinity cannot be stored in JSON. */
export const NO_LIMIT = Number.MAX_SAFE_INTEGER;

/** A built-in method always ends, and large data may rightly take it days. */
export const DEFAULT_PLAN_SETTINGS: PlanSettings = {
  timeoutSeconds: 3_600,
  builtInTimeoutSeconds: NO_LIMIT,
  ackWaitSeconds: 30,
};
