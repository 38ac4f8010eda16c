import type { Log } from '../../shared/log.ts';
import type { Briefing } from './briefing.ts';
import type { Installer } from './installer.ts';

/** A part of a fleet that keeps workers running: a host, or a number of Slurm jobs. */
export interface Member {
  readonly name: string;
  /** Resolves when its first worker is ready, or its jobs are submitted. */
  start(): Promise<void>;
  /** After `start`. Resolves when it was stopped, and rejects when it gives up. */
  keepUp(): Promise<void>;
  /** A few words on what it does or waits for. */
  readonly state: string;
  /** Whether that is worth a mention in the progress line. */
  readonly isWaiting: boolean;
  stop(graceSeconds: number): Promise<void>;
}

/** What a fleet's members share. */
export interface MemberContext {
  briefing: Briefing;
  installer: Installer;
  log: Log;
  /** Whether a run has tasks left. */
  hasWork(): Promise<boolean>;
}

export interface MemberSettings {
  /** For each worker. */
  threads?: number;
  /** The interpreter there. */
  python?: string;
  /** Of the command that added the member. It names the user's SSH agent, and jobs inherit it. */
  env: NodeJS.ProcessEnv;
}

/** After its grace period, how long an agent may take to give its tasks back and exit. */
export const EXIT_MS = 6_000;
