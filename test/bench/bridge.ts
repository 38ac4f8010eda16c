// What a plug-in call costs beyond the plug-in's own work: npx tsx test/bench/bridge.ts [PYTHON]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pluginMethod } from '../../cli/plugin-method.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { setTimeLimit } from '../../worker/plugins/time-limit.ts';
import { scratchFolder } from '../support/cli.ts';

const [ROWS, COLUMNS, CALLS, TARGET_MS] = [5_000, 20, 500, 5];
const SOURCES = {
  'idle.py': `import numpy as np
def select(X, y, seed): return np.arange(len(y))
def prototypes(X, y, seed): return X, y
def classify(X, y, X_test, seed): return y`,
  'idle.mjs': 'export const select = (X, y) => y.keys();',
};
const CASES = [
  ['idle.py:select', 'selector'],
  ['idle.py:prototypes', 'selector'],
  ['idle.py:classify', 'classifier'],
  ['idle.mjs:select', 'selector'],
];

const random = randomStream({ seed: 1 }, 'data');
const x = Float64Array.from({ length: ROWS * COLUMNS }, random.uniform);
const train = {
  rows: ROWS,
  columns: COLUMNS,
  x,
  y: Int32Array.from({ length: ROWS }, () => random.below(3)),
  classCount: 3,
};
const folder = scratchFolder();
for (const [name, source] of Object.entries(SOURCES)) writeFileSync(join(folder.path, name), source);
setTimeLimit({ seconds: 3_600, deadline: Date.now() + 3_600_000 });

console.log(`Milliseconds a call on ${ROWS} x ${COLUMNS} values, over ${CALLS} calls; the target is ${TARGET_MS}.`);
for (const [target, role] of CASES) {
  const { selector, classifier } = await pluginMethod(join(folder.path, target), role, { python: process.argv[2] });
  const times = [];
  for (let call = 0; call < CALLS; call++) {
    const start = performance.now();
    await (role === 'selector'
      ? selector.select(train, {}, { random })
      : classifier.predict(train, train, [{}], random));
    times.push(performance.now() - start);
  }
  const at = (share) => times.toSorted((a, b) => a - b)[Math.floor(share * CALLS)];
  console.log(`${target.padEnd(20)} median ${at(0.5).toFixed(2)}, 90th percentile ${at(0.9).toFixed(2)}`);
  if (at(0.5) >= TARGET_MS) process.exitCode = 1;
}
folder.remove();
