import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { namedPlugins } from '../../../api/options/plugins.ts';
import { pluginMethod } from '../../../cli/plugin-method.ts';
import { resolveStudy } from '../../../coordinator/study/resolve.ts';
import { readStudyFile } from '../../../coordinator/study/study-source.ts';
import { silentLog } from '../../../shared/log.ts';
import { overlappingClasses } from '../../../shared/methods/checks/cases.ts';
import { randomStream } from '../../../shared/numeric/random.ts';
import { pluginFolder } from '../../support/plugins.ts';

const { path, write, cli, writeStudy, run } = pluginFolder();
const context = (seed = 1) => ({ random: randomStream({ seed }, 'selection') });
const NEAREST = `export function classify(X: number[][], y: number[], testX: number[][]): number[] {
  const away = (a: number[], b: number[]) => a.reduce((sum, value, at) => sum + (value - b[at]) * (value - b[at]), 0);
  return testX.map((row) => y[X.reduce((best, other, at) => (away(row, other) < away(row, X[best]) ? at : best), 0)]);
}`;

describe('a study with JavaScript plug-ins', () => {
  it('runs them beside built-in methods, and a fault costs only its own results', async () => {
    write('nearest.ts', NEAREST);
    write(
      'many.mjs',
      `console.log('printed while loading');
      export const every = (X, y, { step }) => X.map((_, row) => row % step === 0);
      export const vandal = (X, y) => { for (const row of X) row.fill(0); y.fill(0); return X.keys(); };
      export const stray = (X) => { Promise.reject(new Error('stray')); setTimeout(() => { throw new Error('late'); }); return X.keys(); };
      export const throws = () => { console.log('printed while selecting'); throw new RangeError('no luck'); };
      export const crashes = () => process.kill(process.pid, 'SIGKILL');`,
    );
    const named = ['vandal', 'throws', 'crashes'].map((name) => `{plugin: ./many.mjs:${name}}`);
    const every = '{plugin: ./many.mjs:every, step: {from: 1, to: 5, step: 2}}';
    const { status, stdout, stderr, scores } = await run(
      writeStudy('mixed', [every, ...named, 'none'], ['1nn', '{plugin: ./nearest.ts}']),
    );
    expect(status).toBe(1);
    expect(scores['every(step=5)/1nn'].compression).toBe(0.8);
    expect(scores['none/1nn'].accuracy).toBeGreaterThan(0.9);
    for (const same of ['vandal/1nn', 'every(step=1)/1nn', 'none/nearest'])
      expect(scores[same].accuracy, same).toBe(scores['none/1nn'].accuracy);
    expect(Object.keys(scores).filter((cell) => scores[cell].status !== 'complete')).toEqual(
      ['throws', 'crashes'].flatMap((name) => [`${name}/1nn`, `${name}/nearest`]),
    );
    expect(stderr).toMatch(/RangeError: no luck\s+at .*many\.mjs:5/);
    expect(stderr).toContain('printed while selecting');
    expect(stdout).not.toContain('printed');
    expect((await cli('replay', 'mixed.yaml.out')).stderr).toMatch(/RangeError: no luck\s+at .*many\.mjs:5/);

    const strayed = await run(writeStudy('stray', ['{plugin: ./many.mjs:stray}', 'none', 'enn'], ['knn']));
    expect(strayed.stderr).toContain('Error: late');
    expect([strayed.scores['none/knn'].status, strayed.scores['enn/knn'].status]).toEqual(['complete', 'complete']);
  });

  it('computes again only the results of a plug-in whose import was edited', async () => {
    write('step.mjs', 'export const step = 3;');
    write(
      'edited.mjs',
      "export default async (X) => { const { step } = await import('./step.mjs'); return X.map((_, row) => row % step === 0); };",
    );
    write('other.mjs', 'export default (X) => X.keys();');
    const study = writeStudy('edit', ['none', '{plugin: ./edited.mjs}', '{plugin: ./other.mjs}']);
    expect((await run(study)).stderr).toContain('12 results, 0 already stored');
    write('step.mjs', 'export const step = 5;');
    const { stderr, scores } = await run(study);
    expect(stderr).toContain('12 results, 8 already stored');
    expect(scores['edited/1nn'].compression).toBe(0.8);
  });

  it.each([
    ['{plugin: ./absent.mjs}', /bad\.yaml:3: there is no file .*absent\.mjs/],
    ['{plugin: ./two.mjs:frist}', /the name "frist" is unknown; the nearest is "first"/],
    ['{plugin: ./two.mjs}', /offers first, second; name one/],
    ['{plugin: ./broken.mjs}', /cannot be loaded: .*broken\.mjs:2[\s\S]*SyntaxError/],
    ['{plugin: ./mine.py}', /"plugin" takes a JavaScript or TypeScript file/],
    ['{plugin: ./two.mjs:first, k: {a: 1}}', /bad\.yaml:3: k must be a number/],
    ['{python: os.getcwd}', /interpreter no-such-python cannot be started.*`python`/],
  ])('refuses %s before any work', async (entry, message) => {
    write('two.mjs', 'export function first() {}\nexport function second() {}');
    write('broken.mjs', '\nexport default (');
    const source = readStudyFile(join(path, writeStudy('bad', [entry])));
    await expect(resolveStudy(source, { python: 'no-such-python' }, silentLog)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });
});

describe('a version', () => {
  const versionOf = async (target) => (await namedPlugins([join(path, target)]))[0].version;

  it('follows the content, the export and the listed files, and not the folder', async () => {
    for (const folder of ['here', 'there']) write(`${folder}/same.mjs`, 'export const a = () => [], b = a;');
    const plain = await versionOf('here/same.mjs:a');
    // Keys outlive a Node version, so this may never change.
    expect(plain).toBe('57d1d1ac338c93c3');
    expect(await versionOf('there/same.mjs:a')).toBe(plain);
    expect(await versionOf('here/same.mjs:b')).not.toBe(plain);
    const study = writeStudy('listed', ['{plugin: here/same.mjs:a, files: [table.json]}']);
    write('table.json', '[1]');
    const before = await versionOf(study);
    write('table.json', '[2]');
    expect(new Set([plain, before, await versionOf(study)]).size).toBe(3);
  });

  it('serves no result once a file is edited, even during a call and even if the edit is undone', async () => {
    const source =
      "import fs from 'node:fs';\nexport default (X, y, { file }) => { if (file) fs.appendFileSync(file, ' '); return [0]; };";
    const file = write('moving.mjs', source);
    const { selector } = await pluginMethod(file, 'selector', {});
    const select = (params) => selector.select(overlappingClasses(6), params, context());
    write('moving.mjs', source);
    expect(await select({})).toEqual(Int32Array.of(0));
    await expect(select({ file })).rejects.toThrow('moving.mjs was changed after protosift started');
    write('moving.mjs', source);
    await expect(select({})).rejects.toThrow('was changed');
  });
});

describe('what a plug-in returns', async () => {
  const file = write('echo.mjs', 'const { random } = Math;\nexport default (...given) => given.at(-1).answer(random);');
  const { selector, classifier } = await pluginMethod(file, 'selector', {});
  const train = overlappingClasses(3);
  const select = (answer, seed) => selector.select(train, { answer }, context(seed));

  it('may be row numbers in any order, a mask or prototypes', async () => {
    for (const answer of [[2, 0], new Set([0, 2]), Uint8Array.of(0, 2), [true, false, true]])
      expect(await select(() => answer)).toEqual(Int32Array.of(0, 2));
    expect(await select(() => [])).toEqual(Int32Array.of());
    expect(await select(() => ({ X: [[1, 2, 3, 4]], y: [2] }))).toEqual({
      ...train,
      rows: 1,
      x: Float64Array.of(1, 2, 3, 4),
      y: Int32Array.of(2),
    });
  });

  it('may be a score for each row, from which any budget is cut', async () => {
    const best = { rows: 1, quotas: new Int32Array(3), isFree: true };
    for (const answer of [{ scores: [0, 2, 1] }, [0.1, 0.7, -Infinity]])
      expect(await (await select(() => answer)).cut(best)).toEqual(Int32Array.of(1));
  });

  it.each([
    [{ scores: [1, 2] }, '2 scores for 3 rows'],
    [{ scores: [1, Number.NaN, 2] }, 'NaN as the score of row 1'],
    [undefined, 'it returned undefined where row numbers'],
    [[3], '3 as a row number, but the rows are 0 to 2'],
    [[-1], '-1 as a row number'],
    [[0.5], '0.5 as a row number'],
    [['1'], "it returned '1' where"],
    [[1, 0, 1], 'row 1 twice'],
    [[true], 'a mask of 1 values for 3 rows'],
    [{ X: [[1]], y: [0] }, 'rows of 1 values, but the data has 4 columns'],
    [{ X: [[1, 2, 3, Number.NaN]], y: [0] }, 'a row that holds NaN'],
    [{ X: [[1, 2, 3, 4]], y: [7] }, 'the class 7, which no training row has'],
    [{ X: [[1, 2, 3, 4]], y: [] }, '0 classes for 1 rows'],
  ])('is refused when it is %j', async (answer, message) => {
    await expect(select(() => answer)).rejects.toThrow(message);
  });

  it('must be a class for each test row', async () => {
    const predict = (answer) => classifier.predict(train, train, [{ answer: () => answer }], context().random);
    expect(await predict([2, 1, 0])).toEqual([Int32Array.of(2, 1, 0)]);
    await expect(predict([0, 1])).rejects.toThrow('2 classes for 3 rows');
    await expect(predict([0, 1, 0.5])).rejects.toThrow('the class 0.5');
  });

  it('may be class scores, where the function says so', async () => {
    const source = "export const classify = (...given) => given.at(-1).answer();\nclassify.returns = 'probabilities';";
    const scoring = (await pluginMethod(write('scoring.mjs', source), 'classifier', {})).classifier;
    const scores = [new Float64Array(9)];
    const predict = (row) =>
      scoring.predict(train, train, [{ answer: () => [row, row, row] }], context().random, scores);
    expect(await predict([0.25, 0.75, 0])).toEqual([Int32Array.of(1, 1, 1)]);
    expect([...scores[0].subarray(6)]).toEqual([0.25, 0.75, 0]);
    await expect(predict([1, 1, 0])).rejects.toThrow('as probabilities, which are shares that sum to 1');
    await expect(predict([1, 0])).rejects.toThrow('3 by 2 class scores for 3 rows and 3 classes');
  });

  it('follows the seed even when it draws from Math.random', async () => {
    const draw = (keptFromLoading) => ({ X: [[Math.random(), keptFromLoading(), 0, 0]], y: [0] });
    expect(await select(draw, 1)).toEqual(await select(draw, 1));
    expect(await select(draw, 1)).not.toEqual(await select(draw, 2));
  });
});

describe('the commands that take one plug-in', () => {
  it('check-plugin passes a sound one, and finds state that outlives a call', async () => {
    write('nearest.ts', NEAREST);
    const sound = await cli('check-plugin', 'nearest.ts');
    expect(sound.stdout).toMatch(/^classifier nearest[\s\S]*All \d+ checks passed/);
    expect(sound.status).toBe(0);
    write('stateful.mjs', 'let calls = 0;\nexport default (X, y, { k }) => { X[k].length; return [calls++ % 3]; };');
    const { status, stdout } = await cli('check-plugin', 'stateful.mjs', '--set', 'k=2');
    expect(stdout.match(/(?<=FAIL {2}).*/g)).toEqual(['handles two rows', 'gives the same answer for the same seed']);
    expect(stdout).toContain('stateful.mjs:2');
    expect(status).toBe(1);
  });

  it('select reduces a file with it', async () => {
    write('first.mjs', 'export default (X, y, { count }) => [...X.keys()].slice(0, count);');
    const flags = ['--method', 'first.mjs', '--set', 'count=2', '--no-shuffle', '--indices'];
    expect((await cli('select', 'builtin:iris', ...flags)).stdout).toBe('0\n1\n');
  });
});
