import { followRun } from '../../coordinator/dispatch/follow.ts';
import { launch } from '../../coordinator/dispatch/launch.ts';
import { clearFields, fieldsToRecompute } from '../../coordinator/dispatch/recompute.ts';
import { describeLaunch } from '../../coordinator/dispatch/run-status.ts';
import type { RunFolder } from '../../coordinator/results/run-folder.ts';
import type { ResolvedStudy } from '../../coordinator/study/resolve.ts';
import type { Log } from '../../shared/log.ts';
import { packagesOf } from '../../shared/plugins/dependencies.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { EmbeddedQueue } from '../../shared/queue/embedded-queue.ts';
import { EmbeddedStore } from '../../shared/store/embedded-store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { threadsThatFit } from '../../worker/pool/memory.ts';
import type { Slot } from '../../worker/pool/slot.ts';
import { defaultThreadCount } from '../../worker/pool/thread-count.ts';
import { planSettingsOf, type SweepOptions, type Watcher } from './settings.ts';

/** A pass costs next to nothing in one process, and the run ends with one. */
const PASS_MS = 20;

/** A slot starts its thread only when it gets work. */
export async function createSlots(
  log: Log,
  plugins: readonly LocalPlugin[],
  threads = defaultThreadCount(),
): Promise<Slot[]> {
  const { Slot } = await import('../../worker/pool/slot.ts');
  return Array.from({ length: threads }, () => new Slot(log, plugins));
}

/** A coordinator and a worker in this process, with the folder's journal as their store. Given `slots` stay open. */
export async function computeHere(
  layout: RunLayout,
  { tables, plugins }: ResolvedStudy,
  folder: RunFolder,
  options: SweepOptions & { slots?: Slot[] },
  { log, watch, onStatus, stop }: Watcher,
): Promise<void> {
  const backEnd = { queue: new EmbeddedQueue(), store: new EmbeddedStore(folder.journal), log };
  for (const [hash, bytes] of tables) await backEnd.store.putTable(hash, bytes);
  await clearFields(layout, fieldsToRecompute(layout, options.recompute), folder.journal);
  const run = await launch(layout, { ...planSettingsOf(options), packages: packagesOf(plugins) }, backEnd);
  log.info(describeLaunch(run));
  watch?.({ backEnd });
  if (run.plan.tasks === 0) return backEnd.store.endPlan(run.id, run.plan.id, 'done');

  const { Worker } = await import('../../worker/worker.ts');
  const fitting = threadsThatFit(layout);
  const slots = options.slots ?? (await createSlots(log, plugins, options.threads));
  if (fitting < slots.length) log.warn(`memory allows only ${fitting} of the ${slots.length} threads`);
  const failed = new AbortController();
  const stopWith = (error: unknown): void => {
    failed.abort(error);
    worker.drain(0);
  };
  const worker = new Worker(backEnd, slots, {
    plugins,
    // Whatever ended the last process may have been a task.
    isolated: folder.followsCrash,
    onCommitError: stopWith,
    onFault: stopWith,
  });
  const working = worker.run();
  try {
    const anyStop = AbortSignal.any([failed.signal, ...(stop ? [stop] : [])]);
    await followRun(run.id, backEnd, { onStatus, passMs: PASS_MS, stop: anyStop });
  } finally {
    worker.drain(0);
    await backEnd.queue.remove(run.id);
    await working;
    if (!options.slots) await Promise.all(slots.map((slot) => slot.close()));
  }
}
