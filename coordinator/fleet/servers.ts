import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer, isIPv6, type Server } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { delimiter, join } from 'node:path';
import { InputError, messageOf, OperationError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { packageFile } from '../../shared/package-files.ts';
import { SERVERS } from '../../shared/servers.ts';
import { pause } from '../../shared/waiting.ts';
import { killProgram, lastLines, type Program, startProgram } from './processes.ts';
import { LOOPBACK, type Ports, SERVER_NAMES, type ServerName } from './protocol.ts';

const READY = /Server is ready|Ready to accept connections/;
const RESTART_MS = 1_000;
const SOURCES = {
  nats: '"apt install nats-server", "brew install nats-server", or without root the one file from github.com/nats-io/nats-server/releases',
  redis:
    '"apt install redis-server", "brew install redis", or without root "conda install -c conda-forge redis-server"',
};

/** All that it takes to start a pair of servers again at the same addresses. */
export interface ServerPlan {
  /** Private. It holds the servers' data and certificates. */
  folder: string;
  listen: string;
  ports: Ports;
  passwords: Record<ServerName, string>;
}

export interface Addresses {
  nats: string;
  redis: string;
  tlsCa?: string;
}

export const newSecret = (): string => randomBytes(24).toString('hex');
export const isLoopback = (address: string): boolean => /^(127(\.\d+){3}|::1|localhost)$/.test(address);
const isWildcard = (address: string): boolean => address === '0.0.0.0' || address === '::';

/** The name by which other machines reach what listens on `address`. */
export const publicName = (address: string, host = hostname()): string => (isWildcard(address) ? host : address);
/** The same for this machine. */
export const localName = (address: string): string => (isWildcard(address) ? LOOPBACK : address);
export const inBrackets = (host: string): string => (isIPv6(host) ? `[${host}]` : host);

/** Gives the port. */
export async function listenOn(server: Server, address: string, port = 0): Promise<number> {
  await once(server.listen(port, address), 'listening').catch((error) => {
    throw new InputError(`cannot listen on ${address} (${messageOf(error)}); give an address of this machine`);
  });
  return (server.address() as AddressInfo).port;
}

/** Free ports and fresh passwords. */
export async function planServers(folder: string, listen = LOOPBACK): Promise<ServerPlan> {
  const probes = SERVER_NAMES.map(() => createServer());
  const [nats, redis] = await Promise.all(probes.map((probe) => listenOn(probe, listen)));
  await Promise.all(probes.map((probe) => once(probe.close(), 'close')));
  return { folder, listen, ports: { nats, redis }, passwords: { nats: newSecret(), redis: newSecret() } };
}

export function tlsFolderOf({ folder, listen }: ServerPlan): string | undefined {
  return isLoopback(listen) ? undefined : join(folder, 'tls');
}

export function addressesOf(plan: ServerPlan, host = localName(plan.listen)): Addresses {
  const tls = tlsFolderOf(plan);
  const url = (name: ServerName, schemes: { plain: string; secure: string }): string =>
    `${tls ? schemes.secure : schemes.plain}://protosift:${plan.passwords[name]}@${inBrackets(host)}:${plan.ports[name]}`;
  return { nats: url('nats', SERVERS.NATS), redis: url('redis', SERVERS.Redis), tlsCa: tls && join(tls, 'ca.pem') };
}

/** Gives the folders as a PATH. */
export function findServerPrograms(folders: readonly string[]): string {
  const missing = SERVER_NAMES.filter((name) => !folders.some((folder) => existsSync(join(folder, `${name}-server`))));
  if (missing.length === 0) return folders.join(delimiter);
  const remedies = missing.map((name) => `\n  ${name}-server: ${SOURCES[name]}`).join('');
  throw new OperationError(`a cluster needs these programs on this machine's PATH; the hosts need neither:${remedies}`);
}

async function makeCertificates(folder: string, listen: string): Promise<void> {
  const own = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
  // A tunnel's end is on a host's loopback.
  const names = new Set([LOOPBACK, publicName(listen), ...(isWildcard(listen) ? own : [])]);
  const program = startProgram(['/bin/sh', packageFile('deploy/servers/certificates.sh'), folder, ...names]);
  if ((await program.status) === 0) return;
  rmSync(folder, { recursive: true, force: true });
  throw new OperationError(`servers on ${listen} need certificates, which openssl makes: ${lastLines(program.errors)}`);
}

/** NATS and Redis as `deploy/servers` configures them. One that ends is started again. */
export class Servers {
  readonly plan: ServerPlan;
  readonly #log: Log;
  readonly #running = new Map<ServerName, Program>();
  readonly #stopped = new AbortController();

  constructor(plan: ServerPlan, log: Log) {
    this.plan = plan;
    this.#log = log;
  }

  async start(): Promise<void> {
    // Debian puts nats-server in /usr/sbin, which a user's PATH leaves out.
    const PATH = findServerPrograms([...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']);
    const { listen, ports, passwords } = this.plan;
    const tls = tlsFolderOf(this.plan);
    if (tls && !existsSync(tls)) await makeCertificates(tls, listen);
    const env = {
      ...process.env,
      ...{ PATH, LISTEN_ADDRESS: listen, TLS_FOLDER: tls },
      ...{ NATS_PORT: `${ports.nats}`, NATS_PASSWORD: passwords.nats },
      ...{ REDIS_PORT: `${ports.redis}`, REDIS_PASSWORD: passwords.redis },
    };
    await Promise.all(SERVER_NAMES.map((name) => this.#start(name, env)));
    for (const name of SERVER_NAMES) void this.#keepUp(name, env);
  }

  /** Redis logs a write before it confirms it, so killing it loses nothing. */
  async stop(): Promise<void> {
    this.#stopped.abort();
    await Promise.all([...this.#running.values()].map(killProgram));
  }

  #start(name: ServerName, env: NodeJS.ProcessEnv): Promise<void> {
    this.#stopped.signal.throwIfAborted();
    const cwd = join(this.plan.folder, name);
    mkdirSync(cwd, { recursive: true });
    const script = packageFile('deploy/servers/start.sh');
    const program = startProgram(['/bin/sh', '-c', 'exec /bin/sh "$0" "$1" >&2', script, name], { cwd, env });
    this.#running.set(name, program);
    return new Promise((resolve, reject) => {
      program.child.stderr.on('data', () => READY.test(program.errors) && resolve());
      void program.status.then(() => {
        const output = lastLines(program.errors).replaceAll(this.plan.passwords[name], '***');
        reject(new OperationError(`${name}-server did not start:\n  ${output}`));
      });
    });
  }

  async #keepUp(name: ServerName, env: NodeJS.ProcessEnv): Promise<void> {
    const { signal } = this.#stopped;
    for (;;) {
      await this.#running.get(name)?.status;
      await pause(RESTART_MS, signal);
      if (signal.aborted) return;
      this.#log.warn(`${name}-server ended; starting it again`);
      await this.#start(name, env).catch((error) => signal.aborted || this.#log.warn(messageOf(error)));
    }
  }
}
