import { execSync } from 'node:child_process';
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { bundledPackages, hashFiles, workerSources } from './code-hash.ts';

const ENTRY_POINTS = {
  index: 'api/index.ts',
  cli: 'cli/commands/main.ts',
  agent: 'api/cluster/fleet-agent.ts',
  cluster: 'api/fleet-daemon.ts',
  thread: 'worker/thread.ts',
  child: 'worker/child.ts',
  'list-exports': 'shared/plugins/list-exports.ts',
  'module-hooks': 'shared/plugins/module-hooks.ts',
};
const ASSEMBLY = 'shared/numeric/kernels/assembly';
const KERNEL_FLAGS = ['-O3', '--runtime', 'stub', '--enable', 'simd', '--noAssert', '--use', 'abort='];
/** For a kernel called `shared-NAME`, whose instances on several threads are given one memory. */
const SHARED_FLAGS = '--enable threads --importMemory --sharedMemory --initialMemory 1 --maximumMemory 65536'.split(
  ' ',
);

/** Each `NAME.kernel.ts` becomes `dist/kernels/NAME.wasm`. The compiler is slow, so unchanged sources are skipped. */
async function buildKernels(): Promise<void> {
  const stamp = `dist/kernels/${hashFiles(globSync([`${ASSEMBLY}/*.ts`, 'scripts/build.ts']))}.stamp`;
  if (existsSync(stamp)) return;
  rmSync('dist/kernels', { recursive: true, force: true });
  mkdirSync('dist/kernels', { recursive: true });
  const asc = await import('assemblyscript/asc');
  for (const source of globSync(`${ASSEMBLY}/*.kernel.ts`)) {
    const target = `dist/kernels/${basename(source, '.kernel.ts')}.wasm`;
    const flags = [...KERNEL_FLAGS, ...(basename(source).startsWith('shared-') ? SHARED_FLAGS : [])];
    const { error, stderr } = await asc.main([source, '--outFile', target, ...flags]);
    if (error) throw new Error(stderr.toString());
  }
  writeFileSync(stamp, '');
}

async function buildProgram(): Promise<void> {
  rmSync('dist/chunks', { recursive: true, force: true });
  const { metafile } = await build({
    metafile: true,
    entryPoints: ENTRY_POINTS,
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    // The others are compiled in: @stdlib's functions come as hundreds of files, which would slow every report.
    external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
    format: 'esm',
    platform: 'node',
    target: 'node20',
    logLevel: 'warning',
  });
  copyFileSync('worker/thread-entry.cjs', 'dist/thread-entry.cjs');
  chmodSync('dist/cli.js', 0o755);
  const packages = bundledPackages();
  writeFileSync('dist/bundled-packages.json', JSON.stringify(packages));
  writeFileSync('dist/code-hash', hashFiles(workerSources(metafile), [packages, KERNEL_FLAGS]));
}

/** The library's declarations. Only a package needs them, so the everyday build leaves them out. */
function buildTypes(): void {
  rmSync('dist/types', { recursive: true, force: true });
  execSync('tsc --project tsconfig.library.json', { stdio: 'inherit' });
}

await buildKernels();
await buildProgram();
if (process.argv.includes('--types')) buildTypes();
