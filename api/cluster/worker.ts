import type { Log } from '../../shared/log.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { Slot } from '../../worker/pool/slot.ts';
import { defaultThreadCount } from '../../worker/pool/thread-count.ts';
import { Worker } from '../../worker/worker.ts';
import type { ServerOptions } from '../options/server-options.ts';
import { withCluster } from './cluster.ts';

const HARD_KILL_MS = 5_000;

export interface WorkerOptions extends ServerOptions {
  threads?: number;
  exitWhenIdleSeconds?: number;
}

/** Serves a cluster until the worker, which `onReady` is given, has drained. */
export function runWorker(
  options: WorkerOptions,
  plugins: LocalPlugin[],
  log: Log,
  onReady: (worker: Worker, threads: number) => void,
): Promise<void> {
  const { threads = defaultThreadCount(), exitWhenIdleSeconds } = options;
  return withCluster(options, 'wait', log, async (cluster) => {
    const slots = Array.from({ length: threads }, () => new Slot(log, plugins));
    const worker = new Worker(cluster, slots, { exitWhenIdleSeconds, plugins });
    onReady(worker, threads);
    await worker.run();
    await Promise.all(slots.map((slot) => slot.close()));
  });
}

/** A thread inside a native call would hold up even process.exit. */
export function killSelfUnlessExited(afterSeconds = 0): void {
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), 1_000 * afterSeconds + HARD_KILL_MS).unref();
}
