import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, describe, expect, it } from 'vitest';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { followPage } from '../support/manual.ts';
import { pythonWith } from '../support/python.ts';
import { startServers } from '../support/servers.ts';
import { sampleCsv, scoresIn } from '../support/studies.ts';

const folder = scratchFolder();
afterAll(folder.remove);
const at = (...names) => join(folder.path, ...names);
const parse = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;
const python = pythonWith('numpy');
const env = { PROTOSIFT_PYTHON: python };

async function succeed(args, cwd = folder.path) {
  const result = await runCli(args, { cwd, env });
  expect(result.status, result.stderr).toBe(0);
  return result.stdout;
}

it.skipIf(!python)(
  "the guide's study reaches tables and figures, with the same bytes on a cluster",
  async () => {
    await followPage('docs/guide/own-selector.md', folder.path, { env });
    expect(readFileSync(at('margin.yaml'), 'utf8').split('\n').length).toBeLessThan(40);
    const scores = parse(scoresIn(at('runs/margin')));
    expect(scores).toHaveLength(3 * 12 * 2);
    expect(scores.filter(({ auc, status }) => !(auc > 0.5 && status === 'complete'))).toEqual([]);
    expect(readdirSync(at('runs/margin/figures')).join()).toMatch(/curves.*noise|noise.*curves/);

    const servers = await startServers();
    const worker = startCli(['worker', '--plugin', 'margin.yaml', ...servers.flags], { cwd: folder.path, env });
    try {
      await succeed(['run', 'margin.yaml', '--out', 'on-cluster', ...servers.flags]);
      expect(scoresIn(at('on-cluster'))).toBe(scoresIn(at('runs/margin')));
    } finally {
      worker.child.kill('SIGKILL');
      await servers.stop();
    }
  },
  240_000,
);

describe('a run with noise, a tuned selector and a plug-in', () => {
  it('verifies on another machine, from its folder and the data alone', async () => {
    for (const name of ['home/data', 'home/lib', 'away/tables']) mkdirSync(at(name), { recursive: true });
    writeFileSync(at('home/data/sample.csv'), sampleCsv(90, 1).replace('\n', '\n\n'));
    writeFileSync(at('home/lib/step.mjs'), 'export const step = 3;');
    writeFileSync(at('home/offset.json'), '1');
    writeFileSync(
      at('home/mine.mjs'),
      `import fs from 'node:fs';
       import { step } from './lib/step.mjs';
       const offset = JSON.parse(fs.readFileSync(new URL('offset.json', import.meta.url)));
       export default (X) => X.map((_, row) => row % (process.env.STEP ?? step) !== offset);`,
    );
    const study = `# As written.
datasets: [data/*.csv]
folds: 3
noise: [0, 0.2]
selectors: [none, enn, { method: drop3, k: { tune: [1, 5] } }, { plugin: mine.mjs, files: [offset.json] }]
classifiers: [{ method: knn, k: [1, 5] }, { method: svm, C: 1, gamma: 1 }]
analysis: { metric: auc, positive: b }
`;
    writeFileSync(at('home/study.yaml'), study);
    await succeed(['run', 'home/study.yaml', '--out', 'home/run']);
    expect(readFileSync(at('home/run/store/source/study.yaml'), 'utf8')).toBe(study);
    renameSync(at('home/run'), at('away/run'));
    cpSync(at('home/data/sample.csv'), at('away/tables/sample.csv'));
    rmSync(at('home'), { recursive: true });

    const verify = (flags, more) => runCli(['verify', 'run', ...flags], { cwd: at('away'), env: more });
    expect(await verify([])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/data.*is not here.*--data-dir/),
    });
    const found = ['--data-dir', 'tables'];
    expect(await verify([...found, '--all'])).toMatchObject({
      status: 0,
      stdout: 'Computed 90 results again: all are as stored.\n',
    });
    const other = await verify(found, { STEP: '4' });
    expect(other).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/sample, fold \d, mine: keeps other rows/),
    });
    expect(other.stdout).not.toContain('enn');
    writeFileSync(at('away/sample.csv'), sampleCsv(90, 2));
    expect((await verify([])).stderr).toContain('is not the table that the run used');
  });

  it('changes a fifth of the training labels, and no test label', async () => {
    const folds = parse(readFileSync(at('away/run/folds.csv'), 'utf8'));
    const noisy = folds.filter(({ selector, noise }) => selector === 'enn' && noise === '0.2');
    expect(noisy).toHaveLength(6);
    for (const fold of noisy) {
      expect(fold['noise-precision'] * fold.compression * 60).toBeCloseTo(fold['noise-recall'] * 12);
      expect(Number(fold['noise-precision'])).toBeGreaterThan(0.2);
    }
    const text = await succeed(['export', 'run', 'predictions', '--data-dir', 'tables'], at('away'));
    writeFileSync(at('away/predictions.csv'), text);
    const lines = readFileSync(at('away/tables/sample.csv'), 'utf8').split('\n').slice(1).filter(Boolean);
    expect(parse(text)).toHaveLength(2 * 4 * 2 * 90);
    expect(parse(text).filter(({ row, label }) => lines[row]?.at(-1) !== label)).toEqual([]);
  });

  it.skipIf(!pythonWith('sklearn', 'pandas'))("has scikit-learn's metrics of its exported predictions", () => {
    const script = `
import pandas as pd
from sklearn import metrics
keys = ["noise", "selector", "classifier"]
def scores(rows):
    auc = [metrics.roc_auc_score(part.label == c, part["score:" + c]) for _, part in rows.groupby("fold") for c in "abc"]
    own = metrics.precision_recall_fscore_support(rows.label == "b", rows.predicted == "b", average="binary")
    return pd.Series({"auc": sum(auc) / len(auc), "precision": own[0], "recall": own[1], "f1": own[2]})
theirs = pd.read_csv("predictions.csv").groupby(keys).apply(scores, include_groups=False)
ours = pd.read_csv("run/scores.csv").set_index(keys)[theirs.columns]
print((ours - theirs).abs().lt(1e-12).sum().sum())`;
    const { stdout, stderr } = spawnSync(pythonWith('sklearn', 'pandas'), ['-c', script], {
      cwd: at('away'),
      encoding: 'utf8',
    });
    expect(Number(stdout), stderr).toBe(16 * 4);
  });
});

it('keeps no copy of a file that a plug-in merely opens', async () => {
  writeFileSync(at('token.txt'), 'secret');
  writeFileSync(
    at('reads.mjs'),
    "import fs from 'node:fs';\nfs.readFileSync(new URL('token.txt', import.meta.url));\nexport default (X) => X.keys();",
  );
  writeFileSync(
    at('reads.yaml'),
    'datasets: [builtin:iris]\nfolds: 2\nselectors: [{ plugin: reads.mjs }]\nclassifiers: [1nn]',
  );
  await succeed(['run', 'reads.yaml']);
  expect(existsSync(at('runs/reads/store/source/token.txt'))).toBe(false);
  await succeed(['verify', 'runs/reads']);
  writeFileSync(at('token.txt'), 'other');
  expect((await runCli(['verify', at('runs/reads')])).stderr).toMatch(/token\.txt: is missing, or is not the file/);
});
