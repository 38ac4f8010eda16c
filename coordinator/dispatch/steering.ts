import { InputError, unknownName } from '../../shared/errors.ts';
import type { BackEnd } from '../../shared/queue/back-end.ts';
import type { RedisStore } from '../../shared/store/redis-store.ts';
import type { Launcher, ResultStore, RunRecord, Store } from '../../shared/store/store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { surveyRun } from '../results/survey.ts';
import { layoutOf, requireRun } from './launch.ts';
import { requireClaim, successesIn, withLock } from './launchers.ts';
import { describeLaunchers, hasNoWorkLeft } from './run-status.ts';

/** By name, or by id or the start of one. */
export function answersTo({ id, name }: Pick<RunRecord, 'id' | 'name'>, wanted: string): boolean {
  return name === wanted || (wanted.length >= 4 && id.startsWith(wanted));
}

export async function findRun(store: Store, wanted: string): Promise<RunRecord> {
  return pickRun(await store.runs('all'), wanted);
}

/** Where several runs answer to it, none is picked. */
export function pickRun<Run extends Pick<RunRecord, 'id' | 'name' | 'state' | 'launchers'>>(
  runs: readonly Run[],
  wanted: string,
): Run {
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
  const choices = found.map((run) => `${run.id} (${run.state}, ${describeLaunchers(run)})`).join(', ');
  throw new InputError(`${found.length} runs answer to "${wanted}"; give the id of one: ${choices}`);
}

/** Withdraws the user's wish for results, and gives the launchers for whom the run goes on. Workers learn of its end when they next renew a lease. */
export function cancelRun(id: string, cluster: BackEnd<RedisStore>): Promise<Launcher[]> {
  return withLock(cluster, async () => {
    const run = await requireRun(cluster.store, id);
    if (run.state !== 'active') return [];
    requireClaim(run).waiting = false;
    await cluster.store.putLaunchers(id, run.launchers);
    await endUnlessAwaited(run, run.launchers, cluster);
    return run.launchers.filter(({ waiting }) => waiting);
  });
}

async function endUnlessAwaited(
  { id }: RunRecord,
  launchers: readonly Launcher[],
  { store, queue }: BackEnd<RedisStore>,
): Promise<void> {
  if (launchers.some(({ waiting }) => waiting)) return;
  // A coordinator may begin the next plan at any moment.
  for (let run = await store.run(id); run?.state === 'active'; run = await store.run(id)) {
    await store.endPlan(id, run.plan.id, 'cancelled');
  }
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
    for (const address of layout.addresses()) {
      const steps = layout.stepsAt(address);
      const fields = fieldSets.get(steps) ?? new Set(steps.map((step) => layout.steps[step].field));
      fieldSets.set(steps, fields);
      const group = layout.groupOf(address);
      named.set(group, [...(named.get(group) ?? []), fields]);
    }
  }
  return named;
}

/** Removes a run that has ended or was refused, but no result or dataset that another names. The caller holds the lock. */
export async function removeRun(layout: RunLayout, store: RedisStore, stillHeld: () => Promise<void>): Promise<void> {
  const { id, datasets } = layout.manifest;
  const otherIds = (await store.runs('all')).map((run) => run.id).filter((other) => other !== id);
  const others = await Promise.all(otherIds.map((other) => layoutOf(store, other)));

  const spared = fieldsByGroup(others);
  for (const [group, [fields]] of fieldsByGroup([layout])) {
    const unnamed = [...fields].filter((field) => !spared.get(group)?.some((theirs) => theirs.has(field)));
    await stillHeld();
    await store.remove(unnamed.map((field) => ({ group, field })));
  }
  const sparedTables = new Set(others.flatMap(({ manifest }) => manifest.datasets.map(({ hash }) => hash)));
  for (const { hash } of datasets.filter(({ hash }) => !sparedTables.has(hash))) {
    await stillHeld();
    await store.removeTable(hash);
  }
  await store.removeRun(id);
}

/** Removes the user's claim, and with the last claim the run. It gives the launchers for whom the run stays. */
export function deleteRun(id: string, force: boolean, cluster: BackEnd<RedisStore>): Promise<Launcher[]> {
  const { store } = cluster;
  return withLock(cluster, async (stillHeld) => {
    const run = await requireRun(store, id);
    const claim = requireClaim(run);
    const others = run.launchers.filter((launcher) => launcher !== claim);
    const layout = await layoutOf(store, id);
    if (!force && !hasNoWorkLeft(run) && claim.waiting && !others.some(({ waiting }) => waiting)) {
      throw new InputError(`run ${id} is active: cancel it first, or give \`force\``);
    }
    const uncollected = force || others.length > 0 ? 0 : successesIn(await surveyRun(layout, store)) - claim.collected;
    if (uncollected > 0) {
      throw new InputError(
        `run ${id} has ${uncollected} result(s) that were not collected: collect it first, or give \`force\``,
      );
    }
    await endUnlessAwaited(run, others, cluster);
    await (others.length > 0 ? store.putLaunchers(id, others) : removeRun(layout, store, stillHeld));
    return others;
  });
}
