import { messageOf } from '../../shared/errors.ts';
import type { BackEnd } from '../../shared/queue/back-end.ts';
import type { RunRecord } from '../../shared/store/store.ts';
import type { Ticket } from '../../shared/study/tasks.ts';
import { layoutOf, replan, requireRun } from './launch.ts';

/** The most tickets that wait in a run's queue. It is topped up when half of them are gone. */
const WINDOW = 4_000;
/** A queue that has given no work for this long is built anew. */
const STUCK_MS = 30_000;

/**
 * Keeps one run's queue filled with the tasks that are neither done nor leased. It holds nothing but a cursor,
 * so starting, resuming and repairing a queue that lost its messages are the same work, and any number may run at once.
 */
export class RepairLoop {
  readonly #id: string;
  readonly #backEnd: BackEnd;
  #plan = '';
  #cursor = 0;
  #wasDry = false;
  #lastWork = { tasks: 0, at: performance.now() };

  constructor(id: string, backEnd: BackEnd) {
    this.#id = id;
    this.#backEnd = backEnd;
  }

  /** Trouble with the queue is left for the next pass; trouble with the store is thrown. */
  async pass(): Promise<RunRecord> {
    const { store, queue } = this.#backEnd;
    let run = await requireRun(store, this.#id);
    const isFinished = run.state === 'active' && run.done.tasks >= run.plan.tasks;
    if (run.isBroken || (isFinished && run.next)) {
      if (run.isBroken) this.#backEnd.log.warn(`the store has lost tasks of run ${run.id}, which is planned again`);
      run = await replan(await layoutOf(store, run.id), run.next ?? run.plan, this.#backEnd, run);
    } else if (isFinished) {
      await store.endPlan(run.id, run.plan.id, 'done');
      run = await requireRun(store, this.#id);
    }
    try {
      await (run.state === 'active' ? this.#topUp(run) : queue.remove(run.id));
    } catch (error) {
      this.#backEnd.log.warn(`the queue of run ${run.id} is out of reach (${messageOf(error)})`);
    }
    return run;
  }

  /** A server that was killed may go on counting tickets that it never delivers, and then the queue never looks dry. */
  #isStuck({ done, running }: RunRecord): boolean {
    const at = performance.now();
    const isStill = running === 0 && done.tasks === this.#lastWork.tasks;
    const isStuck = isStill && at - this.#lastWork.at > STUCK_MS;
    if (isStuck || !isStill) this.#lastWork = { tasks: done.tasks, at };
    return isStuck;
  }

  async #topUp(run: RunRecord): Promise<void> {
    const { store, queue } = this.#backEnd;
    const { id, plan } = run;
    if (this.#isStuck(run)) await queue.remove(id);
    let backlog = await queue.backlog(id);
    if (backlog === undefined || plan.id !== this.#plan) {
      await queue.open(id, plan);
      this.#plan = plan.id;
      this.#cursor = 0;
      backlog ??= 0;
    }
    // A ticket on its way to a claim looks lost, so the queue must be dry on two passes before going round again.
    const isDry = this.#cursor >= plan.tasks && backlog === 0;
    if (isDry && this.#wasDry) this.#cursor = 0;
    this.#wasDry = isDry;
    if (this.#cursor >= plan.tasks || backlog > WINDOW / 2) return;

    const { isDone, leased } = await store.taskStates(plan.id);
    const tickets: Ticket[] = [];
    let task = this.#cursor;
    for (; task < plan.tasks && backlog + tickets.length < WINDOW; task++) {
      if (!isDone(task) && !leased.has(task)) tickets.push({ run: id, plan: plan.id, task });
    }
    await queue.publish(id, tickets);
    this.#cursor = task;
  }
}
