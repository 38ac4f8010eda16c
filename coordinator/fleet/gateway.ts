// Slurm's jobs reach the launcher, and through it the servers, at one port. Both ends prove that they know one key.
import { connect as connectPlain, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { connect, createServer, type TLSSocket } from 'node:tls';
import type { ServerName } from './protocol.ts';

/** No suite here takes a certificate, so nobody without the key can stand in for either end. */
const TLS = { ciphers: 'ECDHE-PSK-CHACHA20-POLY1305', minVersion: 'TLSv1.2', maxVersion: 'TLSv1.2' } as const;

/** What a job's private file holds. */
export interface GatewayAccess {
  host: string;
  port: number;
  key: string;
}

export type Destination = ServerName | 'launcher';

/** Each gets what the other says, until either ends. */
export function splice(first: Socket, second: Socket): void {
  pipeline(first.setNoDelay(), second.setNoDelay(), first, () => {
    first.destroy();
    second.destroy();
  });
}

export function connectGateway({ host, port, key }: GatewayAccess, destination: Destination): TLSSocket {
  const pskCallback = () => ({ psk: Buffer.from(key), identity: destination });
  return connect({ ...TLS, host, port, pskCallback, checkServerIdentity: () => undefined });
}

/** Not listening yet. Its `close` also ends the connections. */
export function createGateway(
  key: string,
  servers: { host: string; ports: Record<string, number> },
  onAgent: (socket: Socket) => void,
) {
  const destinations = new WeakMap<Socket, string>();
  const sockets = new Set<Socket>();
  const pskCallback = (socket: TLSSocket, identity: string): Buffer => {
    destinations.set(socket, identity);
    return Buffer.from(key);
  };
  const server = createServer({ ...TLS, pskCallback }, (socket) => {
    const port = servers.ports[destinations.get(socket) ?? ''];
    if (typeof port === 'number') splice(socket, connectPlain(port, servers.host));
    else onAgent(socket);
  });
  server.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  const close = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { server, close };
}
