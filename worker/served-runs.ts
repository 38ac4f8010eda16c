import { InputError, OperationError } from '../shared/errors.ts';
import { codeHash, packageVersion } from '../shared/package-files.ts';
import { differingPackages } from '../shared/plugins/dependencies.ts';
import { type LocalPlugin, namesakeOf } from '../shared/plugins/plugin.ts';
import type { WorkerFault } from '../shared/plugins/worker-fault.ts';
import type { BackEnd } from '../shared/queue/back-end.ts';
import type { WorkerStatus } from '../shared/store/store.ts';
import { RunLayout } from '../shared/study/layout.ts';
import { type Manifest, methodsIn } from '../shared/study/manifest.ts';
import type { Plan } from '../shared/study/tasks.ts';
import { threadsThatFit } from './pool/memory.ts';

export interface ServedRun {
  layout: RunLayout;
  plan: Plan;
  /** This worker's threads that are pulling from it or working for it. */
  threads: number;
  /** Only the first so many slots serve it: a thread keeps its last fold, so the others must never load one. */
  maxThreads: number;
  hasBacklog: boolean;
  /** How much more thread time it has had than the run that was chosen last. */
  leadMs: number;
  /** When it was last chosen, counted in choices. */
  turn: number;
}

/** The active runs that this worker can serve, and which of them a free thread should pull from. */
export class ServedRuns {
  skipping: WorkerStatus['skipping'] = [];
  readonly #backEnd: BackEnd;
  readonly #plugins: readonly LocalPlugin[];
  readonly #faults: WorkerFault[] = [];
  readonly #codeHash = codeHash();
  #runs = new Map<string, ServedRun>();
  #turn = 0;

  constructor(backEnd: BackEnd, plugins: readonly LocalPlugin[]) {
    this.#backEnd = backEnd;
    this.#plugins = plugins;
  }

  async refresh(): Promise<void> {
    const { store, queue, log } = this.#backEnd;
    const runs = new Map<string, ServedRun>();
    const skipping: WorkerStatus['skipping'] = [];
    for (const { id, name, plan } of await store.runs('active')) {
      try {
        runs.set(id, await this.#admit(id, plan));
      } catch (error) {
        if (!(error instanceof OperationError || error instanceof InputError)) throw error;
        skipping.push({ run: id, reason: error.message });
        log.warn(`skipping run ${name} (${id}): ${error.message}`);
      }
    }
    this.#runs = runs;
    this.skipping = skipping;
    if (runs.size < 2) return;
    await Promise.allSettled(
      [...runs].map(async ([id, run]) => {
        run.hasBacklog = ((await queue.backlog(id)) ?? 0) > 0;
      }),
    );
  }

  /**
   * The run that has the fewest of this worker's threads, and then has had the least thread time.
   * Taking runs in turn would starve the one with shorter tasks.
   * Runs with no backlog are still pulled when there is no other, since a message that awaits redelivery is in no backlog.
   */
  choose(slot: number): ServedRun | undefined {
    const [run, ...others] = [...this.#runs.values()]
      .filter(({ maxThreads }) => slot < maxThreads)
      .sort(
        (a, b) =>
          Number(b.hasBacklog) - Number(a.hasBacklog) ||
          (a.hasBacklog && (a.threads - b.threads || a.leadMs - b.leadMs)) ||
          a.turn - b.turn,
      );
    if (!run) return undefined;
    for (const other of others) other.leadMs = Math.max(0, other.leadMs - run.leadMs);
    return Object.assign(run, { leadMs: 0, turn: ++this.#turn });
  }

  /** Until it is started again, the worker skips the runs that the fault concerns, and gives it as the reason. */
  withdraw(fault: WorkerFault): void {
    this.#faults.push(fault);
    for (const [id, { plan }] of this.#runs) if (this.#faultFor(plan)) this.#runs.delete(id);
  }

  includes(run: ServedRun): boolean {
    return this.#runs.get(run.layout.manifest.id) === run;
  }

  async #admit(id: string, plan: Plan): Promise<ServedRun> {
    if (plan.codeHash !== this.#codeHash) {
      throw new OperationError(
        `the run needs protosift ${plan.protosiftVersion} (code ${plan.codeHash}), ` +
          `and the worker has ${packageVersion()} (code ${this.#codeHash})`,
      );
    }
    const fault = this.#faultFor(plan);
    if (fault) throw fault;
    const known = this.#runs.get(id);
    const manifest = known?.layout.manifest ?? (await this.#backEnd.store.manifest(id));
    if (!manifest) throw new OperationError('its manifest is missing');
    if (known?.plan.id !== plan.id) this.#checkPlugins(manifest, plan);
    if (known) return Object.assign(known, { plan });
    const layout = new RunLayout(manifest);
    return { layout, maxThreads: threadsThatFit(layout), plan, threads: 0, hasBacklog: true, leadMs: 0, turn: 0 };
  }

  #faultFor({ plugins }: Plan): WorkerFault | undefined {
    return this.#faults.find(({ plugin }) => plugin === undefined || plugins.includes(plugin));
  }

  #checkPlugins({ selectors, classifiers }: Manifest, { packages }: Plan): void {
    for (const spec of [...selectors, ...classifiers].flatMap(methodsIn)) {
      if (!spec.plugin) continue;
      const { target } = spec.plugin;
      const same = this.#plugins.find(({ version }) => version === spec.version);
      const differing = differingPackages((same ?? namesakeOf(spec, this.#plugins))?.packages, packages);
      if (differing)
        throw new OperationError(`${target} needs ${differing.theirs}, and the worker has ${differing.ours}`);
      if (!same)
        throw new OperationError(`the worker was given no plug-in with the hash of ${target} (${spec.version})`);
    }
  }
}
