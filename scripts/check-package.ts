// Installs the package as a user would, in an empty folder, and uses each of its faces.
// With an argument, such as a git URL, it installs that instead of this checkout's tarball.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

const python = process.env.PROTOSIFT_PYTHON ?? 'python3';
const folder = mkdtempSync(join(tmpdir(), 'protosift-package-'));
const PATH = join(folder, 'node_modules', '.bin') + delimiter + process.env.PATH;
const HALVING_STUDY = 'datasets: [builtin:iris]\nfolds: 3\nclassifiers: [1nn]\nselectors:';

const FILES = {
  'package.json': '{ "private": true, "type": "module" }',
  'halve.ts': `import type { SelectorPlugin } from 'protosift';
const halve: SelectorPlugin<{ step: number }> = (X, _y, { step }) => X.map((_, row) => row % step === 0);
export default halve;`,
  'halve.py': 'def select(X, y, seed, step):\n    return range(0, len(y), step)\n',
  'client.py': `import sys
sys.path.insert(0, "site")
from protosift import Selector
print(Selector("halve.py", step=2, shuffle=False).fit([[0.5], [1.5], [4.5]], [0, 0, 1]).sample_indices_.tolist())`,
  'typescript.yaml': `${HALVING_STUDY} [{ plugin: ./halve.ts, step: 2, label: half }]`,
  'python.yaml': `${HALVING_STUDY} [{ python: ./halve.py:select, step: 2, label: half }]`,
  'use.mts': `import { compareScores, loadDataset, runStudy, select } from 'protosift';
const { rows } = await select(await loadDataset('builtin:iris'), { method: 'random', keep: 0.2 });
const { complete } = await runStudy({ datasets: ['builtin:iris'], selectors: ['enn'], classifiers: ['1nn'], folds: 2 });
const { ranks } = compareScores({ methods: ['a', 'b'], datasets: ['d', 'e'], scores: [[1, 2], [3, 4]] });
// @ts-expect-error: the declarations are real, and not any.
export const wrong: string = ranks.a;
console.log(rows?.length, complete, ranks.a);`,
};

function run(command: string, args: string[], cwd = folder): string {
  const start = performance.now();
  const env = { ...process.env, PROTOSIFT_NATS: undefined, PROTOSIFT_REDIS: undefined, PATH };
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  const line = [command, ...args].join(' ');
  assert.equal(status, 0, `${line}\n${error ?? stdout + stderr}`);
  console.log(`ok  ${line} (${((performance.now() - start) / 1_000).toFixed(1)} s)`);
  return stdout;
}

function scoresOf(study: string, ...flags: string[]): string {
  run('npx', ['--no', 'protosift', 'run', study, '--out', `${study}.out`, ...flags]);
  return readFileSync(join(folder, `${study}.out`, 'scores.csv'), 'utf8');
}

function tarball(): string {
  run('npm', ['pack', '--pack-destination', folder], '.');
  return join(folder, readdirSync(folder).filter((name) => name.endsWith('.tgz'))[0]);
}

try {
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);
  run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', process.argv[2] ?? tarball()]);
  assert.match(scoresOf('demo'), /,none,.*,complete/);

  // Without Node's own types, and with the package's declarations checked too.
  run(resolve('node_modules/.bin/tsc'), [
    '--strict',
    '--module',
    'nodenext',
    '--outDir',
    'built',
    'use.mts',
    'halve.ts',
  ]);
  assert.equal(run('node', ['built/use.mjs']), '30 true 2\n');

  const halved = scoresOf('typescript.yaml');
  assert.match(halved, /^builtin:iris,half,1nn,0\.9\d*,0\.5,/m);
  if (spawnSync(python, ['-c', 'import numpy, pip, setuptools']).status === 0) {
    assert.equal(scoresOf('python.yaml', '--python', python), halved);
    const offline = ['--no-build-isolation', '--no-index', '--no-deps'];
    run(python, ['-m', 'pip', 'install', ...offline, '--target', 'site', './node_modules/protosift/python']);
    assert.equal(run(python, ['client.py']), '[0, 2]\n');
  } else console.log(`skipped Python: ${python} lacks NumPy, pip or setuptools; PROTOSIFT_PYTHON names another`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
