import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { packageFile } from '../../shared/package-files.ts';

const UNPACKED = join(dirname(packageFile('package.json')), '.servers');
const PACKAGES = ['nats-server', 'redis-server', 'redis-tools', 'libjemalloc2', 'liblzf1', 'libatomic1'];

function find(program) {
  const folders = [
    ...process.env.PATH.split(delimiter),
    '/usr/sbin',
    join(UNPACKED, 'usr/bin'),
    join(UNPACKED, 'usr/sbin'),
  ];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** Debian's and Ubuntu's own packages, unpacked without root. */
function unpack() {
  const work = `${UNPACKED}/download`;
  rmSync(UNPACKED, { recursive: true, force: true });
  for (const folder of ['lists/partial', 'cache/archives/partial']) mkdirSync(join(work, folder), { recursive: true });
  const run = (program, ...args) => execFileSync(program, args, { cwd: work, stdio: 'pipe' });
  const apt = ['-o', `Dir::State::Lists=${work}/lists`, '-o', `Dir::Cache=${work}/cache`];
  run('apt-get', ...apt, 'update');
  run('apt-get', ...apt, 'download', ...PACKAGES);
  for (const file of readdirSync(work).filter((name) => name.endsWith('.deb'))) run('dpkg', '-x', file, 'root');
  renameSync(join(work, 'root/usr'), join(UNPACKED, 'usr'));
  rmSync(work, { recursive: true });
}

/** The path and environment of `nats-server` or `redis-server`: from PATH, else unpacked into `.servers`. */
export function serverBinary(program) {
  try {
    if (!find(program)) unpack();
  } catch {
    throw new Error(
      'The tests need nats-server and redis-server on PATH: "apt install nats-server redis-server" or "brew install nats-server redis".',
    );
  }
  const path = find(program);
  if (!path.startsWith(UNPACKED)) return { path, env: process.env };
  const libraries = readdirSync(join(UNPACKED, 'usr/lib')).map((name) => join(UNPACKED, 'usr/lib', name));
  return { path, env: { ...process.env, LD_LIBRARY_PATH: libraries.join(delimiter) } };
}

/** Vitest's global set-up, so that test files do not race to unpack. */
export function setup() {
  try {
    for (const program of ['nats-server', 'redis-server']) serverBinary(program);
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}
