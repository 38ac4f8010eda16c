import { isIP } from 'node:net';
import { Redis } from 'ioredis';
import { codeOf, messageOf, OperationError } from '../errors.ts';
import type { Log } from '../log.ts';
import { isUnreachable, parseServerUrl, type ServerSettings } from '../servers.ts';
import { checkFormat, FORMAT } from '../study/format.ts';
import { keys } from './redis-keys.ts';

/** A frozen server would otherwise leave commands hanging for good. */
const SOCKET_TIMEOUT_MS = 15_000;

/** Only the message is kept: ioredis attaches the failed command to an error, password included. */
export function explainRedisError(error: unknown): Error {
  const message = messageOf(error);
  if (!/\bOOM command not allowed|\bMISCONF /.test(message)) return new Error(`Redis: ${message}`);
  const cause = message.includes('OOM') ? 'is full (maxmemory)' : 'cannot write to its disk';
  return new OperationError(
    `Redis ${cause}. Stored results are whole: make room, or "protosift delete" an old run, and run the same command again.`,
  );
}

async function checkSettings(redis: Redis, display: string, log: Log): Promise<void> {
  // Hosted servers often forbid CONFIG, but not INFO.
  const info = await redis.info();
  const setting = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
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

export async function connectRedis({ url, tls, patience }: ServerSettings, log: Log): Promise<Redis> {
  const address = parseServerUrl('Redis', url);
  const host = address.host.replace(/^\[|\]$/g, '');
  const redis = new Redis({
    host,
    port: address.port,
    db: Number(address.path),
    // `redis://secret@host` is a common way to write a lone password.
    ...(address.password ? { username: address.user, password: address.password } : { password: address.user }),
    tls: address.secure ? { ...tls, servername: isIP(host) ? undefined : host } : undefined,
    maxRetriesPerRequest: patience === 'once' ? 1 : null,
    retryStrategy: (tries) => Math.min(100 * tries, 1_000),
    socketTimeout: SOCKET_TIMEOUT_MS,
  });
  const ready = new Promise<void>((resolve, reject) => {
    let wasReady = false;
    redis.once('ready', () => {
      wasReady = true;
      resolve();
    });
    redis.on('error', (error) => {
      const trouble = `cannot connect to Redis at ${address.display}: ${error.message || codeOf(error)}`;
      if (wasReady || (patience === 'wait' && isUnreachable(error))) log.warn(`${trouble}; trying again`);
      else reject(new OperationError(trouble));
    });
  });
  try {
    await ready;
    await checkSettings(redis, address.display, log);
    return redis;
  } catch (error) {
    redis.disconnect();
    if (error instanceof OperationError) throw error;
    throw new OperationError(`cannot use Redis at ${address.display}: ${messageOf(error)}`);
  }
}
