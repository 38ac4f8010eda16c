import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf, OperationError } from '../../shared/errors.ts';
import { pause, within } from '../../shared/waiting.ts';
import { createGateway, type GatewayAccess } from './gateway.ts';
import { explainCopy } from './installer.ts';
import { EXIT_MS, type Member, type MemberContext, type MemberSettings } from './member.ts';
import { afterExit, lastLines, startProgram } from './processes.ts';
import { type FromAgent, send, type ToAgent } from './protocol.ts';
import { isLoopback, listenOn, localName, newSecret, publicName } from './servers.ts';
import { type Job, Slurm } from './slurm.ts';

const POLL_MS = 5_000;
/** A job that ends sooner after its start, and not by draining, has died at once. */
const EARLY_MS = 30_000;
const MAX_FAILED_ROUNDS = 3;
/** An idle job gives its allocation back. */
const IDLE_SECONDS = 300;

export interface SlurmSettings extends MemberSettings {
  jobs: number;
  sbatch?: string;
}

/** What the launcher has heard from a job. */
type Heard = FromAgent & { diedAtOnce?: boolean };

function describeJobs(jobs: readonly Job[]): string {
  const counts = new Map<string, number>();
  for (const { state, reason } of jobs) {
    const what = state === 'PENDING' && reason !== 'None' ? `pending (${reason})` : state.toLowerCase();
    counts.set(what, (counts.get(what) ?? 0) + 1);
  }
  return [...counts].map(([what, count]) => `${count} job(s) ${what}`).join(', ') || 'no jobs until there is work';
}

/** Keeps a number of jobs in Slurm's queue while work remains, each with one worker. */
export class SlurmJobs implements Member {
  readonly name = 'slurm';
  state = 'submitting';
  readonly #settings: SlurmSettings;
  readonly #context: MemberContext;
  readonly #slurm: Slurm;
  readonly #cache: string;
  /** Private, in the shared home. It holds the jobs' logs and their access to the gateway. */
  readonly #folder: string;
  readonly #jobs = new Map<string, Heard>();
  readonly #agents = new Map<Socket, Promise<void>>();
  readonly #stopped = new AbortController();
  readonly #cleanUps: (() => void)[] = [];
  /** A submission under way must end before its jobs can be cancelled. */
  #submission?: Promise<unknown>;

  constructor(settings: SlurmSettings, context: MemberContext) {
    const jobName = `protosift-${newSecret().slice(0, 8)}`;
    this.#settings = settings;
    this.#context = context;
    this.#slurm = new Slurm(jobName, settings.env);
    this.#cache = join(settings.env.HOME ?? homedir(), '.cache/protosift/workers');
    this.#folder = join(this.#cache, jobName);
  }

  get isWaiting(): boolean {
    const working = [...this.#jobs.values()].filter(({ ready, drained }) => ready && !drained);
    return Math.min(working.length, this.#agents.size) < this.#settings.jobs;
  }

  async start(): Promise<void> {
    const { listen, ports } = this.#context.briefing.servers;
    const address = isLoopback(listen) ? await this.#slurm.ownAddress() : listen;
    await this.#install();
    this.#stopped.signal.throwIfAborted();
    const key = newSecret();
    const gateway = createGateway(key, { host: localName(listen), ports }, (socket) => this.#attend(socket));
    this.#cleanUps.push(
      gateway.close,
      afterExit(this.#slurm.cancelCommand, this.#slurm.env),
      afterExit(['rm', '-rf', this.#folder]),
    );
    const access: GatewayAccess = { host: publicName(address), port: await listenOn(gateway.server, address), key };
    mkdirSync(this.#folder, { mode: 0o700 });
    writeFileSync(join(this.#folder, 'access.json'), JSON.stringify(access), { mode: 0o600 });
    await this.#submit();
  }

  async keepUp(): Promise<void> {
    const { log, hasWork } = this.#context;
    const { signal } = this.#stopped;
    const warn = (error: unknown): void => void (signal.aborted || log.warn(`slurm: ${messageOf(error)}`));
    for (let failedRounds = 0, lastFailure = ''; !signal.aborted; await pause(POLL_MS, signal)) {
      const listed = await this.#slurm.jobs().catch(warn);
      if (!listed) continue;
      this.state = describeJobs(listed);
      const failures = this.#takeEnded(listed);
      const failure = failures.find(Boolean);
      if (failure) [failedRounds, lastFailure] = [failedRounds + 1, failure];
      else if (failures.length > 0) failedRounds = 0;
      if (failedRounds >= MAX_FAILED_ROUNDS && this.#jobs.size === 0) {
        throw new OperationError(`its jobs keep failing, and no more are submitted. The last: ${lastFailure}`);
      }
      if (failure && failedRounds === 1) warn(`a job failed: ${failure}`);
      const isShort = this.#jobs.size < this.#settings.jobs && failedRounds < MAX_FAILED_ROUNDS;
      if (isShort && (await within(POLL_MS, hasWork().catch(warn)))) await this.#submit().catch(warn);
    }
  }

  async stop(graceSeconds: number): Promise<void> {
    const warn = (error: unknown): void => this.#context.log.warn(`slurm: ${messageOf(error)}`);
    this.#stopped.abort();
    await Promise.allSettled([this.#submission]);
    if (this.#jobs.size > 0) {
      if (graceSeconds > 0) await this.#slurm.cancel('--state=PENDING').catch(warn);
      for (const socket of this.#agents.keys()) send<ToAgent>(socket, { drainSeconds: graceSeconds });
      await within(1_000 * graceSeconds + EXIT_MS, Promise.all(this.#agents.values()));
      await this.#slurm.cancel().catch(warn);
    }
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Node.js is copied too, since a login node's may not be on the others. */
  async #install(): Promise<void> {
    const { installer } = this.#context;
    const shell = await installer.putBuild(() => startProgram(['/bin/sh'], this.#settings), process.execPath);
    if ((await shell.status) !== 0) throw new OperationError(explainCopy(shell.errors));
    const [node, draft] = [join(this.#cache, installer.node.name), `${this.#folder}.part`];
    try {
      if (existsSync(node)) return;
      copyFileSync(process.execPath, draft, constants.COPYFILE_FICLONE);
      renameSync(draft, node);
    } catch (error) {
      rmSync(draft, { force: true });
      throw new OperationError(explainCopy(messageOf(error)));
    }
  }

  async #submit(): Promise<void> {
    this.#stopped.signal.throwIfAborted();
    const script = this.#context.installer.script('start_job', process.execPath, join(this.#folder, 'access.json'));
    const jobs = this.#settings.jobs - this.#jobs.size;
    this.#submission = this.#slurm.submit({ ...this.#settings, jobs, logFolder: this.#folder, script }).then((ids) => {
      for (const id of ids) this.#heardFrom(id);
      this.state = `${jobs} job(s) submitted`;
      this.#context.log.info(`submitted ${jobs} Slurm job(s) as array ${ids[0].split('_')[0]}`);
    });
    await this.#submission;
  }

  /** A job may say hello before sbatch has returned. */
  #heardFrom(id: string): Heard {
    const heard = this.#jobs.get(id) ?? {};
    this.#jobs.set(id, heard);
    return heard;
  }

  #attend(socket: Socket): void {
    const { briefing, log } = this.#context;
    const { threads, python } = this.#settings;
    const since = performance.now();
    let heard: Heard = {};
    const ownOrders = async () => ({ threads, python, exitWhenIdleSeconds: IDLE_SECONDS });
    const attended = briefing.attend([socket, socket], ownOrders, (message) => {
      if (message.hello?.job) heard = this.#heardFrom(message.hello.job);
      const isFirstReady = message.ready && !heard.ready;
      Object.assign(heard, message);
      const job = `job ${heard.hello?.job}`;
      if (isFirstReady) log.info(`${job} is ready with ${heard.ready?.threads} thread(s)`);
      if (message.warning && !this.#stopped.signal.aborted) log.warn(`${job}: ${message.warning}`);
    });
    const onEnd = (): void => {
      heard.diedAtOnce = !heard.drained && performance.now() - since < EARLY_MS;
      this.#agents.delete(socket);
    };
    this.#agents.set(socket, attended.then(onEnd));
  }

  /** Forgets the jobs that have ended, and gives for each why it failed, if it did. */
  #takeEnded(listed: readonly Job[]): (string | undefined)[] {
    const live = new Set(listed.map(({ id }) => id));
    return [...this.#jobs].flatMap(([id, { hello, failure, diedAtOnce }]) => {
      if (live.has(id)) return [];
      this.#jobs.delete(id);
      if (failure || (hello && !diedAtOnce)) return [failure];
      const file = join(this.#folder, `${id}.log`);
      if (existsSync(file))
        return [`job ${id} ended at once. Its log:\n  ${lastLines(readFileSync(file, 'utf8')) || '(empty)'}`];
      return [`job ${id} left no log; it was cancelled before its start, or the nodes do not share ${this.#cache}`];
    });
  }
}
