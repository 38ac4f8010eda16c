import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { processesIn } from '../support/processes.ts';
import { faultySelector, Rig } from '../support/rig.ts';
import { serverEnvironment } from '../support/server-binaries.ts';
import { SshHosts } from '../support/ssh-hosts.ts';
import { until } from '../support/until.ts';

/** Six results of the faulty plug-in, each one call. */
export const STUDY = { selectors: [faultySelector(2), 'enn'], classifiers: ['naive-bayes'] };

/** A Python plug-in with a module of its own, and a TypeScript one with a data file and an npm package. */
export const PLUGIN_STUDY = {
  selectors: [faultySelector(2), { python: './methods/mine.py' }, { plugin: './thin.ts', files: ['step.json'] }],
  classifiers: ['naive-bayes', 'c4.5', 'libsvm', 'ml-knn'],
};
const PLUGIN_FILES = {
  'methods/mine.py':
    'import numpy as np\nfrom helper import STEP\ndef select(X, y, seed):\n    return np.arange(0, len(y), STEP)\n',
  'methods/helper.py': 'STEP = 2\n',
  'thin.ts': `import { readFileSync } from 'node:fs';
import divides from 'divides';
const step: number = JSON.parse(readFileSync('step.json', 'utf8'));
export default (X: number[][]) => X.map((_, row) => !divides(step, row));`,
  'step.json': '4',
  'node_modules/divides/package.json': '{ "name": "divides" }',
  'node_modules/divides/index.js': "module.exports = (a, b) => require('./late.js')(b, a) === 0;",
  'node_modules/divides/late.js': 'module.exports = (a, b) => a % b;',
};

/** A rig whose commands have a temporary folder and a cluster of their own, and the hosts' Python. */
export async function openRig(hosts, settings = {}) {
  const own = scratchFolder();
  const env = {
    ...serverEnvironment(),
    ...{ TMPDIR: own.path, PROTOSIFT_CLUSTER: `${own.path}/cluster` },
    ...{ FAULTY_FOLDER: hosts.controls, PROTOSIFT_PYTHON: hosts.python },
    ...settings.env,
  };
  const rig = await Rig.open({ study: STUDY, ...settings, env });
  for (const [path, text] of Object.entries(PLUGIN_FILES)) {
    mkdirSync(rig.at(`${path}/..`), { recursive: true });
    writeFileSync(rig.at(path), text);
  }
  const processes = () => processesIn(own.path, hosts.at('hosts'));
  const forgetCalls = () => rmSync(`${hosts.controls}/calls.log`, { force: true });
  forgetCalls();
  onTestFinished(async () => {
    if (existsSync(env.PROTOSIFT_CLUSTER)) await rig.start(['cluster', 'down', '--force']).finished;
    await rig.close();
    own.remove();
  });

  return Object.assign(rig, {
    processes,
    cluster: (...args) => rig.start(['cluster', ...args]).finished,
    /** Lets `count` calls pass, and resolves when `waiting` more have begun. */
    holdAfter(count, waiting = 1) {
      rig.control({ allowed: count });
      return until(`${waiting} call(s) wait`, () => rig.calls().length >= count + waiting, 180_000);
    },
    async local() {
      const { status, stderr } = await rig.run('--local', '--threads', '1', '--out', 'local').finished;
      if (status !== 0) throw new Error(stderr);
      forgetCalls();
      return rig.outcome('local');
    },
    nothingIsLeft: () =>
      until('no process or file is left', () => processes().length === 0 && readdirSync(own.path).length === 0).catch(
        () => {
          throw new Error(
            `Left: ${[...processes().map(({ command }) => command), ...readdirSync(own.path)].join('\n')}`,
          );
        },
      ),
  });
}

/** For a file's tests. Gives an object that stands for the hosts once they are open. */
export function useHosts(prepare) {
  const shared = {};
  beforeAll(async () => {
    shared.hosts = await SshHosts.open();
    await prepare?.(shared.hosts);
  });
  afterAll(() => shared.hosts?.close());
  return shared;
}
