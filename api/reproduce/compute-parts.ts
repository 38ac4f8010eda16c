import type { Log } from '../../shared/log.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { Slot, type SlotWork } from '../../worker/pool/slot.ts';
import { defaultThreadCount } from '../../worker/pool/thread-count.ts';
import type { Materials } from './reopen.ts';

export type PartRequest = Pick<SlotWork, 'part' | 'stored' | 'cells'>;

/** Computes parts of a run on all threads, and stores nothing. Gives each with its steps' texts, in the order given. */
export async function* computeParts<Request extends PartRequest>(
  layout: RunLayout,
  { tables, plugins }: Materials,
  requests: AsyncIterable<Request>,
  { threads = defaultThreadCount(), log }: { threads?: number; log: Log },
): AsyncGenerator<[Request, string[]]> {
  const slots = Array.from({ length: threads }, () => new Slot(log, plugins));
  const ended = new AbortController();
  const compute = async (slot: Slot, request: Request): Promise<[Request, string[]]> => {
    const table = tables.get(layout.manifest.datasets[request.part.address.dataset].hash) as Uint8Array;
    const work = { ...request, layout, table, isolated: plugins.length > 0, limits: DEFAULT_PLAN_SETTINGS };
    const texts: string[] = [];
    for await (const { text } of slot.run(work, ended.signal)) texts.push(text);
    return [request, texts];
  };
  const running: Promise<[Request, string[]]>[] = [];
  let started = 0;
  try {
    for await (const request of requests) {
      if (running.length === threads) yield* running.splice(0, 1);
      const result = compute(slots[started++ % threads], request);
      // It is awaited in its turn, which may come after it has failed.
      result.catch(() => {});
      running.push(result);
    }
    yield* running;
  } finally {
    ended.abort();
    await Promise.all(slots.map((slot) => slot.close()));
  }
}
