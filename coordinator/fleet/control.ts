// How commands talk to the process of the cluster that is up.
import { connect, createServer, type Server, type Socket } from 'node:net';
import { InputError, messageOf, OperationError } from '../../shared/errors.ts';
import { hashBytes } from '../../shared/hash.ts';
import type { Log } from '../../shared/log.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import type { WorkerRequest } from './fleet.ts';
import { LOOPBACK, receive, send } from './protocol.ts';
import { type ClusterState, clusterFile } from './state.ts';

/** What the process is told at its start, by the command that started it. */
export interface DaemonSettings {
  listen?: string;
  port?: number;
}

/** Each field that is given is carried out. */
export interface Request {
  plugins?: LocalPlugin[];
  add?: WorkerRequest;
  remove?: string[];
  down?: true;
}

export interface Answer {
  members: { name: string; state: string }[];
  /** Of the members that could not be added. */
  failures: string[];
}

/** The news goes to every command that is connected. */
export interface Reply {
  answer?: Answer;
  error?: { message: string; isInput: boolean };
  info?: string;
  warning?: string;
  /** What the fleet waits for, or an empty text. */
  waiting?: string;
}

export const errorReply = (error: unknown): Reply => ({
  error: { message: messageOf(error), isInput: error instanceof InputError },
});

export function errorFrom({ message, isInput }: NonNullable<Reply['error']>): Error {
  return isInput ? new InputError(message) : new OperationError(message);
}

export class ControlServer {
  readonly server: Server;
  readonly #clients = new Set<Socket>();

  constructor(token: string, carryOut: (request: Request) => Promise<Answer>) {
    this.server = createServer(async (socket) => {
      await receive<{ token: unknown; request: Request }>(socket, (message) => {
        // By their hashes, so that the time taken tells nothing of the token.
        if (hashBytes(String(message.token)) !== hashBytes(token)) return void socket.destroy();
        this.#clients.add(socket);
        void carryOut(message.request)
          .then((answer) => ({ answer }), errorReply)
          .then((reply) => send(socket, reply));
      });
      this.#clients.delete(socket);
    });
  }

  tell(news: Reply): void {
    for (const socket of this.#clients) send(socket, news);
  }
}

/** One request. Until it is closed, it logs the cluster's news and knows what the fleet waits for. */
export class ControlClient {
  readonly answer: Promise<Answer>;
  waiting?: string;
  readonly #socket: Socket;

  constructor({ control: { port, token } }: ClusterState, request: Request, log: Log) {
    this.#socket = connect(port, LOOPBACK);
    send(this.#socket, { token, request });
    this.answer = new Promise((resolve, reject) => {
      const ended = receive<Reply>(this.#socket, ({ answer, error, info, warning, waiting }) => {
        if (answer) resolve(answer);
        if (error) reject(errorFrom(error));
        if (info) log.info(info);
        if (warning) log.warn(warning);
        if (waiting !== undefined) this.waiting = waiting || undefined;
      });
      void ended.then(() => reject(new OperationError(`the cluster does not answer; see ${clusterFile('log')}`)));
    });
  }

  close(): void {
    this.#socket.destroy();
  }
}
