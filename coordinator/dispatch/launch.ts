import { OperationError } from '../../shared/errors.ts';
import { codeHash } from '../../shared/package-files.ts';
import { differingPackages } from '../../shared/plugins/dependencies.ts';
import type { BackEnd } from '../../shared/queue/back-end.ts';
import type { RunRecord, Store } from '../../shared/store/store.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import type { PlanSettings } from '../../shared/study/tasks.ts';
import { allowsMore } from '../../shared/study/time-limits.ts';
import { surveyRun } from '../results/survey.ts';
import { checkPackages } from './package-check.ts';
import { planRun } from './planner.ts';

export async function requireRun(store: Store, id: string): Promise<RunRecord> {
  const run = await store.run(id);
  if (run) return run;
  throw new OperationError(
    `run ${id} is not in the store any more: it was deleted, or Redis lost its data. Run the same command again to resume.`,
  );
}

export async function layoutOf(store: Store, run: string): Promise<RunLayout> {
  const manifest = await store.manifest(run);
  if (!manifest) throw new OperationError(`the manifest of run ${run} is missing from the store`);
  return new RunLayout(manifest);
}

/** Plans what is missing, in place of the plan of `before`. If another coordinator was first, its plan stands. */
export async function replan(
  layout: RunLayout,
  settings: PlanSettings,
  { store, queue }: BackEnd,
  before: RunRecord | undefined,
): Promise<RunRecord> {
  const { manifest } = layout;
  await checkPackages(layout, store, settings);
  const { plan, tasks } = planRun(layout, await surveyRun(layout, store, settings), settings);
  await store.startPlan(manifest, plan, tasks, before?.plan.id);
  // The old tickets are void, and the queue's settings may differ. If this fails, workers clear them out.
  if (before) await Promise.allSettled([queue.remove(manifest.id)]);
  return requireRun(store, manifest.id);
}

/** Whether launching it with these settings would change nothing. */
export function isUnderWay({ state, plan }: RunRecord, settings: PlanSettings): boolean {
  return (
    state === 'active' &&
    plan.codeHash === codeHash() &&
    !differingPackages(plan.packages, settings.packages) &&
    !allowsMore(plan, settings) &&
    !allowsMore(settings, plan) &&
    plan.ackWaitSeconds === settings.ackWaitSeconds
  );
}

/** Starts or resumes a run whose datasets are in the store. A plan that is under way is joined, so that its running tasks are not lost. */
export async function launch(layout: RunLayout, settings: PlanSettings, backEnd: BackEnd): Promise<RunRecord> {
  const run = await backEnd.store.run(layout.manifest.id);
  return run && isUnderWay(run, settings) ? run : replan(layout, settings, backEnd, run);
}
