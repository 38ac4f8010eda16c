import { Gauge, Registry } from 'prom-client';
import type { ClusterStatus } from '../dispatch/run-status.ts';
import { sum } from '../statistics/sums.ts';

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/** What workers should be scaled by. A queue's length would mislead, since it holds only a window of the tasks. */
export function remainingWork({ runs }: ClusterStatus): { remainingTasks: number; remainingSeconds: number } {
  return {
    remainingTasks: sum(runs.map(({ tasks }) => tasks.running + tasks.waiting)),
    remainingSeconds: sum(runs.map(({ remainingSeconds }) => remainingSeconds)),
  };
}

/** Prometheus's text format. */
export function metricsText(status: ClusterStatus): Promise<string> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `protosift_${name}`, help, labelNames, registers: [registry] });
  const { runs, workers } = status;
  const active = runs.filter(({ state }) => state === 'active');
  const { remainingTasks, remainingSeconds } = remainingWork(status);

  gauge('remaining_tasks', 'Tasks of active runs that are waiting or running.').set(remainingTasks);
  gauge('remaining_seconds', 'Estimated thread-seconds that those tasks need.').set(remainingSeconds);
  gauge('active_runs', 'Runs under way.').set(active.length);
  gauge('stalled_runs', 'Active runs that no worker can serve or no coordinator tends.').set(
    sum(active.map((run) => (run.stalled ? 1 : 0))),
  );
  gauge('workers', 'Workers heard from lately.').set(workers.length);
  gauge('worker_threads', 'Their threads.').set(sum(workers.map(({ threads }) => threads)));
  gauge('busy_threads', 'Their threads that hold a task.').set(sum(workers.map(({ busy }) => busy)));
  const results = gauge('run_results', 'Results of each active run.', ['run', 'name', 'state']);
  for (const run of active) {
    for (const state of ['done', 'failed', 'remaining'] as const)
      results.set({ run: run.id, name: run.name, state }, run.results[state]);
  }
  return registry.metrics();
}
