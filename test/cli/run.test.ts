import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { launchCounts, SMALL_STUDY, sampleCsv, scoresIn, writeStudy } from '../support/studies.ts';
import { until } from '../support/until.ts';

let folder;
beforeEach(() => {
  folder = scratchFolder();
});
afterEach(() => folder.remove());
const at = (...parts) => join(folder.path, ...parts);
const cli = (...args) => runCli(args, { cwd: folder.path });

describe('protosift run', () => {
  it('computes only what an edit or a changed file makes new', async () => {
    const perSelector = 2 * 3 * 3;
    writeStudy(folder.path);
    const first = await cli('run', 'study.yaml');
    expect(first).toMatchObject({ status: 0, stdout: expect.stringContaining('random(keep=0.3)') });
    expect(launchCounts(first.stderr)).toEqual({ results: 3 * perSelector, stored: 0, missing: 3 * perSelector });
    const before = scoresIn(at('runs/small')).split('\n');

    writeStudy(folder.path, { selectors: ['cnn', ...SMALL_STUDY.selectors] });
    expect((await cli('run', 'study.yaml', '--dry-run')).stdout).toContain(`${perSelector} to compute`);
    expect(launchCounts((await cli('run', 'study.yaml')).stderr).missing).toBe(perSelector);
    expect(
      scoresIn(at('runs/small'))
        .split('\n')
        .filter((line) => !line.includes(',cnn,')),
    ).toEqual(before);

    writeFileSync(at('first.csv'), readFileSync(at('first.csv'), 'utf8').replaceAll('\n', '\r\n'));
    writeFileSync(at('second.csv'), sampleCsv(60, 3));
    expect(launchCounts((await cli('run', 'study.yaml')).stderr).missing).toBe((4 * perSelector) / 2);
  });

  it('turns a second process away, and after kill -9 resumes to the same bytes with any thread count', async () => {
    writeStudy(folder.path, { classifiers: ['knn', 'svm', 'random-forest'], folds: 5 }, 900);
    const journal = at('killed/store/results.journal');
    const victim = startCli(['run', at('study.yaml'), '--out', at('killed'), '--threads', '1']);
    await until('a result is stored', () => existsSync(journal) && statSync(journal).size > 2_000);
    victim.child.kill('SIGSTOP');
    const second = await cli('run', 'study.yaml', '--out', 'killed');
    victim.child.kill('SIGKILL');
    await victim.finished;
    expect(second).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`in use by process ${victim.child.pid}`),
    });

    const [{ state, results }] = JSON.parse((await cli('status', 'killed', '--json')).stdout).runs;
    expect(state).toBe('interrupted');
    const resumed = await cli('run', 'study.yaml', '--out', 'killed', '--threads', '3');
    expect(launchCounts(resumed.stderr)).toMatchObject({ stored: results.done, missing: results.remaining });
    await cli('run', 'study.yaml', '--out', 'whole', '--threads', '1');
    expect(scoresIn(at('killed'))).toBe(scoresIn(at('whole')));
    expect(statSync(journal).size / statSync(at('whole/store/results.journal')).size).toBeCloseTo(1, 1);
  });

  it('stops at Ctrl-C with status 1 and lets go of its folder', async () => {
    writeStudy(folder.path, { classifiers: ['svm'], repeats: 500 }, 900);
    const running = startCli(['run', at('study.yaml'), '--out', at('out')]);
    await until('it has begun', () => running.stderr.includes('to compute'));
    running.child.kill('SIGINT');
    expect(await running.finished).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('run the same command again'),
    });
    expect(readdirSync(at('out/store/locks'))).toEqual([]);
  });

  it.each([
    [
      { selectors: ['none', 'drop6'] },
      '',
      /^protosift: study\.yaml:7: selector "drop6" is unknown; the nearest is "drop\d"\n$/,
    ],
    [{}, '1.5,2.5,red,a,extra\n', /\nprotosift: second\.csv:62: .*\n$/],
  ])('stops before any work at a mistake', async (changes, extraLine, message) => {
    writeStudy(folder.path, changes);
    writeFileSync(at('second.csv'), sampleCsv(60, 2) + extraLine);
    expect(await cli('run', 'study.yaml')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(at('runs'))).toBe(false);
  });

  it('leaves the folder of another study with the same name alone, and keeps a name inside runs/', async () => {
    mkdirSync(at('other'));
    for (const place of [folder.path, at('other')]) writeStudy(place, { name: '../x' });
    expect((await cli('run', 'study.yaml')).status).toBe(0);
    expect(readdirSync(at('runs'))).toEqual(['__x']);
    expect(await cli('run', 'other/study.yaml')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('another study'),
    });
  });

  it('refuses a folder in a newer format, and changes nothing', async () => {
    mkdirSync(at('out/store'), { recursive: true });
    writeFileSync(at('out/store/manifest.json'), '{"format":99}');
    const { status, stderr } = await cli('run', writeStudy(folder.path), '--out', 'out');
    expect([status, readdirSync(at('out/store'))]).toEqual([1, ['manifest.json']]);
    expect(stderr).toContain('format 99, from a newer protosift');
  });
});
