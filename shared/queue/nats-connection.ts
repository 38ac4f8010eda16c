import { ConnectionError, connect, type NatsConnection, TimeoutError } from '@nats-io/transport-node';
import { codeOf, messageOf, OperationError } from '../errors.ts';
import type { Log } from '../log.ts';
import { isUnreachable, parseServerUrl, type ServerSettings } from '../servers.ts';
import { pause } from '../waiting.ts';

const RETRY_MS = 500;
const CONNECT_TIMEOUT_MS = 5_000;
/** The client's default would notice a dead link only after six minutes. */
const PING_MS = 5_000;

async function logOutages(connection: NatsConnection, display: string, log: Log): Promise<void> {
  for await (const { type } of connection.status()) {
    if (type === 'disconnect') log.warn(`lost NATS at ${display}; trying again`);
    if (type === 'reconnect') log.info(`NATS at ${display} is back`);
  }
}

export async function connectNats({ url, tls, patience }: ServerSettings, log: Log): Promise<NatsConnection> {
  const { display, host, port, secure, user, password } = parseServerUrl('NATS', url);
  for (;;) {
    try {
      const connection = await connect({
        servers: `${host}:${port}`,
        name: 'protosift',
        ...(password ? { user, pass: password } : { token: user }),
        ...(secure && { tls: { ...tls } }),
        timeout: CONNECT_TIMEOUT_MS,
        maxReconnectAttempts: patience === 'once' ? 2 : -1,
        reconnectTimeWait: RETRY_MS,
        ignoreAuthErrorAbort: true,
        pingInterval: PING_MS,
      });
      void logOutages(connection, display, log);
      return connection;
    } catch (error) {
      const trouble = `cannot connect to NATS at ${display}: ${messageOf(error) || codeOf(error)}`;
      const mayPass = error instanceof ConnectionError || error instanceof TimeoutError || isUnreachable(error);
      if (patience !== 'wait' || !mayPass) throw new OperationError(trouble);
      log.warn(`${trouble}; trying again`);
      await pause(RETRY_MS);
    }
  }
}
