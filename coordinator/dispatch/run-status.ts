import type { Launcher, RunRecord, Store, WorkerStatus } from '../../shared/store/store.ts';
import type { TimeLimits } from '../../shared/study/tasks.ts';

/** Never shown as a time to wait. It only tells an autoscaler that there is work. */
const UNMEASURED_TASK_SECONDS = 1;

export interface RunStatus {
  id: string;
  name: string;
  state: RunRecord['state'];
  /** The id of its present plan. */
  plan: string;
  launchers: Launcher[];
  endedAt?: string;
  limits: TimeLimits;
  /** `done` leaves out the failed ones. */
  results: { total: number; done: number; failed: number; remaining: number };
  tasks: { total: number; done: number; running: number; waiting: number };
  /** Of the whole run. What this launch computes counts by its estimated work. */
  fraction: number;
  /** Thread-seconds left: the estimate, corrected by what finished tasks really took. */
  remainingSeconds: number;
  etaSeconds: number | null;
  /** Those that can serve this run. */
  workers: number;
  threads: number;
  /** Whether a coordinator keeps its queue filled. */
  tended: boolean;
  /** Why an active run makes no progress. */
  stalled: string | null;
  /** For the command that started its workers: what they are waiting for. */
  fleet?: string;
  storeIsFull: boolean;
  /** The other runs that it waits behind. */
  queued: string | null;
}

function canServe(worker: WorkerStatus, { id, plan }: RunRecord): boolean {
  return !worker.draining && worker.codeHash === plan.codeHash && !worker.skipping.some(({ run }) => run === id);
}

function troubleOf(workers: readonly WorkerStatus[]): string | undefined {
  return workers.find(({ trouble }) => trouble)?.trouble;
}

/** `launched by ann@lab on 2027-01-04 18:49 UTC` */
export function describeLaunchers({ launchers, endedAt }: Pick<RunStatus, 'launchers' | 'endedAt'>): string {
  const byWhom = launchers.map(({ user, launchedAt }) => (launchedAt ? `${user} on ${formatDate(launchedAt)}` : user));
  return `launched by ${byWhom.join(' and ')}${endedAt ? `; ended on ${formatDate(endedAt)}` : ''}`;
}

function formatDate(iso: string): string {
  return `${iso.slice(0, 'yyyy-mm-ddThh:mm'.length).replace('T', ' ')} UTC`;
}

function whyQueued(run: RunRecord, able: readonly WorkerStatus[], active: readonly RunRecord[]): string | null {
  const ahead = active.filter(({ id, running }) => id !== run.id && running > 0);
  const isQueued = run.state === 'active' && run.running === 0 && ahead.length > 0 && able.length > 0;
  if (!isQueued || able.some(({ busy, threads }) => busy < threads)) return null;
  const names = ahead.map((other) => `${other.name} (${describeLaunchers(other)})`);
  return `all threads are busy with ${names.join(', ')}; it gets the next that is free`;
}

function whyStalled(run: RunRecord, workers: readonly WorkerStatus[]): string | null {
  if (run.state !== 'active') return null;
  const trouble = troubleOf(workers);
  if (trouble) return trouble;
  const able = workers.filter((worker) => canServe(worker, run));
  if (able.length === 0) {
    const reasons = new Set(
      workers.flatMap(({ skipping }) => skipping.filter((skip) => skip.run === run.id).map(({ reason }) => reason)),
    );
    if (reasons.size > 0) return `no worker can serve it: ${[...reasons].join('; ')}`;
    return 'no worker is serving it; start one with "protosift worker"';
  }
  if (able.every(({ lacksQueue }) => lacksQueue)) return 'its workers cannot reach NATS';
  return isFed(run) ? null : 'no coordinator is tending it; start "protosift serve", or run the study again attached';
}

/** A run that nobody tends goes on while its queue lasts. */
function isFed({ tended, running }: RunRecord): boolean {
  return tended || running > 0;
}

/** Each worker shares its threads equally among the runs that have work for it. */
function threadsFor(run: RunRecord, able: readonly WorkerStatus[], active: readonly RunRecord[]): number {
  const rivals = active.filter((other) => other.id !== run.id && isFed(other));
  const shareOf = (worker: WorkerStatus): number => 1 / (1 + rivals.filter((other) => canServe(worker, other)).length);
  return able.reduce((sum, worker) => sum + worker.threads * shareOf(worker), 0);
}

/** Thread-seconds. Tasks with no estimate are taken to last as long as those of them that are done. */
function secondsLeft({ plan, done }: RunRecord): number {
  const pace = done.cost > 0 ? done.ms / 1_000 / done.cost : 1;
  const unknownSeconds = done.unknownTasks > 0 ? done.unknownMs / 1_000 / done.unknownTasks : UNMEASURED_TASK_SECONDS;
  return Math.max(0, plan.cost - done.cost) * pace + (plan.unknownTasks - done.unknownTasks) * unknownSeconds;
}

function fractionDone({ plan, done }: RunRecord): number {
  if (done.tasks >= plan.tasks) return 1;
  const planned = plan.results - plan.storedResults;
  const ofPlan = Math.min(1, plan.unknownTasks > 0 ? done.results / planned : done.cost / plan.cost);
  return (plan.storedResults + ofPlan * planned) / plan.results;
}

function statusOf(run: RunRecord, workers: readonly WorkerStatus[], active: readonly RunRecord[]): RunStatus {
  const { id, name, state, plan, done, running } = run;
  const able = workers.filter((worker) => canServe(worker, run));
  const threads = able.reduce((sum, worker) => sum + worker.threads, 0);
  const stored = plan.storedResults + done.results;
  const failed = Math.min(stored, plan.storedFailures + done.failures);
  const remainingTasks = state === 'active' ? plan.tasks - done.tasks : 0;
  const remainingSeconds = remainingTasks > 0 ? secondsLeft(run) : 0;
  const isMeasured = plan.unknownTasks > 0 ? done.unknownTasks > 0 : done.tasks > 0;
  const usableThreads = Math.min(threadsFor(run, able, active), remainingTasks);
  const stalled = whyStalled(run, workers);
  return {
    id,
    name,
    state,
    plan: plan.id,
    launchers: run.launchers,
    endedAt: run.endedAt,
    limits: { timeoutSeconds: plan.timeoutSeconds, builtInTimeoutSeconds: plan.builtInTimeoutSeconds },
    results: { total: plan.results, done: stored - failed, failed, remaining: plan.results - stored },
    tasks: { total: plan.tasks, done: done.tasks, running, waiting: Math.max(0, remainingTasks - running) },
    fraction: fractionDone(run),
    remainingSeconds,
    etaSeconds: usableThreads > 0 && isMeasured && !stalled ? remainingSeconds / usableThreads : null,
    workers: able.length,
    threads,
    tended: run.tended,
    stalled,
    storeIsFull: state === 'active' && troubleOf(workers) !== undefined,
    queued: whyQueued(run, able, active),
  };
}

export function hasNoWorkLeft({ state, done, plan, next }: RunRecord): boolean {
  return state !== 'active' || (done.tasks >= plan.tasks && !next);
}

/** A record lags behind: a lost worker's leases last a while, and only a coordinator marks a finished plan as done. */
async function upToDate(store: Store, run: RunRecord, lost: readonly WorkerStatus[]): Promise<RunRecord> {
  if (run.state !== 'active') return run;
  if (hasNoWorkLeft(run)) return { ...run, state: 'done' };
  if (lost.length === 0 || run.running === 0) return run;
  const tokens = await store.leaseTokens(run.plan.id);
  return { ...run, running: tokens.filter((token) => !lost.some(({ id }) => token.startsWith(id))).length };
}

export interface ClusterStatus {
  runs: RunStatus[];
  workers: WorkerStatus[];
  lostWorkers: WorkerStatus[];
}

async function statusAmong(store: Store, records: RunRecord[]): Promise<ClusterStatus> {
  const [workers, lostWorkers] = await Promise.all([store.workers(), store.lostWorkers()]);
  const runs = await Promise.all(records.map((run) => upToDate(store, run, lostWorkers)));
  const active = runs.filter(({ state }) => state === 'active');
  return { runs: runs.map((run) => statusOf(run, workers, active)), workers, lostWorkers };
}

export async function clusterStatus(store: Store, which: 'all' | 'active'): Promise<ClusterStatus> {
  return statusAmong(store, await store.runs(which));
}

export async function runStatus(store: Store, run: RunRecord): Promise<RunStatus> {
  const others = (await store.runs('active')).filter(({ id }) => id !== run.id);
  return (await statusAmong(store, [run, ...others])).runs[0];
}

/** `45 s`, `3 min 10 s`, `2 h 5 min` */
export function formatDuration(seconds: number): string {
  const whole = Math.ceil(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3_600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3_600)} h ${Math.floor((whole % 3_600) / 60)} min`;
}

export function describeProgress({ results, etaSeconds }: Pick<RunStatus, 'results' | 'etaSeconds'>): string {
  return [
    `${results.done}/${results.total} results`,
    ...(results.failed > 0 ? [`${results.failed} failed`] : []),
    ...(etaSeconds === null ? [] : [`ETA ${formatDuration(etaSeconds)}`]),
  ].join(', ');
}

export function describeLaunch({ id, name, plan, done }: RunRecord): string {
  const stored = plan.storedResults + done.results;
  return `run ${name} (${id}): ${plan.results} results, ${stored} already stored, ${plan.results - stored} to compute`;
}
