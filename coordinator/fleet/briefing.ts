import { readFileSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { type Archive, packPlugins } from './archives.ts';
import { type FromAgent, HEARTBEAT_MS, type Orders, type PluginSet, receive, send, type ToAgent } from './protocol.ts';
import { addressesOf, type ServerPlan } from './servers.ts';

/** The orders in which one agent may differ from another. */
export type OwnOrders = Pick<Orders, 'tunnels' | 'threads' | 'python' | 'exitWhenIdleSeconds'>;

/** Gives a fleet's agents their orders, and new ones when a study brings new plug-ins. */
export class Briefing {
  readonly servers: ServerPlan;
  readonly #runFolder?: string;
  readonly #pluginSets: PluginSet[] = [];
  readonly #archives = new Map<string, Archive>();
  /** For each agent, a function that sends its orders. */
  readonly #agents = new Set<() => void>();

  constructor(servers: ServerPlan, runFolder?: string) {
    this.servers = servers;
    this.#runFolder = runFolder;
  }

  addPlugins(offered: readonly LocalPlugin[]): void {
    const known = new Set(this.#pluginSets.flatMap(({ plugins }) => plugins.map(({ version }) => version)));
    const plugins = [...new Map(offered.map((plugin) => [plugin.version, plugin])).values()];
    if (plugins.every(({ version }) => known.has(version))) return;
    const archive = packPlugins(plugins);
    this.#archives.set(archive.name, archive);
    this.#pluginSets.push({ archive: archive.name, plugins });
    for (const sendOrders of this.#agents) sendOrders();
  }

  /** Talks to one agent until its connection ends. `ownOrders` is called when the agent has said hello. */
  async attend(
    [input, output]: [Readable, Writable],
    ownOrders: () => Promise<OwnOrders>,
    onMessage: (message: FromAgent) => void,
  ): Promise<void> {
    const sendOrders = async (): Promise<void> => {
      const own = await ownOrders();
      send<ToAgent>(output, { orders: { ...this.#commonOrders(), ...own } });
    };
    const sendArchive = async ({ name, gzipped }: Archive): Promise<void> =>
      send<ToAgent>(output, { archive: { name, base64: (await gzipped()).toString('base64') } });
    let heartbeat: NodeJS.Timeout | undefined;
    await receive<FromAgent>(input, (message) => {
      if (message.hello) {
        heartbeat ??= setInterval(() => send<ToAgent>(output, {}), HEARTBEAT_MS);
        this.#agents.add(sendOrders);
        void sendOrders();
      }
      const lacking = this.#archives.get(message.lacks ?? '');
      if (lacking) void sendArchive(lacking);
      onMessage(message);
    });
    clearInterval(heartbeat);
    this.#agents.delete(sendOrders);
  }

  #commonOrders(): Orders {
    const { tlsCa, ...addresses } = addressesOf(this.servers);
    const ca = tlsCa && readFileSync(tlsCa, 'utf8');
    return { addresses, ca, pluginSets: this.#pluginSets, runFolder: this.#runFolder };
  }
}
