// On a shared cluster a run belongs to all who launched it. Each can cancel or delete only their own claim.
import { randomUUID } from 'node:crypto';
import { hostname, userInfo } from 'node:os';
import { InputError, OperationError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { codeHash } from '../../shared/package-files.ts';
import { differingPackages } from '../../shared/plugins/dependencies.ts';
import type { BackEnd } from '../../shared/queue/back-end.ts';
import type { RedisStore } from '../../shared/store/redis-store.ts';
import { type Launcher, PRESENCE_MS, type RunRecord, UNKNOWN_USER } from '../../shared/store/store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { PlanSettings } from '../../shared/study/tasks.ts';
import { allowsMore, longerOf } from '../../shared/study/time-limits.ts';
import { pause } from '../../shared/waiting.ts';
import type { Survey } from '../results/survey.ts';
import { isUnderWay, replan, requireRun } from './launch.ts';

const LOCK_RETRY_MS = 100;
const LOCK_PATIENCE_MS = 2_000;

type Cluster = BackEnd<RedisStore>;

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user need not have a name.
    return String(process.getuid?.());
  }
}

export function currentUser(): string {
  return process.env.PROTOSIFT_USER || `${accountName()}@${hostname()}`;
}

export function namesOf(launchers: readonly Launcher[]): string {
  return launchers.map(({ user }) => user).join(', ');
}

export function othersOf({ launchers }: RunRecord): Launcher[] {
  return launchers.filter(({ user }) => user !== currentUser());
}

/** One who has no claim of their own may be the unknown launcher. */
function claimIn({ launchers }: RunRecord): Launcher | undefined {
  return launchers.find(({ user }) => user === currentUser()) ?? launchers.find(({ user }) => user === UNKNOWN_USER);
}

export function requireClaim(run: RunRecord): Launcher {
  const claim = claimIn(run);
  if (claim) return claim;
  throw new InputError(
    `run ${run.id} was launched by ${namesOf(run.launchers)}, and you are ${currentUser()}. ` +
      'To act for a launcher, set PROTOSIFT_USER to that name.',
  );
}

export function successesIn({ results, missingResults, failures }: Survey): number {
  return results - missingResults - failures.length;
}

/** Whether the cluster holds, or is computing, results that one of these launchers has no copy of. */
export function holdsOnlyCopy({ state, plan, done, launchers }: RunRecord): boolean {
  const successes = plan.storedResults - plan.storedFailures + done.results - done.failures;
  return launchers.some(({ waiting, collected }) => (waiting && state === 'active') || collected < successes);
}

/**
 * Launching and deleting take turns, or a deletion could take what a launch has sent but not yet claimed.
 * `stillHeld` throws if the lock was lost, as by a process that was frozen.
 */
export async function withLock<Result>(
  { store, log }: { store: RedisStore; log: Log },
  use: (stillHeld: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const [token, user, start] = [randomUUID(), currentUser(), performance.now()];
  for (;;) {
    const holder = await store.lock('take', token, user);
    if (holder === undefined) break;
    if (performance.now() - start > LOCK_PATIENCE_MS) log.warn(`waiting for a launch or deletion by ${holder}`);
    await pause(LOCK_RETRY_MS);
  }
  const stillHeld = async (): Promise<void> => {
    if ((await store.lock('renew', token, user)) === undefined) return;
    throw new OperationError('this command was held up, and another went ahead of it; run it again');
  };
  const renewal = setInterval(() => Promise.allSettled([stillHeld()]), PRESENCE_MS / 5).unref();
  try {
    return await use(stillHeld);
  } finally {
    clearInterval(renewal);
    await Promise.allSettled([store.unlock(token)]);
  }
}

/** Notes that the user's folder now holds what the survey found there. */
export async function markCollected(id: string, survey: Survey, cluster: Omit<Cluster, 'queue'>): Promise<void> {
  const marking = withLock(cluster, async () => {
    const run = await cluster.store.run(id);
    const claim = run && claimIn(run);
    if (!claim) return;
    claim.collected = successesIn(survey);
    await cluster.store.putLaunchers(id, run.launchers);
  });
  // A Redis that can only be read has still given its results.
  await Promise.allSettled([marking]);
}

/** A plan of another build that no worker has is going nowhere, and replacing it takes nothing from anyone. */
async function isAwaitedByOthers(run: RunRecord, store: RedisStore): Promise<boolean> {
  if (run.state !== 'active' || !othersOf(run).some(({ waiting }) => waiting)) return false;
  const builds = [codeHash(), ...(await store.workers()).map((worker) => worker.codeHash)];
  return builds.includes(run.plan.codeHash);
}

export interface LaunchRequest {
  settings: PlanSettings;
  /** Whether results were removed, which a plan that is under way does not cover. */
  needsNewPlan: boolean;
  /** The successes in the user's folder, if there is one. */
  collected?: number;
}

/** Claims the run and launches it. A plan that another user waits for goes on as it is. The caller holds the lock. */
export async function launchAsUser(layout: RunLayout, request: LaunchRequest, cluster: Cluster): Promise<RunRecord> {
  const { store, log } = cluster;
  const { id } = layout.manifest;
  const { settings, needsNewPlan } = request;
  const run = await store.run(id);
  const user = currentUser();
  const { collected = run?.launchers.find((launcher) => launcher.user === user)?.collected ?? 0 } = request;
  const others = run
    ? othersOf(run).map((other) => ({ ...other, waiting: other.waiting && run.state === 'active' }))
    : [];
  const isAwaited = run !== undefined && (await isAwaitedByOthers(run, store));
  const differing = isAwaited && differingPackages(settings.packages, run.plan.packages);
  if (differing) {
    throw new InputError(
      `${namesOf(others)} is running this study with ${differing.theirs}, and this Python has ${differing.ours}; ` +
        'name an interpreter like theirs with `python`, or wait until their run has ended',
    );
  }
  await store.putLaunchers(id, [...others, { user, launchedAt: new Date().toISOString(), waiting: true, collected }]);

  if (run && !needsNewPlan && isUnderWay(run, settings)) return requireRun(store, id);
  if (!isAwaited) return replan(layout, settings, cluster, run);
  const limits = run.next ?? run.plan;
  log.info(`joining the launch by ${namesOf(others)}, with its time limits`);
  if (needsNewPlan || allowsMore(settings, limits)) {
    const next = { ...settings, ...longerOf(settings, limits) };
    if (!(await store.requestNextPlan(run, next))) return launchAsUser(layout, request, cluster);
    log.info('what that leaves to compute follows when it has ended');
  }
  return requireRun(store, id);
}
