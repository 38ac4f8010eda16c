import { messageOf } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import {
  holdsUpToSeconds,
  isFailureText,
  type ResultStore,
  type RunRecord,
  type Store,
  type StoredResult,
  supersedes,
} from '../../shared/store/store.ts';
import type { FoldAddress, ResultKey } from '../../shared/study/keys.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { TimeLimits } from '../../shared/study/tasks.ts';
import { limitOf } from '../../shared/study/time-limits.ts';
import { parseResult } from './stored-results.ts';
import { readGroups, type Survey, surveyRun } from './survey.ts';

/** A coordinator that joins a large run late must go on filling the queue while it catches up. */
const TASKS_PER_PASS = 250;

export interface Route<From extends ResultStore = ResultStore> {
  from: From;
  to: ResultStore;
  log: Log;
  /** Time-outs under a shorter limit stay behind. With Infinity, all failures do. */
  limits: TimeLimits;
}

/** Copies what the run asks for at these addresses and `to` lacks. A damaged record is removed, so that a plan finds it missing. */
export async function copyResults(
  layout: RunLayout,
  { from, to, log, limits }: Route,
  addresses: FoldAddress[],
): Promise<void> {
  for await (const read of readGroups(layout, from, addresses)) {
    const batch = read.filter(({ records }) => records.size > 0);
    const present = await to.read(batch.map(({ group }) => group));
    const copies: StoredResult[] = [];
    const damaged: ResultKey[] = [];
    for (const [index, { address, group, records }] of batch.entries()) {
      for (const step of layout.stepsAt(address)) {
        const { field } = layout.steps[step];
        const text = records.get(field);
        if (text === undefined || !supersedes(text, present[index].get(field))) continue;
        if (isFailureText(text) && holdsUpToSeconds(text) < limitOf(layout, layout.steps[step], limits)) continue;
        try {
          parseResult(text, layout.steps[step], group, layout.manifest, address.dataset);
          copies.push({ group, field, text });
        } catch (error) {
          log.warn(`${messageOf(error)} It is dropped, and a run computes it again.`);
          damaged.push({ group, field });
        }
      }
    }
    await to.write(copies);
    await from.remove(damaged);
  }
}

/** Copies a cluster's results into the output folder as their tasks finish, so that losing the cluster loses little. */
export class Mirror {
  readonly #layout: RunLayout;
  readonly #route: Route<Store>;
  #plan = '';
  #copied = new Set<number>();

  constructor(layout: RunLayout, route: Route<Store>) {
    this.#layout = layout;
    this.#route = route;
  }

  async catchUp({ plan }: RunRecord): Promise<void> {
    if (plan.id !== this.#plan) this.#copied = new Set();
    this.#plan = plan.id;
    const { isDone } = await this.#route.from.taskStates(plan.id);
    const fresh: number[] = [];
    for (let task = 0; task < plan.tasks && fresh.length < TASKS_PER_PASS; task++) {
      if (isDone(task) && !this.#copied.has(task)) fresh.push(task);
    }
    const parts = (await this.#route.from.tasks(plan.id, fresh)).flatMap((task) => task.parts);
    const addresses = new Map(parts.map(({ address }) => [JSON.stringify(address), address]));
    await copyResults(this.#layout, this.#route, [...addresses.values()]);
    for (const task of fresh) this.#copied.add(task);
  }
}

/** Fetches all that `to` lacks or holds a failure for, and says how the run then stands there. */
export async function collectResults(layout: RunLayout, route: Route): Promise<Survey> {
  const before = await surveyRun(layout, route.to, route.limits);
  const addresses = new Set([...before.missing, ...before.failures].map(({ address }) => address));
  if (addresses.size === 0) return before;
  await copyResults(layout, route, [...addresses]);
  return surveyRun(layout, route.to, route.limits);
}
