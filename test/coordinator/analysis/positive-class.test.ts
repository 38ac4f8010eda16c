import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { prepareSweep } from '../../../api/sweep/sweep.ts';
import { scoreRun } from '../../../coordinator/analysis/scores.ts';
import { viewOf } from '../../../coordinator/analysis/view.ts';
import { positiveClass } from '../../../coordinator/study/positive-class.ts';
import { silentLog } from '../../../shared/log.ts';
import { scratchFolder } from '../../support/cli.ts';
import { syntheticRun } from '../../support/synthetic-run.ts';

const scratch = scratchFolder();
afterAll(scratch.remove);

async function resolved(classes, positive) {
  const rows = Array.from({ length: 40 }, (_, row) => `${row * 0.37},${(row * 7.1) % 5},${classes[row % 2]}`);
  writeFileSync(join(scratch.path, 'data.csv'), `x,y,class\n${rows.join('\n')}\n`);
  const study = join(scratch.path, 'study.yaml');
  writeFileSync(
    study,
    `datasets: [data.csv]\nselectors: [none]\nclassifiers: [1nn]\nanalysis: { metric: f1, positive: ${positive} }`,
  );
  const { datasets, analysis } = (await prepareSweep(study, { out: join(scratch.path, 'out') }, silentLog)).study
    .manifest;
  return datasets[0].classes[positiveClass(datasets[0], analysis.positive, [])];
}

test.each([
  [['yes', 'no'], 'yes', /^yes$/],
  [['0', '1'], '0', /^0$/],
  [['-1', '+1'], '+1', /^\+?1$/],
  [['1.0', '2.0'], '1.0', /^1(\.0)?$/],
  [['False', 'True'], 'False', /^false$/i],
])('of the classes %j, YAML can name %s', async (classes, written, expected) => {
  expect(await resolved(classes, written)).toMatch(expected);
});

test('a class that a dataset lacks is refused with its line, and in a view', async () => {
  await expect(resolved(['a', 'b'], 'yes')).rejects.toThrow(/study.yaml:4: .*"data".*choose from "a", "b"/);
  expect(() => viewOf(syntheticRun(), { positive: 'c' })).toThrow('class "c" is unknown');
});

test('the rarest class is the default, and chooses the cell', async () => {
  const counts = {
    actual: [2, 8],
    correct: [
      [0, 8],
      [2, 5],
    ],
    predicted: [
      [0, 10],
      [5, 5],
    ],
  };
  const edit = (record) => (record.kind === 'score' ? { ...record, outer: counts, inner: counts } : record);
  const scoreFor = async (analysis) => {
    const run = syntheticRun({ classifiers: [{ label: 'knn', grid: [{ k: 1 }, { k: 3 }] }], analysis, edit });
    return (await scoreRun(run)).datasets[0][0].scores[0].metrics;
  };
  expect(await scoreFor({ metric: 'f1' })).toMatchObject({ f1: 4 / 7, precision: 0.4, recall: 1 });
  expect(await scoreFor({ metric: 'f1', positive: 'b' })).toMatchObject({ f1: 16 / 18, precision: 0.8, recall: 1 });
});
