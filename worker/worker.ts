import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { messageOf } from '../shared/errors.ts';
import { codeHash, packageVersion } from '../shared/package-files.ts';
import type { LocalPlugin } from '../shared/plugins/plugin.ts';
import { WorkerFault } from '../shared/plugins/worker-fault.ts';
import type { BackEnd } from '../shared/queue/back-end.ts';
import { WORKER_SILENCE_MS } from '../shared/store/store.ts';
import { pause, within } from '../shared/waiting.ts';
import { attemptTask, type WorkerContext } from './attempt.ts';
import type { Slot } from './pool/slot.ts';
import { type ServedRun, ServedRuns } from './served-runs.ts';
import { tableCache } from './table-cache.ts';

const REFRESH_MS = 250;
const ANNOUNCE_MS = 1_000;
const IDLE_MS = 25;
const ERROR_PAUSE_MS = 500;
/** After the grace period, how long releasing leases may take. They expire by themselves otherwise. */
const RELEASE_MS = 3_000;

export interface WorkerSettings extends Partial<Pick<WorkerContext, 'isolated' | 'onCommitError'>> {
  /** Those that its operator named. */
  plugins?: readonly LocalPlugin[];
  /** Told when it withdraws from a run through a fault of its own. */
  onFault?(fault: WorkerFault): void;
  /** It drains by itself after this long with no task, or with no answer from the store. */
  exitWhenIdleSeconds?: number;
}

/** Serves every active run on a back end, with one pull for each free slot. */
export class Worker {
  readonly #slots: readonly Slot[];
  readonly #settings: WorkerSettings;
  readonly #context: WorkerContext;
  readonly #runs: ServedRuns;
  readonly #identity = { id: randomUUID(), host: hostname(), protosiftVersion: packageVersion(), codeHash: codeHash() };
  readonly #draining = new AbortController();
  readonly #abandon = new AbortController();
  #busy = 0;
  #lastBusyAt = performance.now();
  #lastHeardAt = performance.now();

  constructor(backEnd: BackEnd, slots: readonly Slot[], settings: WorkerSettings = {}) {
    const { isolated = false, onCommitError, plugins = [] } = settings;
    const abandon = this.#abandon.signal;
    setMaxListeners(0, this.#draining.signal, abandon);
    this.#slots = slots;
    this.#settings = settings;
    this.#context = {
      ...backEnd,
      workerId: this.#identity.id,
      tables: tableCache(backEnd.store),
      isolated,
      abandon,
      onCommitError,
    };
    this.#runs = new ServedRuns(backEnd, plugins);
  }

  /** Resolves once it has drained. */
  async run(): Promise<void> {
    const ended = new AbortController();
    void this.#repeat(REFRESH_MS, this.#draining.signal, () => this.#runs.refresh());
    void this.#repeat(ANNOUNCE_MS, ended.signal, () => this.#announce());
    void this.#repeat(REFRESH_MS, this.#draining.signal, async () => this.#drainIfIdle());
    const abandoned = new Promise((resolve) => this.#abandon.signal.addEventListener('abort', resolve));
    const served = Promise.all(this.#slots.map((slot) => this.#serve(slot)));
    await Promise.race([served, abandoned]);
    await within(RELEASE_MS, served);
    ended.abort();
    await within(ERROR_PAUSE_MS, Promise.allSettled([this.#context.store.retireWorker(this.#identity.id)]));
  }

  /** Takes no more tasks. Those still running after the grace period go back to the queue, with no loss counted. */
  drain(graceSeconds: number): void {
    this.#draining.abort();
    if (graceSeconds === 0) this.#abandon.abort();
    else setTimeout(() => this.#abandon.abort(), 1_000 * graceSeconds).unref();
  }

  async #repeat(everyMs: number, until: AbortSignal, action: () => Promise<void>): Promise<void> {
    while (!until.aborted) {
      await action().catch((error) => until.aborted || this.#context.log.warn(messageOf(error)));
      await pause(everyMs, until);
    }
  }

  async #announce(): Promise<void> {
    await this.#context.store.announceWorker({
      ...this.#identity,
      threads: this.#slots.length,
      busy: this.#busy,
      plugins: (this.#settings.plugins ?? []).map(({ version }) => version),
      skipping: this.#runs.skipping,
      lacksQueue: !this.#context.queue.isConnected,
      draining: this.#draining.signal.aborted,
    });
    this.#lastHeardAt = performance.now();
  }

  #drainIfIdle(): void {
    const { exitWhenIdleSeconds = Infinity } = this.#settings;
    const isPast = (time: number): boolean => performance.now() - time >= 1_000 * exitWhenIdleSeconds;
    // A task whose results cannot be stored would keep it busy for ever.
    const isCutOff = isPast(this.#lastHeardAt + WORKER_SILENCE_MS);
    if (!isCutOff && (this.#busy > 0 || !isPast(this.#lastBusyAt))) return;
    this.#context.log.info(`no ${isCutOff ? 'answer from Redis' : 'task'} for ${exitWhenIdleSeconds} s; leaving`);
    this.drain(RELEASE_MS / 1_000);
  }

  async #serve(slot: Slot): Promise<void> {
    const { signal } = this.#draining;
    while (!signal.aborted) {
      const run = this.#runs.choose(this.#slots.indexOf(slot));
      try {
        if (!run || !(await this.#takeTask(run, slot))) await pause(IDLE_MS, signal);
      } catch (error) {
        if (error instanceof WorkerFault) {
          this.#runs.withdraw(error);
          this.#settings.onFault?.(error);
        } else if (!signal.aborted) this.#context.log.warn(`cannot take a task yet: ${messageOf(error)}`);
        await pause(ERROR_PAUSE_MS, signal);
      }
    }
  }

  /** False if there was none. */
  async #takeTask(run: ServedRun, slot: Slot): Promise<boolean> {
    run.threads++;
    try {
      // A pull fails when its run ends or the queue is lost. Both are normal, and the connection logs outages.
      const delivery = await this.#context.queue.pull(run.layout.manifest.id).catch(() => pause(REFRESH_MS));
      if (!delivery) {
        run.hasBacklog = false;
        return false;
      }
      // The run may have been planned anew, even by another version, since this worker last looked.
      if (delivery.ticket.plan !== run.plan.id) await this.#runs.refresh();
      if (this.#draining.signal.aborted || !this.#runs.includes(run)) delivery.nak(0);
      else if (delivery.ticket.run !== run.layout.manifest.id || delivery.ticket.plan !== run.plan.id) delivery.ack();
      else await this.#whileBusy(run, () => attemptTask(delivery, run, slot, this.#context));
      return true;
    } finally {
      run.threads--;
    }
  }

  async #whileBusy(run: ServedRun, work: () => Promise<void>): Promise<void> {
    const start = performance.now();
    this.#busy++;
    try {
      await work();
    } finally {
      this.#busy--;
      this.#lastBusyAt = performance.now();
      run.leadMs += this.#lastBusyAt - start;
    }
  }
}
