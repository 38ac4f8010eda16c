import { once } from 'node:events';
import { createConnection, isIPv6 } from 'node:net';
import { type ConnectionOptions, connect as startTls } from 'node:tls';
import {
  ConnectionError,
  connect,
  type NatsConnection,
  type NodeConnectionOptions,
  TimeoutError,
  type TlsOptions,
} from '@nats-io/transport-node';
import {
  CONNECT_TIMEOUT_MS,
  firstConnection,
  isRefusedCertificate,
  NoAnswer,
  RETRY_MS,
  tlsOptionsFor,
} from '../first-connection.ts';
import type { Log } from '../log.ts';
import { parseServerUrl, type ServerAddress, type ServerSettings } from '../servers.ts';

/** The client's default would notice a dead link only after six minutes. */
const PING_MS = 5_000;

async function logOutages(connection: NatsConnection, display: string, log: Log): Promise<void> {
  for await (const status of connection.status()) {
    if (status.type === 'disconnect') log.warn(`lost NATS at ${display}; trying again`);
    if (status.type === 'error') log.warn(`NATS at ${display} reports: ${status.error.message}`);
    if (status.type === 'reconnect') log.info(`NATS at ${display} is back`);
  }
}

/** The client has one error class for a closed port, a hang-up, a bad key and a server without TLS. */
function causeOf(error: unknown): unknown {
  if (error instanceof TimeoutError) return new NoAnswer('timed out');
  if (!(error instanceof ConnectionError)) return error;
  if (error.message.includes("support 'tls'")) return new Error('it does not offer TLS, so nothing was sent to it');
  return error.cause ?? new NoAnswer(error.message);
}

/** The client misses the alert that refuses its certificate and times out, so a handshake of our own listens for it. */
async function tryClientCertificate({ host, port }: ServerAddress, tls: ConnectionOptions): Promise<void> {
  const socket = createConnection({ host, port, timeout: CONNECT_TIMEOUT_MS });
  for (const event of ['timeout', 'end']) socket.on(event, () => socket.destroy(new NoAnswer('no greeting')));
  try {
    const [greeting] = await once(socket, 'data');
    if (!greeting.includes('"tls_verify":true')) return;
    const secured = startTls({ ...tls, socket }, () => secured.end());
    await once(secured.resume(), 'close').catch((error) => isRefusedCertificate(error) && Promise.reject(error));
  } finally {
    socket.destroy();
  }
}

export async function connectNats({ url, tls, patience }: ServerSettings, log: Log): Promise<NatsConnection> {
  const address = parseServerUrl('NATS', url);
  const { host, port, user, secret } = address;
  const tlsOptions = tlsOptionsFor(address, tls);
  const options: NodeConnectionOptions = {
    servers: `${isIPv6(host) ? `[${host}]` : host}:${port}`,
    name: 'protosift',
    ...(user ? { user, pass: secret } : { token: secret }),
    ...(address.secure && { tls: tlsOptions as TlsOptions }),
    // A server lists its peers before TLS begins, so anyone on the path could add one.
    ignoreClusterUpdates: true,
    timeout: CONNECT_TIMEOUT_MS,
    maxReconnectAttempts: patience === 'once' ? 2 : -1,
    reconnectTimeWait: RETRY_MS,
    ignoreAuthErrorAbort: true,
    pingInterval: PING_MS,
  };
  const connection = await firstConnection(address, patience, log, async () => {
    if (address.secure) await tryClientCertificate(address, tlsOptions);
    return connect(options).catch((error) => Promise.reject(causeOf(error)));
  });
  void logOutages(connection, address.display, log);
  return connection;
}
