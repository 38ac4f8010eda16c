import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { scratchFolder } from './cli.ts';
import { serverBinary } from './server-binaries.ts';
import { until } from './until.ts';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real server on a free loopback port. `kill` is kill -9, and `start` brings it back with the same port and folder. */
async function startServer(program, scheme, readyText, argumentsFor) {
  const { path, env } = serverBinary(program);
  const folder = scratchFolder();
  const port = await freePort();
  const server = {
    port,
    url: `${scheme}://127.0.0.1:${port}`,
    folder: folder.path,
    async start() {
      let output = '';
      const child = spawn(path, argumentsFor(String(port), folder.path), { env });
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => {
          output = (output + text).slice(-10_000);
        });
      }
      server.child = child;
      await until(`${program} is ready`, () => readyText.test(output) || child.exitCode !== null);
      if (child.exitCode !== null) throw new Error(`${program} did not start:\n${output}`);
    },
    async kill() {
      const { child } = server;
      if (child.exitCode === null && child.signalCode === null && child.kill('SIGKILL')) await once(child, 'exit');
    },
    async stop() {
      await server.kill();
      folder.remove();
    },
  };
  await server.start();
  return server;
}

export function startNats(more = []) {
  return startServer('nats-server', 'nats', /Server is ready/, (port, folder) => [
    ...['-js', '-a', '127.0.0.1', '-p', port, '-sd', folder],
    ...more,
  ]);
}

export function startRedis(more = []) {
  return startServer('redis-server', 'redis', /Ready to accept connections/, (port, folder) => [
    ...['--bind', '127.0.0.1', '--port', port, '--dir', folder, '--appendonly', 'yes', '--save', ''],
    ...more,
  ]);
}

/** Both servers, and the flags that name them. */
export async function startServers() {
  const [nats, redis] = await Promise.all([startNats(), startRedis()]);
  return {
    nats,
    redis,
    flags: ['--nats', nats.url, '--redis', redis.url],
    stop: () => Promise.all([nats.stop(), redis.stop()]),
  };
}
