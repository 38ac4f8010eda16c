import {
  AckPolicy,
  type Consumer,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamClient,
  type JetStreamManager,
  type JsMsg,
  jetstreamManager,
  RetentionPolicy,
} from '@nats-io/jetstream';
import { type NatsConnection, nanos } from '@nats-io/transport-node';
import { messageOf, OperationError } from '../errors.ts';
import type { Log } from '../log.ts';
import type { ServerSettings } from '../servers.ts';
import type { PlanSettings, Ticket } from '../study/tasks.ts';
import { parseStored, ticketSchema } from '../study/validation.ts';
import { within } from '../waiting.ts';
import { connectNats } from './nats-connection.ts';
import { type Delivery, PULL_MS, type Queue } from './queue.ts';

// A run id is a hash, so no user's text reaches a subject.
const streamOf = (run: string): string => `protosift-${run}`;
const subjectOf = (run: string): string => `protosift.tasks.${run}`;
const CONSUMER = 'workers';
/** One pull waits for each free thread of the fleet. */
const MAX_WAITING_PULLS = 100_000;
const REQUEST_TIMEOUT_MS = 3_000;

function isAbsent(error: unknown): boolean {
  const codes: number[] = [JetStreamApiCodes.StreamNotFound, JetStreamApiCodes.ConsumerNotFound];
  return error instanceof JetStreamApiError && codes.includes(error.code);
}

function ignoreAbsence(error: unknown): undefined {
  if (!isAbsent(error)) throw error;
}

/** A disposable JetStream work queue for each run, with one pull consumer that all workers share. */
export class NatsQueue implements Queue {
  isConnected = true;
  readonly #connection: NatsConnection;
  readonly #manager: JetStreamManager;
  readonly #client: JetStreamClient;
  readonly #log: Log;
  readonly #consumers = new Map<string, Consumer>();

  static async connect(settings: ServerSettings, log: Log): Promise<NatsQueue> {
    const connection = await connectNats(settings, log);
    try {
      return new NatsQueue(connection, await jetstreamManager(connection, { timeout: REQUEST_TIMEOUT_MS }), log);
    } catch (error) {
      await connection.close();
      throw new OperationError(`cannot use JetStream (${messageOf(error)}); start nats-server with -js.`);
    }
  }

  private constructor(connection: NatsConnection, manager: JetStreamManager, log: Log) {
    this.#log = log;
    this.#connection = connection;
    this.#manager = manager;
    this.#client = manager.jetstream();
    void this.#followConnection();
  }

  async #followConnection(): Promise<void> {
    for await (const { type } of this.#connection.status()) {
      if (type === 'disconnect' || type === 'reconnect') this.isConnected = type === 'reconnect';
    }
  }

  /** Sends the last acks first, if the server is there. */
  async close(): Promise<void> {
    await within(PULL_MS, Promise.allSettled([this.#connection.flush()]));
    await this.#connection.close();
  }

  async open(run: string, { ackWaitSeconds }: PlanSettings): Promise<void> {
    await this.#manager.streams.add({
      name: streamOf(run),
      subjects: [subjectOf(run)],
      retention: RetentionPolicy.Workqueue,
    });
    if ((await this.backlog(run)) !== undefined) return;
    await this.#manager.consumers.add(streamOf(run), {
      durable_name: CONSUMER,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(Math.round(1_000 * ackWaitSeconds)),
      // Attempts are counted in the store: here a nak would use one up, and the last would strand the task.
      max_deliver: -1,
      max_ack_pending: -1,
      max_waiting: MAX_WAITING_PULLS,
    });
  }

  async backlog(run: string): Promise<number | undefined> {
    return (await this.#manager.consumers.info(streamOf(run), CONSUMER).catch(ignoreAbsence))?.num_pending;
  }

  /** With no message id: the server would drop a ticket that a quick resume or retry sends again. */
  async publish(run: string, tickets: readonly Ticket[]): Promise<void> {
    await Promise.all(tickets.map((ticket) => this.#client.publish(subjectOf(run), JSON.stringify(ticket))));
  }

  async pull(run: string): Promise<Delivery | undefined> {
    const consumer =
      this.#consumers.get(run) ?? (await this.#client.consumers.get(streamOf(run), CONSUMER).catch(ignoreAbsence));
    if (!consumer) return undefined;
    // Put back only after a pull that gave a ticket, so that the map holds no run that has ended.
    const message = await within(2 * PULL_MS, consumer.next({ expires: PULL_MS })).catch((error) => {
      this.#consumers.delete(run);
      throw error;
    });
    if (message) this.#consumers.set(run, consumer);
    else this.#consumers.delete(run);
    return message ? this.#delivery(message) : undefined;
  }

  async remove(run: string): Promise<void> {
    await this.#manager.streams.delete(streamOf(run)).catch(ignoreAbsence);
  }

  #delivery(message: JsMsg): Delivery | undefined {
    const ifOpen = (reply: () => void): void => (this.#connection.isClosed() ? undefined : reply());
    try {
      return {
        ticket: parseStored(ticketSchema, message.string(), 'A message in NATS'),
        ack: () => ifOpen(() => message.ack()),
        nak: (delayMs) => ifOpen(() => message.nak(delayMs)),
        working: () => ifOpen(() => message.working()),
      };
    } catch (error) {
      this.#log.warn(`${messageOf(error)} It is dropped.`);
      message.ack();
      return undefined;
    }
  }
}
