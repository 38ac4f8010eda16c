import type { BackEnd } from '../shared/queue/back-end.ts';
import {
  type Completion,
  isFailureText,
  NO_TOTALS,
  recordText,
  type StoredResult,
  supersedes,
} from '../shared/store/store.ts';
import { selectionField, selectorId } from '../shared/study/keys.ts';
import type { RunLayout } from '../shared/study/layout.ts';
import { methodsIn } from '../shared/study/manifest.ts';
import { batchPieces, type Piece, type Task } from '../shared/study/tasks.ts';
import { parseStored, recordSchema } from '../shared/study/validation.ts';
import { failureRecord, type Job } from './pool/job.ts';
import { resultsOf, type Slot } from './pool/slot.ts';
import type { ServedRun } from './served-runs.ts';
import type { TableCache } from './table-cache.ts';

/** Generous, since losing a worker is no fault of its task. It stops only a task that takes whole machines down. */
const MAX_LOSSES = 20;
/** A task that has run for this long, and for this many times its estimate, is split so that free threads can help. */
const OVERRUN = { seconds: 2, factor: 4 };
/** The length that its parts then aim at, by the pace that was measured. */
const SPLIT_SECONDS = 1;
/** A task this long may have stored results before an earlier worker left it. */
const LONG_SECONDS = 1;

const NO_RECORDS: ReadonlyMap<string, string> = new Map();

export interface TaskContext extends BackEnd {
  tables: TableCache;
  /** Runs every task in a child process. */
  isolated: boolean;
}

function sumOf(parts: readonly Piece[], name: 'results' | 'cost'): number {
  return parts.reduce((sum, part) => sum + (part[name] ?? 0), 0);
}

/** A damaged record is passed over, and the selection is made again. */
function isSoundSelection(text: string | undefined): boolean {
  if (text === undefined) return false;
  try {
    return parseStored(recordSchema, text, 'A stored selection').kind === 'selection';
  } catch {
    return false;
  }
}

/** The successes among `records` that the part's selectors, or their inputs, can use. */
export function storedSelections(
  layout: RunLayout,
  { steps }: { steps: readonly number[] },
  records: ReadonlyMap<string, string>,
): Job['stored'] {
  if (records.size === 0) return undefined;
  const ids = steps
    .map((index) => layout.steps[index])
    .flatMap((step) => (step.kind === 'selection' ? methodsIn(step.spec) : []))
    .flatMap((spec) => ('grid' in spec ? [] : [selectorId(spec), selectorId({ ...spec, protect: undefined })]));
  const texts = ids.map((id) => [id, records.get(selectionField(id))] as const);
  return Object.fromEntries(texts.filter((entry): entry is [string, string] => isSoundSelection(entry[1])));
}

/** The computing of one claimed task, and the results that it has given so far. */
export class TaskResults {
  readonly #results: StoredResult[] = [];
  readonly #run: ServedRun;
  readonly #context: TaskContext;
  readonly #task: Task;
  readonly #losses: number;
  #saved = 0;

  constructor({ task, losses }: { task: Task; losses: number }, run: ServedRun, context: TaskContext) {
    this.#task = task;
    this.#losses = losses;
    this.#run = run;
    this.#context = context;
  }

  async compute(slot: Slot, abort: AbortSignal): Promise<Completion> {
    if (this.#run.plan.restartsThreads) await slot.restartOnceFor(this.#run.plan.id);
    const { parts, cost: estimate } = this.#task;
    const limitMs = 1_000 * Math.max(OVERRUN.seconds, OVERRUN.factor * (estimate ?? 0));
    const start = performance.now();
    let next = 0;
    while (next < parts.length && performance.now() - start < limitMs)
      await this.#computePart(parts[next++], slot, abort);

    const ms = performance.now() - start;
    const done = parts.slice(0, next);
    const [results, cost] = [sumOf(done, 'results'), sumOf(done, 'cost')];
    const failures = Math.min(results, this.#results.filter(({ text }) => isFailureText(text)).length);
    const time = estimate === undefined ? { unknownTasks: 1, unknownMs: ms } : { cost, ms };
    return {
      // Also those that were saved, which a Redis that was rolled back since has forgotten.
      results: this.#results,
      totals: { ...NO_TOTALS, tasks: 1, results, failures, ...time },
      rest: batchPieces(parts.slice(next), (SPLIT_SECONDS * cost) / (ms / 1_000)),
    };
  }

  /** Stores the new successes ahead of the commit, which alone may store failures, and which reports any trouble. */
  async save(): Promise<void> {
    const fresh = this.#results.slice(this.#saved).filter(({ text }) => !isFailureText(text));
    this.#saved = this.#results.length;
    await Promise.allSettled([this.#context.store.write(fresh)]);
  }

  async #computePart(whole: Piece, slot: Slot, abort: AbortSignal): Promise<void> {
    const { layout, plan } = this.#run;
    const isShort = this.#losses === 0 && (this.#task.cost ?? Infinity) < LONG_SECONDS;
    const [records] =
      isShort && !whole.reuses ? [NO_RECORDS] : await this.#context.store.read([layout.groupOf(whole.address)]);
    const part = this.#withoutStored(whole, records);
    const table = await this.#context.tables(layout.manifest.datasets[part.address.dataset].hash);
    if (table && this.#losses < MAX_LOSSES) {
      const isolated = this.#context.isolated || this.#losses > 0 || plan.plugins.length > 0;
      const work = { layout, table, part, isolated, limits: plan };
      for await (const result of slot.run({ ...work, stored: storedSelections(layout, part, records) }, abort)) {
        const earlier = records.get(result.field);
        if (earlier === undefined || isFailureText(earlier) || supersedes(result.text, earlier))
          this.#results.push(result);
      }
      return;
    }
    const failure = table
      ? failureRecord('crash', `${this.#losses} workers were lost while they ran this task.`, 0)
      : failureRecord(
          'error',
          'The dataset is missing from the store or damaged; run the study again with `retry`.',
          0,
        );
    this.#results.push(
      ...resultsOf(
        layout,
        part,
        part.steps.map(() => recordText(failure)),
      ),
    );
  }

  /** A stored selection stays among the steps as long as a step that needs it does. */
  #withoutStored(part: Piece, records: ReadonlyMap<string, string>): Piece {
    if (records.size === 0) return part;
    const { layout } = this.#run;
    const group = layout.groupOf(part.address);
    const needed = new Set<number>();
    for (const index of part.steps) {
      const step = layout.steps[index];
      const text = records.get(step.field);
      if (text === undefined || isFailureText(text))
        needed.add(index).add('selection' in step ? step.selection : index);
      else if (step.kind !== 'selection') this.#results.push({ group, field: step.field, text });
    }
    return { ...part, steps: part.steps.filter((index) => needed.has(index)) };
  }
}
