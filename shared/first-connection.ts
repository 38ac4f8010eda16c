import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { codeOf, messageOf, OperationError } from './errors.ts';
import type { Log } from './log.ts';
import { SERVERS, type ServerAddress, type ServerSettings, type TlsFiles } from './servers.ts';
import { pause } from './waiting.ts';

export const CONNECT_TIMEOUT_MS = 5_000;
export const RETRY_MS = 500;
/** A proxy accepts connections a moment before the server behind it does. */
const TRIES_AT_OPEN_PORT = 3;

/** The other end said nothing, or hung up. */
export class NoAnswer extends Error {}

/** Without `host`, TLS begun on an open socket checks a certificate for an IP address against "localhost". */
export function tlsOptionsFor({ host }: ServerAddress, files?: TlsFiles): ConnectionOptions {
  return { ...files, host, servername: isIP(host) ? undefined : host };
}

export function isRefusedCertificate(error: unknown): boolean {
  return /ALERT_.*(CERTIFICATE|UNKNOWN_CA)/.test(codeOf(error) ?? '');
}

function isUnanswered(error: unknown): boolean {
  return error instanceof NoAnswer || /^E(CONN(RESET|ABORTED)|TIMEDOUT|PIPE)/.test(codeOf(error) ?? '');
}

/** Waiting cures a network error, but not a refused password or certificate. */
function mayPass(error: unknown): boolean {
  return isUnanswered(error) || /^E(CONN|HOST|NET|NOTFOUND|AI_|ADDR)/.test(codeOf(error) ?? '');
}

async function isPortOpen({ host, port }: ServerAddress): Promise<boolean> {
  const socket = connect(port, host);
  const [outcome] = await Promise.allSettled([
    once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) }),
  ]);
  socket.destroy();
  return outcome.status === 'fulfilled';
}

function explain(error: unknown, { server, secure, secret }: ServerAddress): string {
  const code = codeOf(error) ?? '';
  // OpenSSL's message names its own source files; its `reason` is the readable part.
  const cause = ((error as { reason?: string }).reason ?? messageOf(error)).split('\n')[0] || code;
  const scheme = `${SERVERS[server].secure}://`;
  if (/^(WRONGPASS|NOAUTH)|^Authorization Violation/i.test(cause)) {
    return secret ? 'it refused the user, password or token' : 'it needs a password or token in its address';
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return `its certificate is for another name (${cause})`;
  if (isRefusedCertificate(error)) {
    return `it refused the client certificate (${cause}); check \`tlsCert\` and \`tlsKey\``;
  }
  if (/SELF_SIGNED|^UNABLE_TO_|^CERT_/.test(code)) {
    return `its certificate is not trusted (${cause}); use a ${scheme} address, and give its authority with \`tlsCa\``;
  }
  if (!isUnanswered(error)) return cause;
  const question = secure ? 'does it speak TLS, and need a client certificate' : `does it need ${scheme}`;
  return `no answer (${cause}). Is this the port of ${server}, and ${question}?`;
}

/** Tries once, or with the patience to `wait` for as long as the server is not up. */
export async function firstConnection<Connection>(
  address: ServerAddress,
  patience: ServerSettings['patience'],
  log: Log,
  attempt: () => Promise<Connection>,
): Promise<Connection> {
  for (let triesAtOpenPort = 0; ; await pause(RETRY_MS)) {
    try {
      return await attempt();
    } catch (error) {
      const trouble = `cannot connect to ${address.server} at ${address.display}: ${explain(error, address)}`;
      if (patience !== 'wait' || !mayPass(error)) throw new OperationError(trouble);
      triesAtOpenPort = isUnanswered(error) && (await isPortOpen(address)) ? triesAtOpenPort + 1 : 0;
      if (triesAtOpenPort === TRIES_AT_OPEN_PORT) throw new OperationError(trouble);
      log.warn(`${trouble} (trying again)`);
    }
  }
}
