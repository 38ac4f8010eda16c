import type { BackEnd } from '../../shared/back-end.ts';
import { InputError, OperationError, unknownName } from '../../shared/errors.ts';
import type { RedisStore } from '../../shared/store/redis-store.ts';
import type { ResultStore, RunRecord, Store } from '../../shared/store/store.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import { surveyRun } from '../results/survey.ts';

/** By name, or by id or the start of one. */
export function answersTo({ id, name }: Pick<RunRecord, 'id' | 'name'>, wanted: string): boolean {
  return name === wanted || (wanted.length >= 4 && id.startsWith(wanted));
}

/** Where several runs answer to it, none is picked. */
export async function findRun(store: Store, wanted: string): Promise<RunRecord> {
  const runs = await store.runs('all');
  const found = runs.filter((run) => answersTo(run, wanted));
  const exact = found.find(({ id }) => id === wanted);
  if (exact || found.length === 1) return exact ?? found[0];
  if (found.length === 0)
    throw new InputError(
      unknownName(
        'run',
        wanted,
        runs.flatMap(({ id, name }) => [name, id]),
      ),
    );
  const choices = found.map(({ id, state }) => `${id} (${state})`).join(', ');
  throw new InputError(`${found.length} runs answer to "${wanted}"; give the id of one: ${choices}`);
}

export async function layoutOf(store: Store, run: string): Promise<RunLayout> {
  const manifest = await store.manifest(run);
  if (!manifest) throw new OperationError(`the manifest of run ${run} is missing from the store`);
  return new RunLayout(manifest);
}

/** Workers learn of it when they next renew a lease. */
export async function cancelRun({ id, plan }: RunRecord, { store, queue }: BackEnd): Promise<void> {
  await store.endPlan(id, plan.id, 'cancelled');
  await queue.remove(id);
}

/** The number of failures cleared. The next plan takes them up as missing. */
export async function clearFailures(layout: RunLayout, store: ResultStore): Promise<number> {
  const { failures } = await surveyRun(layout, store);
  await store.remove(failures.map(({ key }) => key));
  return failures.length;
}

/** For each group, the fields that each of these runs names there. */
function fieldsByGroup(layouts: readonly RunLayout[]): Map<string, Set<string>[]> {
  const named = new Map<string, Set<string>[]>();
  for (const layout of layouts) {
    const fieldSets = new Map<readonly number[], Set<string>>();
    for (const place of layout.places()) {
      const steps = layout.stepsAt(place);
      const fields = fieldSets.get(steps) ?? new Set(steps.map((step) => layout.steps[step].field));
      fieldSets.set(steps, fields);
      const group = layout.groupOf(place);
      named.set(group, [...(named.get(group) ?? []), fields]);
    }
  }
  return named;
}

/** Results and datasets that another run names are spared. */
export async function deleteRun(run: RunRecord, cluster: BackEnd<RedisStore>): Promise<void> {
  const { store } = cluster;
  await cancelRun(run, cluster);
  const layout = await layoutOf(store, run.id);
  const otherIds = (await store.runs('all')).map(({ id }) => id).filter((id) => id !== run.id);
  const others = await Promise.all(otherIds.map((id) => layoutOf(store, id)));

  const spared = fieldsByGroup(others);
  for (const [group, [fields]] of fieldsByGroup([layout])) {
    const unnamed = [...fields].filter((field) => !spared.get(group)?.some((theirs) => theirs.has(field)));
    await store.remove(unnamed.map((field) => ({ group, field })));
  }
  const sparedTables = new Set(others.flatMap(({ manifest }) => manifest.datasets.map(({ hash }) => hash)));
  for (const { hash } of layout.manifest.datasets) if (!sparedTables.has(hash)) await store.removeTable(hash);
  await store.removeRun(run.id);
}
