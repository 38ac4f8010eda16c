// What a launcher says to an agent, the program that runs a worker for it on a host or in a job.
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';

export const LOOPBACK = '127.0.0.1';
export const SERVER_NAMES = ['nats', 'redis'] as const;
export type ServerName = (typeof SERVER_NAMES)[number];
export type Ports = Record<ServerName, number>;

/** How long running tasks may finish when a worker is drained. */
export const GRACE_SECONDS = 20;
export const HEARTBEAT_MS = 5_000;

/** The plug-ins of one study, as they are at the launcher, and the archive that holds their files. */
export interface PluginSet {
  archive: string;
  plugins: LocalPlugin[];
}

export interface Orders {
  /** With the launcher's ports, which the agent replaces by those of its tunnels. */
  addresses: Record<ServerName, string>;
  /** PEM text. */
  ca?: string;
  /** Where ssh has put the tunnels. A job makes its own. */
  tunnels?: Ports;
  threads?: number;
  python?: string;
  pluginSets: PluginSet[];
  /** Where the fleet serves one run: its working folder. The agent then gives up if a plug-in cannot run. */
  runFolder?: string;
  exitWhenIdleSeconds?: number;
}

/** An empty message is a heartbeat. */
export interface ToAgent {
  orders?: Orders;
  archive?: { name: string; base64: string };
  drainSeconds?: number;
}

export interface FromAgent {
  /** Its first message, with the id of its job if it runs in one. */
  hello?: { job?: string };
  /** The name of an archive. */
  lacks?: string;
  ready?: { threads: number };
  warning?: string;
  failure?: string;
  drained?: true;
}

/** Marks a message among whatever else a login prints. `host.sh` writes it too. */
const PREFIX = 'protosift {';

export function send<Message extends object>(output: Writable, message: Message): void {
  if (output.writable) output.write(`\nprotosift ${JSON.stringify(message)}\n`);
}

/** Resolves when the stream ends or breaks. A line that was cut short is passed over. */
export function receive<Message>(input: Readable, onMessage: (message: Message) => void): Promise<void> {
  const parse = (line: string): Message | undefined => {
    try {
      return line.startsWith(PREFIX) ? JSON.parse(line.slice(PREFIX.length - 1)) : undefined;
    } catch {
      return undefined;
    }
  };
  return new Promise((resolve) => {
    input.once('close', resolve);
    createInterface({ input })
      .on('line', (line) => {
        const message = parse(line);
        if (message) onMessage(message);
      })
      .on('close', resolve)
      .on('error', () => resolve());
  });
}
