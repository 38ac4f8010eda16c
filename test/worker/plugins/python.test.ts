import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findStudyPlugins } from '../../../coordinator/study/plugin-entries.ts';
import { readStudyFile } from '../../../coordinator/study/study-source.ts';
import { overlappingClasses } from '../../../shared/methods/checks/cases.ts';
import { rowArrays } from '../../../shared/methods/classifiers/adapter.ts';
import { randomStream } from '../../../shared/numeric/random.ts';
import { withFinder } from '../../../shared/plugins/finder.ts';
import { hostOf } from '../../../worker/plugins/host.ts';
import { setTimeLimit } from '../../../worker/plugins/time-limit.ts';
import { startCli } from '../../support/cli.ts';
import { pluginFolder } from '../../support/plugins.ts';
import { pythonWith } from '../../support/python.ts';
import { until } from '../../support/until.ts';

const { path, write, writeStudy, run } = pluginFolder();
const context = (seed = 1) => ({ random: randomStream({ seed }, 'selection') });
const request = (target) => ({ language: 'python', target, folder: path });

const python = pythonWith('numpy');
const hasImblearn = python && python === pythonWith('imblearn');

describe.skipIf(!python)('Python plug-ins', () => {
  const find = (targets, role = 'selector') =>
    withFinder(python, async (finder) => {
      const found = [];
      for (const target of targets) found.push(await finder.one(request(target), role));
      return found;
    });

  it.skipIf(!hasImblearn)('gives what TomekLinks and a seeded forest give when Python calls them itself', async () => {
    const [tomek, forest] = await withFinder(python, async (finder) => [
      await finder.one(request('imblearn.under_sampling.TomekLinks'), 'selector'),
      await finder.one(request('sklearn.ensemble.ExtraTreesClassifier'), 'classifier'),
    ]);
    expect(Object.keys(tomek.environment).sort()).toEqual(['imblearn', 'python']);
    const [train, test] = [overlappingClasses(300), overlappingClasses(100, 2)];
    const script = `import json, sys, numpy as np
from imblearn.under_sampling import TomekLinks
from sklearn.ensemble import ExtraTreesClassifier
X, y, T, seed = json.load(sys.stdin)
links = TomekLinks(sampling_strategy="all")
links.fit_resample(np.array(X), np.array(y))
forests = [ExtraTreesClassifier(n, max_features=1.0, random_state=seed).fit(X, y) for n in (1, 3)]
print(json.dumps([links.sample_indices_.tolist(), [forest.predict(T).tolist() for forest in forests]]))`;
    const input = JSON.stringify([rowArrays(train), [...train.y], rowArrays(test), context().random.seed()]);
    const [kept, predicted] = JSON.parse(execFileSync(python, ['-c', script], { input }));

    expect(kept.length).toBeLessThan(train.rows);
    expect([...(await hostOf(tomek).selector.select(train, { sampling_strategy: 'all' }, context()))]).toEqual(kept);
    const grid = [1, 3].map((trees) => ({ n_estimators: trees, max_features: '1.0' }));
    const predictions = await hostOf(forest).classifier.predict(train, test, grid, context().random);
    expect(predictions.map((classes) => [...classes])).toEqual(predicted);
  });

  it('survives prints, exceptions, exits and crashes, and shows where each happened', async () => {
    write(
      'selectors.py',
      `import ctypes, os, sys
def select(X, y, seed):
    print("a print"); os.write(1, b"a raw write\\n"); X[:] = 0; y[:] = 0
    return range(len(y))
def raises(X, y, seed): return 1 / 0
def exits(X, y, seed): sys.exit(3)
def crashes(X, y, seed): ctypes.string_at(0)`,
    );
    const faulty = ['raises', 'exits', 'crashes'];
    const entries = [...faulty, 'select'].map((name) => `{python: ./selectors.py:${name}}`);
    const { status, stdout, stderr, scores } = await run(
      writeStudy('faults', [...entries, 'none']),
      '--python',
      python,
    );
    expect(status).toBe(1);
    for (const name of faulty) expect(scores[`${name}/1nn`].status).toBe('failed');
    expect(scores['none/1nn'].accuracy).toBeGreaterThan(0.9);
    expect(scores['selectors/1nn'].accuracy).toBe(scores['none/1nn'].accuracy);
    expect(stderr).toMatch(/line 5, in raises[\s\S]*ZeroDivisionError/);
    expect(stderr).toMatch(/line 6, in exits[\s\S]*SystemExit: 3/);
    expect(stderr).toMatch(/ended by SIGSEGV[\s\S]*line 7 in crashes/);
    expect(stderr).toContain('a print\na raw write\n');
    expect(stdout).not.toMatch(/a print|raw write/);
  });

  it('is interrupted at the time limit, with a traceback, and can be called again', async () => {
    write('hangs.py', 'def select(X, y, forever):\n    while forever: pass\n    return []');
    const { selector } = await hostOf((await find(['hangs.py']))[0]).load();
    const select = (forever) => selector.select(overlappingClasses(3), { forever }, context());
    setTimeLimit(0.2);
    const error = await select(true).catch((thrown) => thrown);
    setTimeLimit(undefined);
    expect(error).toMatchObject({ kind: 'timeout', message: expect.stringContaining('No result within 0.2 s') });
    expect(error.stack).toContain('line 2, in select');
    expect(await select(false)).toEqual(Int32Array.of());
  });

  it('is out of time even where it catches the interruption and answers', async () => {
    write('catches.py', 'def select(X, y):\n    try:\n        while True: pass\n    except: return [0]');
    const { selector } = await hostOf((await find(['catches.py']))[0]).load();
    setTimeLimit(0.2);
    const outcome = await selector.select(overlappingClasses(3), {}, context()).catch((thrown) => thrown);
    setTimeLimit(undefined);
    expect(outcome).toMatchObject({ kind: 'timeout' });
  });

  it('leaves no interpreter behind when protosift is killed during a call', async () => {
    write(
      'stuck.py',
      'import os, time\ndef select(X, y, seed):\n    print(f"pid {os.getpid()}.")\n    time.sleep(600)',
    );
    const study = writeStudy('stuck', ['{python: ./stuck.py}']);
    for (const command of [
      ['run', study, '--threads', '1'],
      ['check-plugin', 'stuck.py'],
    ]) {
      const running = startCli([...command, '--python', python], { cwd: path });
      await until('it is called', () => /pid \d+\./.test(running.stderr));
      running.child.kill('SIGKILL');
      // Python holds the other end of standard error, which closes only when it has gone.
      expect((await running.finished).signal).toBe('SIGKILL');
    }
  });

  it('takes each form of answer, seeds the global generators, and limits threads', async () => {
    write('forms.py', 'import os, random, numpy as np\ndef select(X, y, seed, code): return eval(code[1:])');
    const { selector } = hostOf((await find(['forms.py']))[0]);
    const train = overlappingClasses(3);
    const select = (code, seed) => selector.select(train, { code: `=${code}` }, context(seed));
    for (const code of ['[2, 0]', '(0, 2)', '{0, 2}', 'y != 1', 'np.where(y != 1)', 'np.array([0., 2.])'])
      expect(await select(code), code).toEqual(Int32Array.of(0, 2));
    for (const code of ['{"scores": [0, 2, 1]}', 'np.array([0.1, 0.7, 0.2])']) {
      const ranking = await select(code);
      expect(await ranking.cut({ rows: 1, quotas: new Int32Array(3), isFree: true }), code).toEqual(Int32Array.of(1));
    }
    expect(await select('[]')).toEqual(Int32Array.of());
    expect(await select('(np.asfortranarray(X), y)')).toEqual(train);
    expect(await select('[int(os.environ["OPENBLAS_NUM_THREADS"])]')).toEqual(Int32Array.of(1));
    for (const draw of ['random.random()', 'np.random.rand()', 'seed']) {
      expect(await select(`(X + ${draw}, y)`, 1)).toEqual(await select(`(X + ${draw}, y)`, 1));
      expect(await select(`(X + ${draw}, y)`, 1)).not.toEqual(await select(`(X + ${draw}, y)`, 2));
    }
    await expect(select('None')).rejects.toThrow('it returned None where row numbers');
    await expect(select('X')).rejects.toThrow('an array of float64 with shape (3, 4)');
    await expect(select('(X, ["a"] * 3)')).rejects.toThrow('where class numbers were expected');
  });

  it('hashes the modules that a file imports, and keeps those of two folders apart', async () => {
    for (const [row, folder] of ['one', 'two'].entries()) {
      write(`${folder}/mine.py`, 'def select(X, y):\n    from helpers.rows import ROW\n    return [ROW]');
      write(`${folder}/helpers/rows.py`, `ROW = ${row}`);
    }
    const plugins = await find(['one/mine.py', 'two/mine.py']);
    expect(plugins[0].version).not.toBe(plugins[1].version);
    for (const [row, plugin] of plugins.entries())
      expect(await hostOf(plugin).selector.select(overlappingClasses(3), {}, context())).toEqual(Int32Array.of(row));
    write('two/helpers/rows.py', 'ROW = 0');
    expect((await find(['two/mine.py']))[0].version).toBe(plugins[0].version);
  });

  it("hashes the compiled modules of the user's own package", async () => {
    write('compiled/mine.py', 'def select(X, y):\n    import fast.kernel');
    const versions = [];
    for (const build of ['first', 'second']) {
      write('compiled/fast/kernel.so', build);
      versions.push((await find(['compiled/mine.py']))[0].version);
    }
    expect(versions[0]).not.toBe(versions[1]);
  });

  it('takes select when it is a partial of another function', async () => {
    write('bound.py', 'from functools import partial\ndef edit(X, y, k=0): return [k]\nselect = partial(edit, k=2)');
    const [plugin] = await find(['bound.py']);
    expect(await hostOf(plugin).selector.select(overlappingClasses(3), {}, context())).toEqual(Int32Array.of(2));
  });

  it('offers a worker what a file defines, and not what it imports', async () => {
    write(
      'offers.py',
      'from os import system\nfrom shutil import rmtree\ndef select(X, y): pass\ndef _hidden(X, y): pass',
    );
    const offered = await withFinder(python, (finder) => finder.all(request('offers.py')));
    expect(offered.map(({ name }) => name)).toEqual(['select']);
  });

  const resolve = (entry) => {
    write('takes.py', 'def select(X, y, seed, k, share=0): pass\nnumber = 3');
    write('broken.py', 'import no_such_module');
    const source = readStudyFile(join(path, writeStudy('entry', [entry])));
    return findStudyPlugins(source, source.value, python);
  };

  it('keeps 1.0 apart from 1, and gives null as None', async () => {
    const valuesOf = async (setting) =>
      [...(await resolve(`{python: takes.py, k: ${setting}}`)).values()][0].axes[0].values;
    expect(await valuesOf('[1, 1.0, 0.5, null]')).toEqual([1, '1.0', 0.5, 'None']);
    expect(await valuesOf('{from: 0.5, to: 1, step: 0.5}')).toEqual([0.5, '1.0']);
  });

  it.each([
    ['{python: takes.py, k: 1, shar: 2}', 'parameter "shar" is unknown; the nearest is "share"'],
    ['{python: takes.py}', 'needs a value for its parameter "k"'],
    ['{python: takes.py:selct}', 'the nearest is "select"'],
    ['{python: takes.py:number}', 'is no selector'],
    ['{python: no_such_package.Sampler}', "No module named 'no_such_package'"],
    ['{python: broken.py}', /broken\.py", line 1[\s\S]*no_such_module/],
  ])('refuses %s before any work', async (entry, message) => {
    await expect(resolve(entry)).rejects.toThrow(message);
  });
});
