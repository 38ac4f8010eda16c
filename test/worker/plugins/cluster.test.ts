import { afterAll, expect, it } from 'vitest';
import { startCli } from '../../support/cli.ts';
import { pluginFolder } from '../../support/plugins.ts';
import { startServers } from '../../support/servers.ts';
import { until } from '../../support/until.ts';

const [here, there] = [pluginFolder(), pluginFolder()];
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
