import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { globSync } from 'tinyglobby';
import { InputError } from '../../shared/errors.ts';
import { packageFile } from '../../shared/package-files.ts';
import { ownFiles } from '../../shared/plugins/dependencies.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { importsOf, packagesOf } from './npm-packages.ts';

const WORKER_ENTRY_POINTS = ['agent.js', 'thread-entry.cjs', 'child.js', 'list-exports.js', 'module-hooks.js'];
const WORKER_FILES = [
  'package.json',
  'dist/code-hash',
  'dist/kernels/*.wasm',
  'shared/plugins/**/*.py',
  'coordinator/fleet/unpack.cjs',
];
/** What runs of our own dependencies. Of a plug-in's, anything might. */
const RUNNING_FILES = ['**/*.{js,cjs,mjs,json,wasm,node,mem}', '!**/{test,tests,docs,examples,benchmark}/**'];
const ALL_FILES = ['**', '!**/*.{d.ts,map,md}'];
/** In base64 they must fit into one string. */
const MAX_PLUGIN_MB = 200;

/** Something that a host keeps in its cache, under a name that changes with its content. */
export interface Archive {
  name: string;
  /** Made when the first host needs it. */
  gzipped(): Promise<Buffer>;
}

function archiveOf(name: string, content: () => Buffer, level?: number): Archive {
  let gzipped: Promise<Buffer> | undefined;
  return { name, gzipped: () => (gzipped ??= promisify(gzip)(content(), { level })) };
}

/** From the source of each path. `unpack.cjs` reads it. */
function pack(kind: string, sources: ReadonlyMap<string, string>): Archive {
  const files = [...sources.keys()].sort().map((path) => ({ path, bytes: readFileSync(sources.get(path) as string) }));
  const index = JSON.stringify(files.map(({ path, bytes }) => [path, bytes.length]));
  const content = Buffer.concat([Buffer.from(`${index}\n`), ...files.map(({ bytes }) => bytes)]);
  return archiveOf(`${kind}-${createHash('sha256').update(content).digest('hex').slice(0, 16)}`, () => content);
}

function packageFiles(importers: readonly string[], patterns: string[]): [path: string, source: string][] {
  return [...packagesOf(importers)].flatMap(([folder, source]) =>
    globSync(patterns, { cwd: source, ignore: ['node_modules/**'] }).map((path): [string, string] => [
      join(folder, path),
      join(source, path),
    ]),
  );
}

/** What a worker needs of this installation, with the packages that it imports. */
export function packBuild(): Archive {
  const root = dirname(packageFile('package.json'));
  const modules = new Set(WORKER_ENTRY_POINTS.map((name) => join(root, 'dist', name)));
  for (const module of modules) {
    const imported = importsOf(module).filter((specifier) => /^\..*\.js$/.test(specifier));
    for (const path of imported.map((name) => join(dirname(module), name)).filter(existsSync)) modules.add(path);
  }
  const own = [...modules, ...globSync(WORKER_FILES, { cwd: root, absolute: true })];
  const located = own.map((source): [string, string] => [relative(root, source), source]);
  return pack('build', new Map([...located, ...packageFiles([...modules], RUNNING_FILES)]));
}

/** Each file keeps its whole path, so that relative imports hold. An npm package goes whole, since it may load more later. */
export function packPlugins(plugins: readonly LocalPlugin[]): Archive {
  const paths = plugins.flatMap(ownFiles).map(({ path }) => path);
  const scripts = paths.filter((path) => /\.[cm]?[jt]s$/.test(path));
  const sources = new Map([
    ...paths.map((path): [string, string] => [path, path]),
    ...packageFiles(scripts, ALL_FILES),
  ]);
  const megabytes = [...sources.values()].reduce((sum, source) => sum + statSync(source).size, 0) / 1e6;
  if (megabytes <= MAX_PLUGIN_MB) return pack('plugins', sources);
  throw new InputError(
    `the plug-ins' files take ${Math.ceil(megabytes)} MB, and at most ${MAX_PLUGIN_MB} MB are sent to a host; ` +
      'put them on the hosts and start "protosift worker" there',
  );
}

/** The running Node.js. Hashing its 100 MB would slow every start, so its version and size name it. */
export function packNode(): Archive {
  const { version, platform, arch, execPath } = process;
  return archiveOf(`node-${version}-${platform}-${arch}-${statSync(execPath).size}`, () => readFileSync(execPath), 1);
}
