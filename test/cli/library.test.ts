import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { datasetFrom, InputError, loadDataset, runStudy, select } from '../../api/index.ts';
import { dataFolder } from '../support/data-files.ts';

const { path, write } = dataFolder();
const STUDY = { datasets: ['builtin:iris'], selectors: ['none'], classifiers: ['1nn'], folds: 2 };

describe('docs/reference/library.md', () => {
  const page = readFileSync('docs/reference/library.md', 'utf8');
  const examples = [...page.matchAll(/```js\n(.*?)```\s+```text\n(.*?)```/gs)];
  const noHandlers = `process.exitCode = ['SIGINT', 'SIGTERM', 'uncaughtException'].filter((name) => process.listenerCount(name)).length;`;
  mkdirSync(join(path, 'node_modules'));
  symlinkSync(resolve('.'), join(path, 'node_modules', 'protosift'));

  it('shows the output of every example', () => expect(examples.length).toBe(page.match(/```js/g).length));

  it.each(examples.map((match, place) => [place + 1, match[1], match[2]]))(
    'example %i prints that and no more, installs no handler, and ends by itself',
    async (_, code, stdout) => {
      const args = ['--input-type=module', '--eval', code + noHandlers];
      const env = { ...process.env, FORCE_COLOR: '0' };
      expect(await promisify(execFile)(process.execPath, args, { cwd: path, env })).toEqual({ stdout, stderr: '' });
    },
  );
});

describe('the library', () => {
  it('numbers rows as in the file, also past one without a class', async () => {
    const file = write('gap.csv', 'size,kind\n1.5,a\n2.5,\n3.5,b\n');
    expect((await select(await loadDataset(file, { dropUnlabelled: true }), 'none')).rows).toEqual([0, 2]);
  });

  it('selects from arrays what it selects from the same file', async () => {
    const iris = await loadDataset('builtin:iris');
    const { attributes, classes, labels } = iris.table;
    const X = Array.from(labels, (_, row) => attributes.map(({ values }) => values[row]));
    const y = Array.from(labels, (label) => classes[label]);
    expect(await select(datasetFrom(X, y), 'drop3', { seed: 4 })).toEqual(await select(iris, 'drop3', { seed: 4 }));
  });

  const two = datasetFrom([[1], [null]], [0, 1]);
  it.each([
    [() => loadDataset('builtin:iris', { clas: 'x' }), 'the nearest is "class"'],
    [() => select(two, 'drop6'), 'selector "drop6" is unknown'],
    [() => select(two, { method: 'enn', k: [1, 3] }), 'one value for each parameter'],
    [() => select(two, 'enn', { k: 3 }), 'key "k" is unknown'],
    [() => runStudy(STUDY, { thread: 1 }), 'the nearest is "threads"'],
    [() => datasetFrom([[1], [1, 2]], [0, 1]), 'X[1] has 2 values'],
    [() => datasetFrom([[1], ['2']], [0, 1]), 'X[1][0] must be a number'],
    [() => datasetFrom([[1], [2]], [0, null]), 'y[1] is missing'],
  ])('refuses bad input (%#)', async (call, message) => {
    const error = await Promise.resolve()
      .then(call)
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  });

  it('stops a study on a signal, and reports a failure without a number', async () => {
    const out = join(path, 'stopped');
    const hangs = write('hangs.mjs', 'export default () => new Promise(() => setInterval(() => {}, 1000));');
    const stop = new AbortController();
    const options = { out, threads: 1, signal: stop.signal, onProgress: () => stop.abort(new Error('enough')) };
    await expect(runStudy({ ...STUDY, selectors: [{ plugin: hangs }] }, options)).rejects.toThrow('enough');

    const selectors = ['none', { plugin: write('wrong.mjs', 'export default () => [-1];') }];
    const { complete, scores, failures } = await runStudy({ ...STUDY, selectors }, { out, threads: 1 });
    expect(complete).toBe(false);
    expect(scores[1]).toEqual({ dataset: 'builtin:iris', selector: 'wrong', classifier: '1nn', status: 'failed' });
    expect(failures[0].message).toContain('-1 as a row number');
  });
});
