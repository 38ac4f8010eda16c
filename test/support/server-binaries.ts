import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { libraryPath, unpackPackages } from './debian-packages.ts';

const PACKAGES = ['nats-server', 'redis-server', 'redis-tools', 'libjemalloc2', 'liblzf1', 'libatomic1'];

const find = (program, folders) => folders.map((folder) => join(folder, program)).find((path) => existsSync(path));

/** The path and environment of `nats-server` or `redis-server`: from PATH, else unpacked into `.servers`. */
export function serverBinary(program) {
  const path = find(program, [...process.env.PATH.split(delimiter), '/usr/sbin']);
  if (path) return { path, env: process.env };
  try {
    const root = unpackPackages('servers', PACKAGES);
    const env = { ...process.env, LD_LIBRARY_PATH: libraryPath(root) };
    return { path: find(program, [join(root, 'usr/bin'), join(root, 'usr/sbin')]), env };
  } catch {
    throw new Error(
      'The tests need nats-server and redis-server on PATH: "apt install nats-server redis-server" or "brew install nats-server redis".',
    );
  }
}

/** The variables with which a command finds both servers. */
export function serverEnvironment() {
  const binaries = ['nats-server', 'redis-server'].map(serverBinary);
  return {
    PATH: [process.env.PATH, ...binaries.map(({ path }) => dirname(path))].join(delimiter),
    LD_LIBRARY_PATH: binaries.map(({ env }) => env.LD_LIBRARY_PATH).findLast(Boolean),
  };
}

/** Vitest's global set-up, so that test files do not race to unpack. */
export function setup() {
  try {
    serverEnvironment();
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}
