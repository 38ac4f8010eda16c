// The fixtures are as version 0.1.0 wrote them: the stores of two run folders, its scores.csv, and the contents of a
// Redis that had finished study.yaml and just been given wider.yaml. Never write them again with a later version.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { clusterRig, localRig } from '../cluster/setting.ts';
import { launchCounts, scoresIn } from '../support/studies.ts';

const FIXTURES = join(import.meta.dirname, 'fixtures');
const SAMPLE_ID = '53482ae9c5115ccf';

function withFixtures(rig) {
  cpSync(FIXTURES, rig.at('.'), { recursive: true });
  return rig;
}

async function succeed(rig, ...args) {
  const ended = await rig.start(args).finished;
  expect(ended.status, ended.stderr).toBe(0);
  return ended;
}

/** Later versions add columns at the end of a line. */
function expectReleasedScores(rig, out) {
  const lines = scoresIn(rig.at(out)).trim().split(/\r?\n/);
  const released = scoresIn(FIXTURES).trim().split(/\r?\n/);
  const others = lines.filter((line) => !line.includes(',cnn,'));
  expect(others.map((line, index) => line.slice(0, released[index]?.length))).toEqual(released);
}

describe.concurrent('what the first release stored', () => {
  it('a finished folder gives its report, and a run there computes nothing', async (test) => {
    const rig = withFixtures(await localRig(test));
    await succeed(rig, 'report', 'finished');
    expectReleasedScores(rig, 'finished');
    const { stderr } = await succeed(rig, 'run', 'study.yaml', '--out', 'finished');
    expect(launchCounts(stderr)).toEqual({ results: 60, stored: 60, missing: 0 });
    expectReleasedScores(rig, 'finished');
  });

  it('an interrupted folder gives a partial report, and resumes to the same scores', async (test) => {
    const rig = withFixtures(await localRig(test));
    await rig.start(['report', 'interrupted']).finished;
    expect(scoresIn(rig.at('interrupted'))).toContain('pending');
    const { stderr } = await succeed(rig, 'run', 'study.yaml', '--out', 'interrupted', '--threads', '1');
    expect(launchCounts(stderr)).toEqual({ results: 60, stored: 27, missing: 33 });
    expectReleasedScores(rig, 'interrupted');
  });

  it('the runs in a Redis can be seen, collected, resumed and deleted', async (test) => {
    const rig = withFixtures(await clusterRig(test));
    for (const line of readFileSync(rig.at('redis.jsonl'), 'utf8').trim().split('\n')) {
      await rig.redis.call(
        ...JSON.parse(line, (_, value) => (value.base64 ? Buffer.from(value.base64, 'base64') : value)),
      );
    }
    expect(JSON.parse((await succeed(rig, 'status', '--json')).stdout).runs).toMatchObject([
      { id: SAMPLE_ID, state: 'done', results: { total: 60, done: 60 } },
      { name: 'wider', state: 'active', results: { total: 72, done: 60 } },
    ]);
    await succeed(rig, 'collect', 'sample', '--out', 'collected');
    expectReleasedScores(rig, 'collected');
    await succeed(rig, 'delete', SAMPLE_ID);

    rig.worker(['--plugin', './halve.mjs']);
    const { stderr } = await succeed(rig, 'run', 'wider.yaml', '--out', 'wider');
    expect(launchCounts(stderr)).toEqual({ results: 72, stored: 60, missing: 12 });
    expectReleasedScores(rig, 'wider');
  });
});
