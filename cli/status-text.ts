import type { StatusReport } from '../api/steering/status.ts';
import { describeLaunchers, describeProgress } from '../coordinator/dispatch/run-status.ts';
import type { ShownRun } from '../coordinator/dispatch/shown-run.ts';
import { describeFailures } from '../coordinator/results/failures.ts';
import type { WorkerStatus } from '../shared/store/store.ts';

function describeRun(run: ShownRun): string[] {
  const { id, name, state, folder, tasks, workers, threads, stalled, queued, launchers, endedAt, failures } = run;
  return [
    `${id}  ${name}  ${state}${folder === undefined ? '' : ` in the folder ${folder}`}: ${describeProgress(run)}`,
    ...(launchers ? [`  ${describeLaunchers({ launchers, endedAt })}`] : []),
    ...(tasks && state === 'active'
      ? [
          `  tasks: ${tasks.done} done, ${tasks.running} running, ${tasks.waiting} waiting; ${workers} worker(s), ${threads} thread(s)`,
        ]
      : []),
    ...(stalled ? [`  ${stalled}`] : []),
    ...(queued ? [`  ${queued}`] : []),
    ...(failures.length > 0 ? [describeFailures(failures)] : []),
  ];
}

function describeWorker({ host, busy, threads, protosiftVersion, draining, skipping }: WorkerStatus): string[] {
  return [
    `worker on ${host}: ${busy} of ${threads} thread(s) busy, protosift ${protosiftVersion}${draining ? ', draining' : ''}`,
    ...skipping.map(({ run, reason }) => `  skips ${run}: ${reason}`),
  ];
}

export function describeStatus({ runs, workers, lostWorkers }: StatusReport): string {
  return [
    ...(runs.length === 0 ? ['no runs'] : runs.flatMap(describeRun)),
    ...workers.flatMap(describeWorker),
    ...lostWorkers.map(({ host }) => `worker on ${host}: lost`),
  ].join('\n');
}
