/** Checks deploy/ with each format's own validator. It starts no container, cluster or VM. */
import assert from 'node:assert';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseAllDocuments } from 'yaml';
import { messageOf } from '../shared/errors.ts';

/** Large, and of use only here, so they are installed for the length of this script. */
const NPM_VALIDATORS = ['kubernetes-models@5.1.0', '@kubernetes-models/keda@2.0.0', 'dockerfile-utils@0.16.3'];
const PASSWORDS = { NATS_PASSWORD: 'only-for-this-check', REDIS_PASSWORD: 'only-for-this-check' };

const scratch = mkdtempSync(join(tmpdir(), 'protosift-'));

function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}): { stdout: string; stderr: string } {
  const result = spawnSync(program, args, { encoding: 'utf8', env: { ...process.env, ...env } });
  if (result.error) throw new Error(`cannot run ${program}: ${result.error.message}`);
  if (result.status !== 0) throw new Error(result.stderr + result.stdout);
  return result;
}

function filesIn(folder: string, ending: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
}

function checkCompose(): void {
  const isPlugin = spawnSync('docker', ['compose', 'version']).status === 0;
  const args = ['--file', 'deploy/compose.yaml', 'config', '--quiet'];
  const config = (env: NodeJS.ProcessEnv) =>
    isPlugin ? run('docker', ['compose', ...args], env) : run('docker-compose', args, env);
  config(PASSWORDS);
  for (const name of Object.keys(PASSWORDS)) {
    assert.throws(() => config({ ...PASSWORDS, [name]: '' }), new RegExp(name), `an empty ${name} was accepted`);
  }
}

function checkUnits(): void {
  // The validator wants each command to exist.
  for (const file of filesIn('deploy/vm', '.service')) {
    const text = readFileSync(file, 'utf8').replace('/usr/local/bin/protosift', process.execPath);
    writeFileSync(join(scratch, basename(file)), text);
  }
  mkdirSync(join(scratch, 'protosift-worker.service.d'));
  copyFileSync('deploy/vm/power-off.conf', join(scratch, 'protosift-worker.service.d/power-off.conf'));
  // An unknown setting is only a warning to it.
  const { stderr } = run('systemd-analyze', ['verify', ...filesIn(scratch, '.service')]);
  assert.doesNotMatch(stderr, /protosift/);
}

async function checkKubernetes(): Promise<void> {
  const objects = parseAllDocuments(run('kubectl', ['kustomize', 'deploy']).stdout).map((document) => document.toJS());
  // Only a module in the scratch folder can import what is installed there.
  writeFileSync(join(scratch, 'load.mjs'), 'export const load = (name) => import(name);');
  const { load } = await import(pathToFileURL(join(scratch, 'load.mjs')).href);
  for (const object of objects) {
    const models = object.apiVersion.startsWith('keda.sh/') ? '@kubernetes-models/keda' : 'kubernetes-models';
    const module = await load(`${models}/${object.apiVersion}/${object.kind}`);
    new module[object.kind](object).validate();
  }
}

const checks: Record<string, () => unknown> = {
  'shell scripts': () =>
    run(
      'shellcheck',
      ['deploy/servers', 'deploy/vm'].flatMap((folder) => filesIn(folder, '.sh')),
    ),
  Dockerfile: () => run(join(scratch, 'node_modules/.bin/dockerfile-utils'), ['lint', 'deploy/Dockerfile']),
  compose: checkCompose,
  'systemd units': checkUnits,
  'cloud-init': () => run('cloud-init', ['schema', '--config-file', 'deploy/vm/cloud-init.yaml']),
  Kubernetes: checkKubernetes,
};

try {
  run('npm', ['install', '--prefix', scratch, '--ignore-scripts', '--no-audit', ...NPM_VALIDATORS]);
  for (const [name, check] of Object.entries(checks)) {
    try {
      await check();
      console.log(`ok      ${name}`);
    } catch (error) {
      console.log(`FAILED  ${name}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}
