import type { Watched } from '../../coordinator/dashboard/view.ts';
import type { RunStatus } from '../../coordinator/dispatch/run-status.ts';
import type { ResolveSettings } from '../../coordinator/study/resolve.ts';
import type { Log } from '../../shared/log.ts';
import { DEFAULT_PLAN_SETTINGS, type PlanSettings } from '../../shared/study/tasks.ts';
import { type FleetOptions, startsFleet } from '../options/fleet-options.ts';
import type { ServerOptions } from '../options/server-options.ts';

/** The options of `protosift run`. */
export interface SweepOptions extends ResolveSettings, ServerOptions, FleetOptions {
  out?: string;
  threads?: number;
  /** Computes here, even where servers are named. */
  local?: boolean;
  detach?: boolean;
  /** Computes failed results again. */
  retry?: boolean;
  /** The labels of methods whose results are computed again. */
  recompute?: string[];
  /** Seconds. */
  timeout?: number;
  ackWait?: number;
}

/** Who is told how a sweep goes, and can stop it. */
export interface Watcher extends Pick<Watched, 'members'> {
  log: Log;
  /** Given the back end once the run is launched there, and nothing before that back end goes. */
  watch?(watched?: Watched): void;
  onStatus?(status: RunStatus): void;
  /** What the workers that protosift starts are waiting for, if anything. */
  describeFleet?(): string | undefined;
  stop?: AbortSignal;
}

export function usesCluster(options: SweepOptions): boolean {
  return !options.local && (Boolean(options.nats || options.redis) || startsFleet(options));
}

export function planSettingsOf({ timeout, ackWait }: SweepOptions, usual = DEFAULT_PLAN_SETTINGS): PlanSettings {
  return {
    timeoutSeconds: timeout ?? usual.timeoutSeconds,
    builtInTimeoutSeconds: timeout ?? usual.builtInTimeoutSeconds,
    ackWaitSeconds: ackWait ?? usual.ackWaitSeconds,
    packages: usual.packages,
  };
}
