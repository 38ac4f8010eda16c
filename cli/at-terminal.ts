import { setFlagsFromString } from 'node:v8';
import type { SweepOptions, Watcher } from '../api/sweep/settings.ts';
import { type Conclusion, type PreparedSweep, sweep, sweepDetached } from '../api/sweep/sweep.ts';
import { describeProgress, type RunStatus } from '../coordinator/dispatch/run-status.ts';
import { describeFailures, failureCommands } from '../coordinator/results/failures.ts';
import type { Log } from '../shared/log.ts';
import { DASHBOARD_PORT, LOOPBACK } from './options.ts';
import { createProgress, type Progress } from './progress.ts';
import { interruption } from './signals.ts';

/** Shows progress while `use` runs, and stops it on Ctrl-C with `advice`. */
export async function withWatcher<Result>(
  log: Log,
  advice: string,
  use: (watcher: Watcher) => Promise<Result>,
): Promise<Result> {
  let progress: Progress | undefined;
  const onStatus: Watcher['onStatus'] = (status) => {
    progress ??= createProgress(status.name);
    progress.update(status.fraction, [describeProgress(status), status.fleet].filter(Boolean).join('; '));
  };
  try {
    return await use({ log, onStatus, stop: interruption(advice) });
  } finally {
    progress?.stop();
  }
}

export function printConclusion({ text, missingResults, failures, out }: Conclusion, log: Log): void {
  process.stdout.write(text);
  log.info(`outputs are in ${out}`);
  if (failures.length > 0) {
    const failed = failures.reduce((sum, { results }) => sum + results, 0);
    const { replay, retry } = failureCommands(out, failures[0]);
    const advice = `"${replay}" runs that failure in the foreground, and "${retry}" computes them all again.`;
    log.warn(`${failed} result(s) failed.\n${describeFailures(failures)}\n${advice}`);
  }
  if (missingResults > 0) log.warn(`${missingResults} result(s) are not computed yet.`);
  if (failures.length > 0 || missingResults > 0) process.exitCode = 1;
}

export function printDetached({ id, state, tended }: RunStatus, log: Log): void {
  console.log(id);
  if (state === 'active' && !tended)
    log.warn('no coordinator is tending it, so it may stall: start "protosift serve".');
  log.info(`Watch it with "protosift status ${id}", and fetch it with "protosift collect ${id}".`);
}

/**
 * In every thread Node 20 optimises hundreds of functions that a sweep hardly runs, on the
 * cores that the sweep needs. Later versions lack this flag. A library must not set it, since it holds for the process.
 */
function optimiseLater(): void {
  if (process.version.startsWith('v20.')) setFlagsFromString('--interrupt-budget=600000');
}

export async function sweepAtTerminal(
  prepared: PreparedSweep,
  options: SweepOptions & { dashboard?: number | true },
  log: Log,
): Promise<void> {
  if (options.detach) return printDetached(await sweepDetached(prepared, options, log), log);
  optimiseLater();
  const advice = `Stored results are kept: run the same command again${options.recompute ? ', without --recompute,' : ''} to resume, or "protosift report ${prepared.out}" for the results so far.`;
  const watched = (watch?: Watcher['watch']): Promise<Conclusion> =>
    withWatcher(log, advice, (watcher) => sweep(prepared, options, { ...watcher, watch }));
  const { dashboard } = options;
  if (dashboard === undefined) return printConclusion(await watched(), log);
  const { withDashboard } = await import('../api/dashboard.ts');
  const listening = {
    host: LOOPBACK,
    port: dashboard === true ? DASHBOARD_PORT : dashboard,
    orAnyPort: dashboard === true,
  };
  const conclusion = await withDashboard(prepared, listening, (url, watch) => {
    console.error(`the dashboard is at ${url}`);
    return watched(watch);
  });
  printConclusion(conclusion, log);
}
