import { InputError } from './errors.ts';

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
  server: keyof typeof SERVERS;
  /** With no credentials: this is all that messages may show. */
  display: string;
  /** An IPv6 address has no brackets here. */
  host: string;
  port: number;
  secure: boolean;
  /** Absent where the address holds a lone secret: a NATS token, or the password of Redis's default user. */
  user?: string;
  secret?: string;
  database: number;
}

export const SERVERS = {
  NATS: { plain: 'nats', secure: 'tls', port: 4222, path: /^\/?$/ },
  Redis: { plain: 'redis', secure: 'rediss', port: 6379, path: /^(\/\d*)?$/ },
};

/** Errors never repeat the text, which may hold a password. */
export function parseServerUrl(server: keyof typeof SERVERS, text: string): ServerAddress {
  const { plain, secure, port: usualPort, path } = SERVERS[server];
  if (/^(\w+:\/\/)?([^:@]*:)?@[^@]*$/.test(text)) throw new InputError(`the ${server} address has an empty password`);
  const malformed = new InputError(
    `the ${server} address must be ${plain}:// (${secure}:// for TLS) followed by user:password@host:${usualPort}. ` +
      'Percent-encode any of / ? # % in a password.',
  );
  try {
    const url = new URL(/^\w+:\//.test(text) ? text : `${plain}://${text}`);
    const scheme = url.protocol.slice(0, -1);
    // An unencoded / ? or # in a password would put part of it where the host is read.
    const hasTail = url.search !== '' || url.hash !== '' || !path.test(url.pathname);
    const isHost = /^([\w.-]+|\[.+\])$/.test(url.hostname);
    if ((scheme !== plain && scheme !== secure) || !isHost || hasTail) throw malformed;
    const port = Number(url.port || usualPort);
    const [name, password] = [url.username, url.password].map((part) => decodeURIComponent(part) || undefined);
    return {
      server,
      display: `${scheme}://${url.hostname}:${port}`,
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port,
      secure: scheme === secure,
      user: password && name,
      secret: password ?? name,
      database: Number(url.pathname.slice(1)),
    };
  } catch {
    throw malformed;
  }
}

/** The last line of defence, for text that may repeat an address as the user typed it. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b((?:nats|tls|rediss?):\/\/?)(?:\S*@|[^\s:@]*:(?!\d)[^\n@]*@)/gi, '$1***@');
}
