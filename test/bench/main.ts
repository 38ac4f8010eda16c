// Usage: PROTOSIFT_REFERENCE=DIR npm run bench [-- PART...]. Run it on an idle machine.
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { unknownName } from '../../shared/errors.ts';
import { peerPython } from '../support/python.ts';
import { hasReference } from '../support/reference.ts';
import { commands, everySelector, readers } from './commands.ts';
import { estimates, slowPlugin } from './dispatch.ts';
import { formats } from './formats.ts';
import { guidedCost, guidedMillion } from './guided-cost.ts';
import { fashion, millions, selectThreads, wideNoise, wideStudy } from './large.ts';
import { launch } from './launch.ts';
import { pythonClient } from './python-client.ts';
import { shrinkTimes } from './shrink-times.ts';
import { baselines, everyClassifier, stages } from './stages.ts';
import { nested, settings, sweeps, yardstick } from './sweeps.ts';

const script =
  (name, ...more) =>
  () => {
    const args = [...process.execArgv, join(import.meta.dirname, name), ...more];
    if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  };

const PARTS = {
  yardstick,
  nested,
  sweeps,
  settings,
  stages,
  baselines,
  boosting: () => script('../conformance/against-lightgbm.ts', peerPython('all'))(),
  classifiers: everyClassifier,
  selectors: everySelector,
  readers,
  formats,
  commands,
  fashion,
  'wide-noise': wideNoise,
  'select-threads': selectThreads,
  millions,
  'wide-study': wideStudy,
  advise: script('advise.ts'),
  shrink: shrinkTimes,
  'shrink-quality': script('shrink-quality.ts'),
  guided: guidedCost,
  'guided-million': guidedMillion,
  'guided-quality': script('guided-quality.ts'),
  suspects: script('suspects.ts'),
  python: pythonClient,
  bridge: script('bridge.ts'),
  cluster: script('cluster.ts'),
  launch,
  estimates,
  'slow-plugin': slowPlugin,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = wanted.find((name) => !(name in PARTS));
if (unknown || !hasReference) {
  const noReference =
    'Set PROTOSIFT_REFERENCE to the folder with the datasets and the Python peers (see docs/results/performance.md).';
  console.error(unknown ? unknownName('benchmark', unknown, Object.keys(PARTS)) : noReference);
  process.exit(2);
}
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const name of wanted) {
  // A part that fails does not keep the others from running.
  try {
    await PARTS[name]();
  } catch (error) {
    console.error(`The part ${name} failed:`, error);
    process.exitCode = 1;
  }
}
