import type { Redis } from 'ioredis';
import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import { messageOf, OperationError } from '../errors.ts';
import { batchesOf } from '../lists.ts';
import type { Log } from '../log.ts';
import type { ServerSettings } from '../servers.ts';
import type { ResultKey } from '../study/keys.ts';
import type { Manifest } from '../study/manifest.ts';
import type { Plan, PlanSettings, Task } from '../study/tasks.ts';
import { parseManifest, parseStored, taskSchema } from '../study/validation.ts';
import { connectRedis, explainRedisError, markFormat, redisIsFull } from './redis-connection.ts';
import { keys } from './redis-keys.ts';
import { parseRun, workerSchema } from './redis-records.ts';
import { SCRIPTS } from './redis-scripts.ts';
import { getTable, putTable, removeTable } from './redis-tables.ts';
import {
  type Attempt,
  type Claim,
  type Completion,
  type Launcher,
  PRESENCE_MS,
  type RunRecord,
  type Store,
  type StoredResult,
  type TaskStates,
  WORKER_SILENCE_MS,
  type WorkerStatus,
} from './store.ts';

type Script = keyof typeof SCRIPTS;
type Argument = string | number;
type ScriptedRedis = Redis & Record<Script, (keyCount: number, rest: Argument[]) => Promise<unknown>>;

/** Keeps any one command from blocking the server for long. */
const BATCH = 500;
/** Tasks that a coordinator wrote but never started go after this long. */
const UNSTARTED_PLAN_SECONDS = 3_600;

function explained<Value>(reply: Promise<Value>): Promise<Value> {
  return reply.catch((error) => {
    throw explainRedisError(error);
  });
}

function resultArguments(results: readonly StoredResult[]): [string[], string[]] {
  return [results.map(({ group }) => keys.results(group)), results.flatMap(({ field, text }) => [field, text])];
}

export class RedisStore implements Store {
  readonly #redis: ScriptedRedis;
  readonly #log: Log;
  /** Why each script that a task needs was refused, if its last call was, and lately. */
  readonly #refusals = new LRUCache<Script, string>({ ttl: WORKER_SILENCE_MS, max: Object.keys(SCRIPTS).length });

  static async connect(settings: ServerSettings, log: Log): Promise<RedisStore> {
    return new RedisStore(await connectRedis(settings, log), log);
  }

  private constructor(redis: Redis, log: Log) {
    for (const [name, lua] of Object.entries(SCRIPTS)) redis.defineCommand(name, { lua });
    this.#redis = redis as ScriptedRedis;
    this.#log = log;
  }

  get isConnected(): boolean {
    return this.#redis.status === 'ready';
  }

  close(): void {
    this.#redis.disconnect();
  }

  async read(groups: readonly string[]): Promise<Map<string, string>[]> {
    const replies = await explained(Promise.all(groups.map((group) => this.#redis.hgetall(keys.results(group)))));
    return replies.map((records) => new Map(Object.entries(records)));
  }

  async write(results: readonly StoredResult[]): Promise<void> {
    for (const batch of batchesOf(results, BATCH)) await this.#call('writeResults', ...resultArguments(batch));
  }

  async remove(resultKeys: readonly ResultKey[]): Promise<void> {
    for (const batch of batchesOf(resultKeys, BATCH)) {
      await explained(Promise.all(batch.map(({ group, field }) => this.#redis.hdel(keys.results(group), field))));
    }
  }

  async putTable(hash: string, bytes: Uint8Array): Promise<void> {
    await explained(markFormat(this.#redis).then(() => putTable(this.#redis, hash, bytes)));
  }

  getTable(hash: string): Promise<Uint8Array | undefined> {
    return explained(getTable(this.#redis, hash));
  }

  removeTable(hash: string): Promise<void> {
    return explained(removeTable(this.#redis, hash));
  }

  async startPlan(manifest: Manifest, plan: Plan, tasks: readonly Task[], replacing?: string): Promise<void> {
    const discard = (unused: string) => explained(this.#redis.unlink(Object.values(keys.plan(unused))));
    const outcome = await this.#offerPlan(manifest, plan, tasks, replacing).catch(async (error) => {
      if (error instanceof OperationError) await discard(plan.id);
      throw error;
    });
    const unused = outcome === 'started' ? replacing : plan.id;
    if (unused) await discard(unused);
    if (outcome === 'evicted') throw redisIsFull();
  }

  /** False if that plan is no longer under way. */
  async requestNextPlan({ id, plan }: RunRecord, settings: PlanSettings): Promise<boolean> {
    return (await this.#call('requestNextPlan', [keys.run(id)], [plan.id, JSON.stringify(settings)])) === 1;
  }

  /** In place of all the run's launchers. The caller holds the lock. */
  async putLaunchers(run: string, launchers: readonly Launcher[]): Promise<void> {
    const fields = launchers.flatMap((launcher) => [launcher.user, JSON.stringify(launcher)]);
    await this.#call('putLaunchers', [keys.launchers(run)], fields);
  }

  /** Gives the user who has the lock, unless it is now this token's. Only a lock that was never lost is renewed. */
  async lock(mode: 'take' | 'renew', token: string, user: string): Promise<string | undefined> {
    return ((await this.#call('lock', [keys.lock], [token, user, PRESENCE_MS, mode])) as string | null) ?? undefined;
  }

  async unlock(token: string): Promise<void> {
    await this.#call('unlock', [keys.lock], [token]);
  }

  async endPlan(run: string, plan: string, state: 'done' | 'cancelled'): Promise<void> {
    await this.#call(
      'endPlan',
      [keys.run(run), keys.activeRuns, ...Object.values(keys.plan(plan))],
      [run, plan, state, new Date().toISOString()],
    );
  }

  /** Forgets a run that has ended. Its results and tables stay. */
  async removeRun(run: string): Promise<void> {
    await explained(this.#redis.unlink(keys.run(run), keys.manifest(run), keys.launchers(run), keys.tended(run)));
    await explained(this.#redis.srem(keys.allRuns, run));
  }

  async tend(run: string): Promise<void> {
    await explained(this.#redis.set(keys.tended(run), 1, 'PX', PRESENCE_MS));
  }

  async run(id: string): Promise<RunRecord | undefined> {
    const redis = this.#redis;
    const [fields, launchers, tended] = await explained(
      Promise.all([redis.hgetall(keys.run(id)), redis.hgetall(keys.launchers(id)), redis.exists(keys.tended(id))]),
    );
    if (fields.plan === undefined) return undefined;
    const run = parseRun(id, fields, launchers);
    const { tasks, leases } = keys.plan(run.plan.id);
    const [running, stored] = (await this.#call(
      'planCounts',
      [keys.run(id), tasks, leases],
      [run.plan.id],
    )) as number[];
    return { ...run, running, tended: tended === 1, isBroken: stored >= 0 && stored < run.plan.tasks };
  }

  /** One damaged run must not stop the others. */
  async runs(which: 'all' | 'active'): Promise<RunRecord[]> {
    const ids = await explained(this.#redis.smembers(which === 'all' ? keys.allRuns : keys.activeRuns));
    const readable = (id: string): Promise<RunRecord | undefined> =>
      this.run(id).catch((error) => {
        if (!(error instanceof OperationError)) throw error;
        this.#log.warn(error.message);
        return undefined;
      });
    return (await Promise.all(ids.sort().map(readable))).filter((run) => run !== undefined);
  }

  async manifest(run: string): Promise<Manifest | undefined> {
    const text = await explained(this.#redis.get(keys.manifest(run)));
    return text === null ? undefined : parseManifest(text, `The manifest of run ${run} in Redis`);
  }

  /** Leases are read first: a task that ends in between then shows as leased or done, never as neither. */
  async taskStates(plan: string): Promise<TaskStates> {
    const leased = new Set(((await this.#call('liveLeases', [keys.plan(plan).leases], [])) as string[]).map(Number));
    const bits = (await explained(this.#redis.getBuffer(keys.plan(plan).done))) ?? Buffer.alloc(0);
    return { isDone: (task) => task >> 3 < bits.length && (bits[task >> 3] & (0x80 >> (task & 7))) !== 0, leased };
  }

  async leaseTokens(plan: string): Promise<string[]> {
    const { leases, holders } = keys.plan(plan);
    return (await this.#call('leaseTokens', [leases, holders], [])) as string[];
  }

  async tasks(plan: string, tasks: readonly number[]): Promise<Task[]> {
    const found: Task[] = [];
    for (const batch of batchesOf(tasks.map(String), BATCH)) {
      const texts = await explained(this.#redis.hmget(keys.plan(plan).tasks, ...batch));
      for (const text of texts) if (text !== null) found.push(this.#task(text));
    }
    return found;
  }

  async claim(attempt: Attempt): Promise<Claim> {
    const [state, task, losses] = (await this.#callOn(attempt, 'claim')) as [Claim['state'], string, string];
    if (state !== 'claimed') return { state };
    return { state, task: this.#task(task), losses: Number(losses) };
  }

  async renew(attempt: Attempt): Promise<boolean> {
    return (await this.#callOn(attempt, 'renew')) === 1;
  }

  async release(attempt: Attempt): Promise<boolean> {
    return (await this.#callOn(attempt, 'release')) === 1;
  }

  async commit(attempt: Attempt, { results, totals, rest }: Completion): Promise<boolean> {
    const [groups, records] = resultArguments(results);
    const values = [JSON.stringify(totals), ...records, ...rest.map((task) => JSON.stringify(task))];
    return (await this.#callOn(attempt, 'commit', groups, values)) === 1;
  }

  async announceWorker(status: WorkerStatus): Promise<void> {
    const trouble = this.#refusals.get('commit') ?? this.#refusals.get('claim');
    await this.#call(
      'announceWorker',
      [keys.workers, keys.workerExpiry],
      [status.id, JSON.stringify({ ...status, trouble }), WORKER_SILENCE_MS],
    );
  }

  async retireWorker(id: string): Promise<void> {
    await explained(Promise.all([this.#redis.zrem(keys.workerExpiry, id), this.#redis.hdel(keys.workers, id)]));
  }

  workers(): Promise<WorkerStatus[]> {
    return this.#workers('live');
  }

  lostWorkers(): Promise<WorkerStatus[]> {
    return this.#workers('lost');
  }

  async #workers(which: 'live' | 'lost'): Promise<WorkerStatus[]> {
    const texts = (await this.#call('workers', [keys.workers, keys.workerExpiry], [which])) as string[];
    return texts.flatMap((text) => this.#readable(workerSchema, text, "A worker's status in Redis") ?? []);
  }

  async #offerPlan(manifest: Manifest, plan: Plan, tasks: readonly Task[], replacing = ''): Promise<unknown> {
    const { id, name } = manifest;
    const tasksKey = keys.plan(plan.id).tasks;
    for (const batch of batchesOf([...tasks.entries()], BATCH)) {
      const fields = batch.flatMap(([index, task]) => [index, JSON.stringify(task)]);
      await explained(
        Promise.all([this.#redis.hset(tasksKey, ...fields), this.#redis.expire(tasksKey, UNSTARTED_PLAN_SECONDS)]),
      );
    }
    return this.#call(
      'startPlan',
      [keys.run(id), keys.manifest(id), keys.allRuns, keys.activeRuns, tasksKey],
      [id, name, JSON.stringify(manifest), plan.id, JSON.stringify(plan), tasks.length, replacing],
    );
  }

  /** A damaged task counts as one with nothing to do, which leaves its results to the next plan. */
  #task(text: string): Task {
    return this.#readable(taskSchema, text, 'A task in Redis') ?? { parts: [], results: 0, cost: 0 };
  }

  #readable<Value>(schema: z.ZodType<Value>, text: string, what: string): Value | undefined {
    try {
      return parseStored(schema, text, what);
    } catch (error) {
      this.#log.warn(`${messageOf(error)} It is ignored.`);
      return undefined;
    }
  }

  #call(script: Script, scriptKeys: string[], values: Argument[]): Promise<unknown> {
    return explained(this.#redis[script](scriptKeys.length, [...scriptKeys, ...values]));
  }

  async #callOn(
    attempt: Attempt,
    script: Script,
    moreKeys: string[] = [],
    moreValues: Argument[] = [],
  ): Promise<unknown> {
    const { tasks, done, leases, holders, losses } = keys.plan(attempt.plan);
    try {
      const reply = await this.#call(
        script,
        [keys.run(attempt.run), tasks, done, leases, holders, losses, ...moreKeys],
        [attempt.plan, attempt.task, attempt.token, attempt.leaseMs, ...moreValues],
      );
      this.#refusals.delete(script);
      return reply;
    } catch (error) {
      if (error instanceof OperationError) this.#refusals.set(script, error.message);
      throw error;
    }
  }
}
