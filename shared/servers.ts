import { codeOf, InputError } from './errors.ts';

/** PEM text. `ca` is trusted in place of the system's authorities. */
export interface TlsFiles {
  ca?: string;
  cert?: string;
  key?: string;
}

export interface ServerSettings {
  url: string;
  tls?: TlsFiles;
  /** `wait`: for a server that is not up yet. `reconnect`: it must be up now, but may go away later. `once`: neither. */
  patience: 'wait' | 'reconnect' | 'once';
}

export interface ServerAddress {
  /** With no credentials: this is all that messages may show. */
  display: string;
  host: string;
  port: number;
  secure: boolean;
  user?: string;
  password?: string;
  path: string;
}

const SERVERS = {
  NATS: { plain: 'nats', secure: 'tls', port: 4222 },
  Redis: { plain: 'redis', secure: 'rediss', port: 6379 },
};

/** Errors never repeat the text, which may hold a password. */
export function parseServerUrl(server: keyof typeof SERVERS, text: string): ServerAddress {
  const { plain, secure, port: usualPort } = SERVERS[server];
  const malformed = new InputError(
    `the ${server} address must look like ${plain}://user:password@host:${usualPort}, or ${secure}://... for TLS. ` +
      'Percent-encode any of / ? # % in a password.',
  );
  try {
    const url = new URL(text.includes('://') ? text : `${plain}://${text}`);
    const scheme = url.protocol.slice(0, -1);
    // An unencoded / ? or # in a password would put part of it where the host is read.
    const hasTail = url.search !== '' || url.hash !== '' || !/^(\/\d*)?$/.test(url.pathname);
    if ((scheme !== plain && scheme !== secure) || url.hostname === '' || hasTail) throw malformed;
    const port = Number(url.port || usualPort);
    return {
      display: `${scheme}://${url.hostname}:${port}`,
      host: url.hostname,
      port,
      secure: scheme === secure,
      user: decodeURIComponent(url.username) || undefined,
      password: decodeURIComponent(url.password) || undefined,
      path: url.pathname.slice(1),
    };
  } catch {
    throw malformed;
  }
}

/** Waiting cures a network error, but not a refused password or certificate. */
export function isUnreachable(error: unknown): boolean {
  return /^E(CONN|HOST|NET|NOTFOUND|AI_|TIMEDOUT|PIPE)/.test(codeOf(error) ?? '');
}

/** For text that may repeat an address as the user typed it. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b((?:nats|tls|rediss?):\/\/)\S*@/gi, '$1***@');
}
