import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { InputError, messageOf } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import type { BackEnd } from '../../shared/queue/back-end.ts';
import { NatsQueue } from '../../shared/queue/nats-queue.ts';
import { parseServerUrl, type ServerSettings, type TlsFiles } from '../../shared/servers.ts';
import { RedisStore } from '../../shared/store/redis-store.ts';
import type { ServerOptions } from '../options/server-options.ts';

type Patience = ServerSettings['patience'];

export type Cluster = BackEnd<RedisStore>;

function readPem(file: string | undefined): string | undefined {
  try {
    return file ? readFileSync(file, 'utf8') : undefined;
  } catch (error) {
    throw new InputError(`cannot read a TLS file: ${messageOf(error)}`);
  }
}

/** Node takes any text for an authority, and would then blame the server's certificate. */
function checkPems(tls: TlsFiles): void {
  if (tls.ca?.includes('-----BEGIN') === false) throw new InputError('`tlsCa` must name a certificate in PEM form');
  try {
    createSecureContext(tls);
  } catch (error) {
    throw new InputError(
      `\`tlsCert\` and \`tlsKey\` must be a certificate and its key in PEM form (${messageOf(error)})`,
    );
  }
}

function settingsFor(server: 'NATS' | 'Redis', options: ServerOptions, patience: Patience): ServerSettings {
  const url = server === 'NATS' ? options.nats : options.redis;
  if (!url) {
    throw new InputError(
      `the ${server} address is missing: give \`${server.toLowerCase()}\` (commands also read PROTOSIFT_${server.toUpperCase()})`,
    );
  }
  parseServerUrl(server, url);
  const { nats, redis, tlsCa, tlsCert, tlsKey } = options;
  const isSecure = (nats && parseServerUrl('NATS', nats).secure) || (redis && parseServerUrl('Redis', redis).secure);
  if ((tlsCa || tlsCert) && !isSecure) {
    throw new InputError('TLS files are given, but nothing would be encrypted: use tls:// and rediss:// addresses');
  }
  if (!tlsCert !== !tlsKey) throw new InputError('`tlsCert` and `tlsKey` go together');
  const tls = {
    ...(tlsCa && { ca: readPem(tlsCa) }),
    ...(tlsCert && { cert: readPem(tlsCert), key: readPem(tlsKey) }),
  };
  checkPems(tls);
  return { url, tls, patience };
}

/** For a command that needs no queue. */
export async function withStore<Result>(
  options: ServerOptions,
  log: Log,
  use: (store: RedisStore) => Promise<Result>,
  patience: Patience = 'once',
): Promise<Result> {
  const store = await RedisStore.connect(settingsFor('Redis', options, patience), log);
  try {
    return await use(store);
  } finally {
    store.close();
  }
}

export function withCluster<Result>(
  options: ServerOptions,
  patience: Patience,
  log: Log,
  use: (cluster: Cluster) => Promise<Result>,
): Promise<Result> {
  const nats = settingsFor('NATS', options, patience);
  const withQueue = async (store: RedisStore): Promise<Result> => {
    const queue = await NatsQueue.connect(nats, log);
    try {
      return await use({ store, queue, log });
    } finally {
      await queue.close();
    }
  };
  return withStore(options, log, withQueue, patience);
}
