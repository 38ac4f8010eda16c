import type { Ticket } from '../study/tasks.ts';
import { type Delivery, PULL_MS, type Queue } from './queue.ts';

interface Line {
  tickets: Ticket[];
  pulls: Set<(ticket?: Ticket) => void>;
}

/** The queue of a run with no servers. It delivers once; the repair loop makes up for a ticket that is never acked. */
export class EmbeddedQueue implements Queue {
  readonly isConnected = true;
  readonly #lines = new Map<string, Line>();

  async open(run: string): Promise<void> {
    if (!this.#lines.has(run)) this.#lines.set(run, { tickets: [], pulls: new Set() });
  }

  async backlog(run: string): Promise<number | undefined> {
    return this.#lines.get(run)?.tickets.length;
  }

  async publish(run: string, tickets: readonly Ticket[]): Promise<void> {
    const line = this.#lines.get(run);
    if (!line) return;
    line.tickets.push(...tickets);
    for (const answer of line.pulls) if (line.tickets.length > 0) answer(line.tickets.shift());
  }

  async pull(run: string): Promise<Delivery | undefined> {
    const line = this.#lines.get(run);
    if (!line) return undefined;
    const ticket = line.tickets.shift() ?? (await this.#nextTicket(line));
    if (!ticket) return undefined;
    const nak = (delayMs: number): void => void setTimeout(() => this.publish(run, [ticket]), delayMs).unref();
    return { ticket, ack() {}, working() {}, nak };
  }

  async remove(run: string): Promise<void> {
    for (const answer of this.#lines.get(run)?.pulls ?? []) answer();
    this.#lines.delete(run);
  }

  #nextTicket({ pulls }: Line): Promise<Ticket | undefined> {
    return new Promise((resolve) => {
      const answer = (ticket?: Ticket): void => {
        clearTimeout(timer);
        pulls.delete(answer);
        resolve(ticket);
      };
      const timer = setTimeout(answer, PULL_MS);
      pulls.add(answer);
    });
  }
}
