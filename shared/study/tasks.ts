import type { Place } from './keys.ts';

export interface TaskPart {
  place: Place;
  /** Places in `RunLayout.steps`, ascending. */
  steps: number[];
}

/** What one thread does between a claim and a commit. */
export interface Task {
  parts: TaskPart[];
  /** How many missing results it gives. A selection that is stored already but needed again does not count. */
  results: number;
  /** Estimated seconds. */
  cost: number;
}

/** All that a queue message holds: the name of a task. */
export interface Ticket {
  run: string;
  /** A retry starts a new plan, which voids the tickets of the old one. */
  plan: string;
  task: number;
}

export interface PlanSettings {
  /** The longest that one result may take. */
  timeoutSeconds: number;
  /** How long a silent worker is waited for before its task goes to another. */
  ackWaitSeconds: number;
}

/** The tasks that cover a run's missing results at one launch. */
export interface Plan extends PlanSettings {
  id: string;
  codeHash: string;
  protosiftVersion: string;
  /** The versions of the plug-ins that a worker needs. */
  plugins: string[];
  tasks: number;
  cost: number;
  /** All the run's results; those that were stored at launch; and the failures among these. */
  results: number;
  storedResults: number;
  storedFailures: number;
}

/** A lease runs out before its message is delivered again, so that the next worker can claim the task at once. */
export function leaseMs({ ackWaitSeconds }: PlanSettings): number {
  return Math.round(800 * ackWaitSeconds);
}

export const DEFAULT_PLAN_SETTINGS: PlanSettings = { timeoutSeconds: 3_600, ackWaitSeconds: 30 };
