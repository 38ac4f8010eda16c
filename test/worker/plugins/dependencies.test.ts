import { createHash } from 'node:crypto';
import { chmodSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { namedPlugins } from '../../../api/options/plugins.ts';
import { hashBytes, hashValue } from '../../../shared/hash.ts';
import { pluginFolder } from '../../support/plugins.ts';
import { pythonWith } from '../../support/python.ts';

const { path, write, writeStudy, run } = pluginFolder();
const python = pythonWith('numpy');
const find = async (target) => (await namedPlugins([join(path, target)], python))[0];
const filesOf = ({ files }) => files.map((file) => basename(file.path));

/** Checks that `edit` gives the plug-in another version. */
async function expectNewVersion(target, edit) {
  const { version } = await find(target);
  edit();
  expect((await find(target)).version).not.toBe(version);
}

describe('a JavaScript plug-in', () => {
  write('app/package.json', '{"imports": {"#size": "./size.mjs"}}');
  write('app/node_modules/sizes/package.json', '{"main": "index.js"}');
  write('app/node_modules/sizes/index.js', "exports.size = require('./inner.js');");
  write('app/node_modules/sizes/inner.js', 'module.exports = 1;');
  write('app/size.mjs', 'export const size = 1;');
  write('app/size.txt', '1');

  it.each([
    ['absolute.mjs', `import ${JSON.stringify(join(path, 'app/size.mjs'))};`, 'size.mjs'],
    ['alias.mjs', "import '#size';", 'size.mjs'],
    ['alias.ts', "import { size } from '#size'; size.toFixed();", 'size.mjs'],
    ['computed.mjs', "await import('.' + '/size.mjs');", 'size.mjs'],
    ['package.mjs', "import 'sizes';", 'node_modules/sizes/inner.js'],
    [
      'reads.mjs',
      "import { readFile } from 'fs/promises'; await readFile(new URL('size.txt', import.meta.url));",
      'size.txt',
    ],
  ])('%s has a new version when what it loads is edited', async (name, line, edited) => {
    write(`app/${name}`, `${line}\nexport default () => [];`);
    const file = `app/${edited}`;
    await expectNewVersion(`app/${name}`, () => write(file, `${readFileSync(join(path, file))} `));
  });

  it('has the same version in another folder, and lists all that a copy needs', async () => {
    for (const folder of ['one', 'deeper/two']) {
      write(`${folder}/package.json`, '{"imports": {"#size": "./lib/size.mjs"}}');
      write(`${folder}/lib/size.mjs`, 'export const size = 1;');
      write(`${folder}/mine.mjs`, "import '#size';\nexport default () => [];");
    }
    const one = await find('one/mine.mjs');
    expect(filesOf(one)).toEqual(['mine.mjs', 'size.mjs', 'package.json']);
    expect((await find('deeper/two/mine.mjs')).version).toBe(one.version);
  });

  it('stops the run when a call loads what its hash lacks, until the study lists that', async () => {
    write('app/late.mjs', "export default async (X) => [...X.keys()].slice((await import('#size')).size);");
    write('app/size.mjs', 'export const size = 15;');
    const stopped = await run(writeStudy('late', ['{plugin: app/late.mjs}']));
    expect(stopped.stderr).toMatch(/it read .*size\.mjs, which its hash does not cover; list that under "files"/);
    expect(stopped.status).toBe(1);

    const study = writeStudy('late', ['{plugin: app/late.mjs, files: [app/size.mjs]}']);
    expect((await run(study)).scores['late/1nn'].compression).toBe(0.2);
    write('app/size.mjs', 'export const size = 30;');
    expect((await run(study)).scores['late/1nn'].compression).toBe(0.4);
  });
});

describe.skipIf(!python)('a Python plug-in', () => {
  vi.stubEnv('PYTHONPATH', join(path, 'site-packages'));
  afterAll(() => vi.unstubAllEnvs());

  function install(name, version, code = '', requires = '') {
    write(`site-packages/${name}/__init__.py`, code);
    write(`site-packages/${name}-0.dist-info/METADATA`, `Name: ${name}\nVersion: ${version}\n${requires}`);
    const hash = createHash('sha256').update(code).digest('base64url');
    write(`site-packages/${name}-0.dist-info/RECORD`, `${name}/__init__.py,sha256=${hash},${code.length}\n`);
  }
  const SELECT = 'def select(X, y): return [0]';

  it('keeps the version of release 0.1.0 if it is self-contained', async () => {
    const source = 'import numpy as np\ndef select(X, y):\n    import json, rows\n    return rows.ROWS';
    write('plain/mine.py', source);
    write('plain/rows.py', 'ROWS = [0]');
    const { version, environment } = await find('plain/mine.py');
    const files = [
      ['mine.py', hashBytes(source)],
      ['rows.py', hashBytes('ROWS = [0]')],
    ];
    const { numpy, python } = environment;
    expect(version).toBe(hashValue(['python', true, { numpy, python }, files, 'select'], 16));
  });

  it('has another version than in release 0.1.0 if it is a pipeline, whose results were wrong', async () => {
    const source = 'class Pipeline:\n    steps = []\n    def fit_resample(self, X, y): pass\nchain = Pipeline()';
    write('chained.py', source);
    const { version, environment } = await find('chained.py:chain');
    expect(version).not.toBe(
      hashValue(['python', true, environment, [['chained.py', hashBytes(source)]], 'chain'], 16),
    );
  });

  it.each([
    ['in try', `try:\n    import extra\nexcept ImportError: pass\n${SELECT}`],
    ['in a function', 'def select(X, y):\n    import extra'],
    ['by a computed name', `import importlib\nimportlib.import_module("ex" + "tra")\n${SELECT}`],
  ])('has a new version when a package that it imports %s is upgraded', async (_, source) => {
    install('extra', '1');
    write('imports.py', source);
    await expectNewVersion('imports.py', () => install('extra', '2'));
  });

  it('has a new version when an installed file is edited, or one that was copied in by hand', async () => {
    install('patched', '1', 'SIZE = 1');
    write('site-packages/copied.py', '__version__ = "1"');
    write('edits.py', `import patched, copied\n${SELECT}`);
    await expectNewVersion('edits.py', () => write('site-packages/patched/__init__.py', 'SIZE = 2'));
    await expectNewVersion('edits.py', () => write('site-packages/copied.py', '__version__ = "1" '));
  });

  it('has a new version when a file that it reads while loading is edited', async () => {
    write('size.txt', '1');
    write('loads.py', `import numpy as np\nnp.loadtxt(__file__.replace("loads.py", "size.txt"))\n${SELECT}`);
    await expectNewVersion('loads.py', () => write('size.txt', '2'));
  });

  it.each([
    ['sys.path.insert(0, "lib"); import hidden', /it read .*hidden\.py, which its hash does not cover/],
    ['open("size.txt").read()', /it read .*size\.txt, which its hash does not cover/],
    ['__import__("extra")', /it loaded extra, which its hash does not cover; import that at the top/],
  ])('stops the run, and stores no failure, when a call does %s', async (line, message) => {
    write('lib/hidden.py', '');
    write('size.txt', '1');
    install('extra', '1');
    write('late.py', `import sys\ndef select(X, y):\n    ${line}\n    return [0]`);
    const { status, stderr } = await run(writeStudy('stops', ['{python: late.py}']), '--python', python);
    expect(stderr).toMatch(message);
    expect(status).toBe(1);
    expect(readFileSync(join(path, 'stops.yaml.out/store/results.journal'), 'utf8')).not.toContain('failure');
  });

  it('may use temporary files, and is not given results that an indirect package of another version computed', async () => {
    install('inner', '1');
    install('outer', '1', 'def size():\n    import inner\n    return 15', 'Requires-Dist: inner>=1');
    write(
      'scratch.py',
      `import outer, tempfile, numpy as np
def select(X, y):
    file = tempfile.mkdtemp(dir=".") + "/rows.npy"
    np.save(file, np.arange(outer.size(), len(y)))
    return np.load(file)`,
    );
    const study = writeStudy('scratch', ['{python: scratch.py}']);
    expect((await run(study, '--python', python)).scores['scratch/1nn'].compression).toBe(0.2);
    install('inner', '2');
    const { status, stderr } = await run(study, '--python', python);
    expect(stderr).toMatch(/results of scratch were computed with inner 1, and this Python has inner 2.*--recompute/);
    expect(status).toBe(2);
  });

  it('stops a local run whose Python breaks, and stores no failure', async () => {
    const wrapper = write('python.sh', `#!/bin/sh\n[ -e used ] && exit 9\n: > used\nexec "${python}" "$@"`);
    chmodSync(wrapper, 0o755);
    write('sound.py', SELECT);
    const { status, stderr } = await run(writeStudy('broken', ['{python: sound.py}']), '--python', wrapper);
    expect(stderr).toMatch(/cannot be loaded by .*python\.sh[\s\S]*ended with status 9/);
    expect(status).toBe(1);
    expect(readFileSync(join(path, 'broken.yaml.out/store/results.journal'), 'utf8')).not.toContain('failure');
  });
});
