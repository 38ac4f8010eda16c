import {
  isFailureText,
  type ResultStore,
  type RunRecord,
  type Store,
  type StoredResult,
  supersedes,
} from '../shared/store/store.ts';
import type { Place } from '../shared/study/keys.ts';
import type { RunLayout } from '../shared/study/layout.ts';
import { parseStored, recordSchema } from '../shared/study/validation.ts';
import { readPlaces, type Survey, surveyRun } from './survey.ts';

/** Copies what the run asks for at these places and `to` lacks. Each record is checked on the way. */
export async function copyResults(
  layout: RunLayout,
  { from, to }: { from: ResultStore; to: ResultStore },
  places: Place[],
  failures: 'with failures' | 'without failures',
): Promise<void> {
  for await (const read of readPlaces(layout, from, places)) {
    const batch = read.filter(({ records }) => records.size > 0);
    const present = await to.read(batch.map(({ group }) => group));
    const copies: StoredResult[] = [];
    for (const [index, { place, group, records }] of batch.entries()) {
      for (const step of layout.stepsAt(place)) {
        const { field } = layout.steps[step];
        const text = records.get(field);
        if (text === undefined || !supersedes(text, present[index].get(field))) continue;
        if (failures === 'without failures' && isFailureText(text)) continue;
        parseStored(recordSchema, text, `The stored result ${group} ${field}`);
        copies.push({ group, field, text });
      }
    }
    await to.write(copies);
  }
}

/** Copies a cluster's results into the output folder as their tasks finish, so that losing the cluster loses little. */
export class Mirror {
  readonly #layout: RunLayout;
  readonly #stores: { from: Store; to: ResultStore };
  #plan = '';
  #copied = new Set<number>();

  constructor(layout: RunLayout, from: Store, to: ResultStore) {
    this.#layout = layout;
    this.#stores = { from, to };
  }

  async catchUp({ plan }: RunRecord): Promise<void> {
    if (plan.id !== this.#plan) this.#copied = new Set();
    this.#plan = plan.id;
    const { isDone } = await this.#stores.from.taskStates(plan.id);
    const fresh: number[] = [];
    for (let task = 0; task < plan.tasks; task++) if (isDone(task) && !this.#copied.has(task)) fresh.push(task);
    const parts = (await this.#stores.from.tasks(plan.id, fresh)).flatMap((task) => task.parts);
    const places = new Map(parts.map(({ place }) => [JSON.stringify(place), place]));
    await copyResults(this.#layout, this.#stores, [...places.values()], 'with failures');
    for (const task of fresh) this.#copied.add(task);
  }
}

/** Fetches all that `to` lacks or holds a failure for, and says how the run then stands there. */
export async function collectResults(layout: RunLayout, from: ResultStore, to: ResultStore): Promise<Survey> {
  const before = await surveyRun(layout, to);
  const places = new Set([...before.missing, ...before.failures].map(({ place }) => place));
  if (places.size === 0) return before;
  await copyResults(layout, { from, to }, [...places], 'with failures');
  return surveyRun(layout, to);
}
