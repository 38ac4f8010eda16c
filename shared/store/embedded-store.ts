import type { ResultKey } from '../study/keys.ts';
import type { Manifest } from '../study/manifest.ts';
import type { Plan, Task } from '../study/tasks.ts';
import {
  type Attempt,
  type Claim,
  type Completion,
  isFailureText,
  NO_TOTALS,
  type ResultStore,
  type RunRecord,
  type Store,
  type StoredResult,
  type TaskStates,
  TOTAL_NAMES,
  type Totals,
  type WorkerStatus,
} from './store.ts';

interface Run {
  manifest: Manifest;
  state: RunRecord['state'];
  plan: Plan;
  tasks: Task[];
  totals: Totals;
  done: Set<number>;
  leases: Map<number, { token: string; expires: number }>;
  losses: Map<number, number>;
}

function liveLeases({ leases }: Run): Set<number> {
  return new Set([...leases].filter(([, lease]) => lease.expires > performance.now()).map(([task]) => task));
}

function recordOf(run: Run): RunRecord {
  const { manifest, state, totals } = run;
  const plan = { ...run.plan, tasks: run.tasks.length };
  const running = liveLeases(run).size;
  return {
    id: manifest.id,
    name: manifest.name,
    state,
    plan,
    done: { ...totals },
    running,
    tended: true,
    launchers: [],
  };
}

/** The store of a run with no servers. Only results need to last, so they go to a journal and the rest stays in memory. */
export class EmbeddedStore implements Store {
  readonly #results: ResultStore;
  readonly #tables = new Map<string, Uint8Array>();
  readonly #runs = new Map<string, Run>();
  readonly #workers = new Map<string, WorkerStatus>();
  /** A commit holds again what its task stored along the way, and the journal would keep both. */
  readonly #written = new WeakSet<StoredResult>();

  constructor(results: ResultStore) {
    this.#results = results;
  }

  read(groups: readonly string[]): Promise<Map<string, string>[]> {
    return this.#results.read(groups);
  }

  async write(results: readonly StoredResult[]): Promise<void> {
    await this.#results.write(results);
    for (const result of results) this.#written.add(result);
  }

  remove(keys: readonly ResultKey[]): Promise<void> {
    return this.#results.remove(keys);
  }

  async putTable(hash: string, bytes: Uint8Array): Promise<void> {
    this.#tables.set(hash, bytes);
  }

  async getTable(hash: string): Promise<Uint8Array | undefined> {
    return this.#tables.get(hash);
  }

  async startPlan(manifest: Manifest, plan: Plan, tasks: readonly Task[], replacing?: string): Promise<void> {
    if (this.#runs.get(manifest.id)?.plan.id !== replacing) return;
    const progress = { totals: { ...NO_TOTALS }, done: new Set<number>(), leases: new Map(), losses: new Map() };
    this.#runs.set(manifest.id, { manifest, state: 'active', plan, tasks: [...tasks], ...progress });
  }

  async endPlan(_run: string, plan: string, state: 'done' | 'cancelled'): Promise<void> {
    const run = this.#active(plan);
    if (!run) return;
    run.state = state;
    run.leases.clear();
  }

  async tend(): Promise<void> {}

  async run(id: string): Promise<RunRecord | undefined> {
    const run = this.#runs.get(id);
    return run && recordOf(run);
  }

  async runs(which: 'all' | 'active'): Promise<RunRecord[]> {
    return [...this.#runs.values()].filter(({ state }) => which === 'all' || state === 'active').map(recordOf);
  }

  async manifest(run: string): Promise<Manifest | undefined> {
    return this.#runs.get(run)?.manifest;
  }

  async taskStates(plan: string): Promise<TaskStates> {
    const run = this.#active(plan);
    return { isDone: (task) => run?.done.has(task) ?? false, leased: run ? liveLeases(run) : new Set() };
  }

  async leaseTokens(plan: string): Promise<string[]> {
    const run = this.#active(plan);
    return run ? [...liveLeases(run)].flatMap((task) => run.leases.get(task)?.token ?? []) : [];
  }

  async tasks(plan: string, tasks: readonly number[]): Promise<Task[]> {
    const run = this.#active(plan);
    return tasks.flatMap((task) => run?.tasks[task] ?? []);
  }

  async claim({ plan, task, token, leaseMs }: Attempt): Promise<Claim> {
    const run = this.#awaiting(plan, task);
    if (!run) return { state: 'void' };
    const lease = run.leases.get(task);
    if (lease && lease.token !== token) {
      if (lease.expires > performance.now()) return { state: 'held' };
      run.losses.set(task, (run.losses.get(task) ?? 0) + 1);
    }
    run.leases.set(task, { token, expires: performance.now() + leaseMs });
    return { state: 'claimed', task: run.tasks[task], losses: run.losses.get(task) ?? 0 };
  }

  async renew({ plan, task, token, leaseMs }: Attempt): Promise<boolean> {
    const run = this.#awaiting(plan, task);
    if ((run?.leases.get(task)?.token ?? token) === token) {
      run?.leases.set(task, { token, expires: performance.now() + leaseMs });
    }
    return run !== undefined;
  }

  async release({ plan, task, token }: Attempt): Promise<boolean> {
    const leases = this.#active(plan)?.leases;
    return leases?.get(task)?.token === token && leases.delete(task);
  }

  async commit({ plan, task, token }: Attempt, { results, totals, rest }: Completion): Promise<boolean> {
    const isHolder = this.#awaiting(plan, task)?.leases.get(task)?.token === token;
    const fresh = results.filter((result) => !this.#written.has(result));
    await this.#results.write(isHolder ? fresh : fresh.filter(({ text }) => !isFailureText(text)));
    const run = this.#awaiting(plan, task);
    if (!run) return true;
    if (!isHolder && totals.failures > 0) return false;
    run.done.add(task);
    run.leases.delete(task);
    run.tasks.push(...rest);
    for (const name of TOTAL_NAMES) run.totals[name] += totals[name];
    return true;
  }

  async announceWorker(status: WorkerStatus): Promise<void> {
    this.#workers.set(status.id, status);
  }

  async retireWorker(id: string): Promise<void> {
    this.#workers.delete(id);
  }

  async workers(): Promise<WorkerStatus[]> {
    return [...this.#workers.values()];
  }

  async lostWorkers(): Promise<WorkerStatus[]> {
    return [];
  }

  #active(plan: string): Run | undefined {
    return [...this.#runs.values()].find((run) => run.plan.id === plan && run.state === 'active');
  }

  /** The run, if this task of it is still to be done. */
  #awaiting(plan: string, task: number): Run | undefined {
    const run = this.#active(plan);
    return run && task < run.tasks.length && !run.done.has(task) ? run : undefined;
  }
}
