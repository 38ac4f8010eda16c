import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { packageFile } from '../../shared/package-files.ts';
import { scratchFolder } from './cli.ts';
import { serverBinary } from './server-binaries.ts';
import { until } from './until.ts';

const READY = /Server is ready|Ready to accept connections/;

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real server on a free loopback port. `kill` is kill -9, and `start` brings it back with the same port and folder. */
async function startServer(scheme, launch) {
  const program = `${scheme}-server`;
  const binary = serverBinary(program);
  const folder = scratchFolder();
  const port = await freePort();
  const server = {
    port,
    url: `${scheme}://127.0.0.1:${port}`,
    folder: folder.path,
    async start() {
      let output = '';
      const child = launch(binary, String(port), folder.path);
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => {
          output = (output + text).slice(-10_000);
        });
      }
      server.child = child;
      await until(`${program} is ready`, () => READY.test(output) || child.exitCode !== null);
      if (child.exitCode !== null) throw new Error(`${program} did not start:\n${output}`);
    },
    async kill() {
      const { child } = server;
      if (child.exitCode === null && child.signalCode === null && child.kill('SIGKILL')) await once(child, 'exit');
    },
    /** `meanwhile` may change its files. */
    async restart(meanwhile) {
      await server.kill();
      await meanwhile?.();
      await server.start();
    },
    wipe() {
      for (const name of readdirSync(folder.path)) rmSync(join(folder.path, name), { recursive: true });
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
  return startServer('nats', ({ path, env }, port, folder) =>
    spawn(path, ['-js', '-a', '127.0.0.1', '-p', port, '-sd', folder, ...more], { env }),
  );
}

export function startRedis(more = []) {
  const flags = ['--bind', '127.0.0.1', '--appendonly', 'yes', '--save', ''];
  return startServer('redis', ({ path, env }, port, folder) =>
    spawn(path, [...flags, '--port', port, '--dir', folder, ...more], { env }),
  );
}

/** `nats` or `redis` as every deployment starts it. */
export function startShippedServer(scheme, settings) {
  return startServer(scheme, ({ path, env }, port, cwd) => {
    const PATH = `${dirname(path)}${delimiter}${env.PATH}`;
    const all = { ...env, PATH, NATS_PORT: port, REDIS_PORT: port, ...settings };
    return spawn('sh', [packageFile('deploy/servers/start.sh'), scheme], { cwd, env: all });
  });
}

/** Both servers, and the flags that name them. */
export async function startServers(more = {}) {
  const [nats, redis] = await Promise.all([startNats(more.nats), startRedis(more.redis)]);
  return {
    nats,
    redis,
    flags: ['--nats', nats.url, '--redis', redis.url],
    stop: () => Promise.all([nats.stop(), redis.stop()]),
  };
}
