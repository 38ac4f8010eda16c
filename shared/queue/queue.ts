import type { PlanSettings, Ticket } from '../study/tasks.ts';

/** How long a pull waits for a ticket: the least that JetStream allows. */
export const PULL_MS = 1_000;

export interface Delivery {
  ticket: Ticket;
  /** The task is dealt with. */
  ack(): void;
  /** Deliver it again after the delay. */
  nak(delayMs: number): void;
  /** The task is still running. */
  working(): void;
}

/** One queue for each run. It may lose or repeat tickets: only the store says what is done. */
export interface Queue {
  readonly isConnected: boolean;
  /** Creates the run's queue if it is absent. */
  open(run: string, settings: PlanSettings): Promise<void>;
  /** The tickets not yet delivered, or undefined if the run has no queue. */
  backlog(run: string): Promise<number | undefined>;
  publish(run: string, tickets: readonly Ticket[]): Promise<void>;
  /** One ticket, or none after `PULL_MS`. */
  pull(run: string): Promise<Delivery | undefined>;
  remove(run: string): Promise<void>;
}
