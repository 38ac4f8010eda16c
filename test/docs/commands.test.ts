// Runs the commands of the README and the guide as they are written.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { dataFolder } from '../support/data-files.ts';
import { blocksOf, followPage } from '../support/manual.ts';
import { pythonWith } from '../support/python.ts';
import { serverEnvironment } from '../support/server-binaries.ts';
import { SshHosts, unpackSshd, WITH_NODE } from '../support/ssh-hosts.ts';
import { sampleCsv, scoresIn } from '../support/studies.ts';

/** A folder with the files that the pages take to be the reader's. */
function readersFolder() {
  const { path, write } = dataFolder();
  write('data.csv', sampleCsv(300, 1));
  write('data/sample.csv', sampleCsv(60, 2));
  for (const name of ['study', 'large'])
    write(`${name}.yaml`, 'datasets: [data.csv]\nselectors: [none, enn]\nclassifiers: [1nn]');
  return { path, has: (name) => existsSync(join(path, name)) };
}

const PAGES = ['cluster.md', 'compare.md', 'own-selector.md', 'python.md', 'shrink.md', 'suspects.md'];
const folders = Object.fromEntries(['README.md', ...PAGES].map((page) => [page, readersFolder()]));

async function follow(page, options) {
  await followPage(page === 'README.md' ? page : `docs/guide/${page}`, folders[page].path, options);
  return folders[page];
}

it('knows every page of the guide; own-selector.md is followed in test/cli', () => {
  expect(readdirSync('docs/guide')).toEqual(PAGES);
});

describe.concurrent('the commands of', () => {
  it('the README', async () => {
    // These build the checkout, which other tests are using, so CI runs them before and after the tests.
    const [inClone, ...blocks] = blocksOf('README.md');
    const ci = readFileSync('.ci/run', 'utf8');
    for (const line of inClone.text.trim().split('\n')) expect(ci).toContain(`${line.replace(/ *#.*/, '')}\n`);
    const { has } = await follow('README.md', { blocks });
    expect(has('runs/my-study/report.html')).toBe(true);
  });

  const withNumpy = pythonWith('numpy');
  it.skipIf(!withNumpy)('compare.md', async () => {
    const { has } = await follow('compare.md', { env: { PROTOSIFT_PYTHON: withNumpy } });
    expect(has('runs/study/report.html')).toBe(true);
  });

  it('shrink.md', async () => {
    expect((await follow('shrink.md')).has('small.csv')).toBe(true);
  });

  it('suspects.md', async () => {
    expect((await follow('suspects.md')).has('review.csv')).toBe(true);
  });

  const withPip = pythonWith('pip', 'setuptools');
  it.skipIf(!withPip)('python.md, whose example runs in test/python', async () => {
    cpSync('python', join(folders['python.md'].path, 'python'), { recursive: true });
    const tools = { pip: `exec '${withPip}' -m pip "$@" --no-build-isolation --no-index --no-deps --target site` };
    const blocks = blocksOf('docs/guide/python.md').filter(({ language }) => language === 'sh');
    expect((await follow('python.md', { tools, blocks })).has('site/protosift/__init__.py')).toBe(true);
  });

  it.skipIf(!unpackSshd())('cluster.md', async ({ onTestFinished }) => {
    const { path } = folders['cluster.md'];
    const env = { ...serverEnvironment(), PROTOSIFT_CLUSTER: join(path, 'cluster') };
    const hosts = await SshHosts.open();
    onTestFinished(async () => {
      if (existsSync(env.PROTOSIFT_CLUSTER)) await runCli(['cluster', 'down', '--force'], { env });
      await hosts.close();
    });
    for (const name of ['node1', 'node2']) hosts.add(name, { ...WITH_NODE, home: 'shared' });
    const ssh = execFileSync('sh', ['-c', 'command -v ssh'], { encoding: 'utf8' }).trim();
    await follow('cluster.md', { env, tools: { ssh: `exec '${ssh}' -F '${hosts.config}' "$@"` } });
    expect(scoresIn(join(path, 'runs/large'))).toBe(scoresIn(join(path, 'runs/study')));
  });
});
