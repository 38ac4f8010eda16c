import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { startCli } from '../../support/cli.ts';
import { pluginFolder } from '../../support/plugins.ts';
import { pythonWith } from '../../support/python.ts';
import { startServers } from '../../support/servers.ts';
import { until } from '../../support/until.ts';

const [here, there] = [pluginFolder(), pluginFolder()];
const python = pythonWith('numpy');
const servers = await startServers();
const workers = [];

afterAll(async () => {
  for (const { child } of workers) child.kill('SIGKILL');
  await servers.stop();
});

function startWorker(...plugins) {
  const flags = plugins.flatMap((plugin) => ['--plugin', plugin]);
  workers.push(startCli(['worker', '--threads', '1', ...servers.flags, ...flags], { cwd: there.path }));
  return workers.at(-1);
}

it('a worker serves a run only when its own plug-ins have the same hashes', async () => {
  for (const { write, writeStudy } of [here, there]) {
    write('plain.mjs', 'export const every = (X, y, { step }) => X.map((_, row) => row % step === 0);');
    write('rows.json', '[0, 1, 2]');
    write(
      'reads.mjs',
      "import fs from 'node:fs';\nexport default () => JSON.parse(fs.readFileSync(new URL('rows.json', import.meta.url)));",
    );
    writeStudy('reads', ['{plugin: ./reads.mjs, files: [rows.json]}']);
  }
  const study = here.writeStudy('both', [
    '{plugin: ./plain.mjs, step: 5}',
    '{plugin: ./reads.mjs, files: [rows.json]}',
  ]);
  const running = here.run(study, ...servers.flags);

  there.write('stale/plain.mjs', 'export const every = (X) => X.keys();');
  const unfit = [startWorker(), startWorker('stale/plain.mjs', 'reads.yaml')];
  await until('both skip the run', () => unfit.every(({ stderr }) => stderr.includes('skipping run both')));
  await until('status says why', async () =>
    /no worker can serve it.*hash of \.\/plain\.mjs/.test((await here.cli('status', 'both', ...servers.flags)).stdout),
  );

  startWorker('plain.mjs', 'reads.yaml');
  const { status, scores } = await running;
  expect(status).toBe(0);
  expect([scores['every(step=5)/1nn'].compression, scores['reads/1nn'].compression]).toEqual([0.8, 0.96]);
});

it('a worker whose copy is edited in mid-run withdraws, says why, and fails no result', async () => {
  const source = `import fs from 'node:fs';
    export default async (X) => {
      fs.writeFileSync('called', '');
      while (!fs.existsSync('go')) await new Promise((resolve) => setTimeout(resolve, 10));
      return [...X.keys()].slice(15);
    };`;
  for (const { write } of [here, there]) write('waits.mjs', source);
  there.write('sound/waits.mjs', source);
  const running = here.run(here.writeStudy('edited', ['{plugin: ./waits.mjs}']), ...servers.flags);
  const edited = startWorker('waits.mjs');
  await until('it is called', () => existsSync(join(there.path, 'called')));
  there.write('waits.mjs', 'export default () => [];');
  there.write('go', '');
  await until('it withdraws', () => /skipping run edited.*waits\.mjs was changed/.test(edited.stderr));
  await until('status says why', async () =>
    /no worker can serve it.*was changed/.test((await here.cli('status', 'edited', ...servers.flags)).stdout),
  );

  startWorker('sound/waits.mjs');
  const { status, scores } = await running;
  expect([status, scores['waits/1nn'].compression]).toEqual([0, 0.2]);
});

it.skipIf(!python)('a worker with another Python names both versions', async () => {
  for (const { write } of [here, there]) write('first.py', 'def select(X, y): return [0]');
  const older = there.write('older/sitecustomize.py', 'import platform\nplatform.python_version = lambda: "3.9.99"');
  await here.cli(
    'run',
    here.writeStudy('other', ['{python: first.py}']),
    '--python',
    python,
    '--detach',
    ...servers.flags,
  );
  const flags = ['--threads', '1', '--plugin', 'first.py', '--python', python, ...servers.flags];
  const worker = startCli(['worker', ...flags], { cwd: there.path, env: { PYTHONPATH: join(older, '..') } });
  workers.push(worker);
  await until('it says so', () =>
    /first\.py needs python 3\.[\d.]+, and the worker has python 3\.9\.99/.test(worker.stderr),
  );
});
