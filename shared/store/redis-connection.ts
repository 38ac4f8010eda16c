import { Redis } from 'ioredis';
import { codeOf, messageOf, OperationError } from '../errors.ts';
import { CONNECT_TIMEOUT_MS, firstConnection, NoAnswer, tlsOptionsFor } from '../first-connection.ts';
import type { Log } from '../log.ts';
import { parseServerUrl, type ServerAddress, type ServerSettings } from '../servers.ts';
import { checkFormat, FORMAT } from '../study/format.ts';
import { keys } from './redis-keys.ts';

/** A frozen server would otherwise leave commands hanging for good. */
const SOCKET_TIMEOUT_MS = 15_000;

const RECONNECT_AND_RESEND = 2;
const REPLICA = /\bREADONLY /;

function cannotStore(cause: string, remedy: string): OperationError {
  return new OperationError(`Redis ${cause}. Stored results are whole: ${remedy}, and run the same command again.`);
}

export function redisIsFull(): OperationError {
  return cannotStore('is full (maxmemory)', 'raise the limit or "protosift delete" an old run');
}

/** Only the message is kept: ioredis attaches the failed command to an error, password included. */
export function explainRedisError(error: unknown): Error {
  const message = messageOf(error);
  if (/\bOOM /.test(message)) return redisIsFull();
  if (/\bMISCONF /.test(message)) return cannotStore('cannot write to its disk', 'make room there');
  if (REPLICA.test(message)) return cannotStore('is a read-only replica', 'give the address of its primary');
  return new Error(`Redis: ${message}`);
}

async function checkSettings(redis: Redis, display: string, log: Log): Promise<void> {
  // Hosted servers often forbid CONFIG, but not INFO.
  const info = await redis.info();
  const setting = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
  if (setting('cluster_enabled') === '1') {
    throw new OperationError(`Redis at ${display} is in cluster mode, which is not supported. Use a single primary.`);
  }
  const policy = setting('maxmemory_policy');
  if (policy?.startsWith('allkeys')) {
    throw new OperationError(
      `Redis at ${display} has maxmemory-policy ${policy}, which would drop results silently. Set it to noeviction.`,
    );
  }
  if (setting('aof_enabled') === '0') {
    log.warn(`Redis at ${display} has appendonly off: if it stops, recent results are lost and computed again.`);
  }
  const format = await redis.get(keys.format);
  if (format !== null) checkFormat(Number(format), `The store at ${display}`);
}

export function markFormat(redis: Redis): Promise<unknown> {
  return redis.set(keys.format, FORMAT, 'NX');
}

/** Rejects, and leaves nothing open, unless the first try succeeds. From then on the client reconnects by itself. */
function open(address: ServerAddress, { tls, patience }: ServerSettings, log: Log): Promise<Redis> {
  const { host, port, display } = address;
  let wasReady = false;
  const redis = new Redis({
    host,
    port,
    db: address.database,
    username: address.user,
    password: address.secret,
    tls: address.secure ? tlsOptionsFor(address, tls) : undefined,
    maxRetriesPerRequest: patience === 'once' ? 1 : null,
    retryStrategy: (tries) => (wasReady ? Math.min(100 * tries, 1_000) : null),
    // After a failover the same address leads to the new primary, but only on a new connection.
    reconnectOnError({ message }) {
      if (patience === 'once' || !REPLICA.test(message)) return false;
      log.warn(`Redis at ${display} is a read-only replica; connecting again until it is a primary`);
      return RECONNECT_AND_RESEND;
    },
    connectTimeout: CONNECT_TIMEOUT_MS,
    socketTimeout: SOCKET_TIMEOUT_MS,
  });
  return new Promise((resolve, reject) => {
    redis.once('ready', () => {
      wasReady = true;
      resolve(redis);
    });
    redis.once('end', () => reject(new NoAnswer('it hung up')));
    redis.on('error', (error) => {
      if (wasReady) return log.warn(`lost Redis at ${display}: ${error.message || codeOf(error)}; trying again`);
      redis.disconnect();
      if (error.message.startsWith('Unknown RESP type'))
        reject(new Error('it speaks another protocol. Is this the port of Redis?'));
      else reject(error.message.startsWith('Socket timeout') ? new NoAnswer('timed out') : error);
    });
  });
}

export async function connectRedis(settings: ServerSettings, log: Log): Promise<Redis> {
  const address = parseServerUrl('Redis', settings.url);
  const redis = await firstConnection(address, settings.patience, log, () => open(address, settings, log));
  try {
    await checkSettings(redis, address.display, log);
    return redis;
  } catch (error) {
    redis.disconnect();
    if (error instanceof OperationError) throw error;
    throw new OperationError(`cannot use Redis at ${address.display}: ${messageOf(error)}`);
  }
}
