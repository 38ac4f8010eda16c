import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadDataset } from '../../../coordinator/datasets/load.ts';
import { measure } from '../../../coordinator/meta-learning/advice/advise.ts';
import { fitModels } from '../../../coordinator/meta-learning/advice/advisor.ts';
import { shippedMetaSet } from '../../../coordinator/meta-learning/advice/meta-set.ts';
import { readMetaSet, staleMethods } from '../../../coordinator/meta-learning/advice/meta-set-file.ts';
import { builtInStudyFile } from '../../../coordinator/study/built-in.ts';
import { resolveClassifiers } from '../../../coordinator/study/classifiers.ts';
import { studyFromValue } from '../../../coordinator/study/study-source.ts';
import { packageFile } from '../../../shared/package-files.ts';
import { runCli } from '../../support/cli.ts';
import { hasReference, referencePath } from '../../support/reference.ts';

const metaSet = shippedMetaSet();
const studyOf = (name) => parse(readFileSync(builtInStudyFile(name), 'utf8'));

describe('the shipped meta-set (docs/reference/advise.md says how to rebuild it)', () => {
  test('was computed by the present version of every method', () => {
    expect(Object.keys(metaSet.versions).sort()).toEqual([
      'boosting',
      'enn',
      'ib2',
      'knn',
      'random-forest',
      'svm',
      'trials',
    ]);
    expect(staleMethods(metaSet)).toEqual([]);
    expect(staleMethods({ versions: { ...metaSet.versions, svm: '0' } })).toEqual(['svm']);
    expect(readMetaSet(packageFile('coordinator/meta-learning/advice/meta-set.json'))).toEqual(metaSet);
  });

  test('holds the datasets and grids of meta-learning, with per-fold preprocessing', () => {
    const { datasets, classifiers } = studyOf('meta-set');
    expect(studyOf('meta-learning')).toMatchObject({ datasets, classifiers: classifiers.slice(0, 3) });
    expect(metaSet.datasets.map(({ name }) => name)).toEqual(datasets);
    expect(metaSet.protocol).toMatchObject({ folds: 10, tuning: 'best-of-grid', preprocess: 'per-fold' });
    const resolved = (entries) => resolveClassifiers(studyFromValue({}), entries);
    expect(resolved(metaSet.classifiers.map(({ grid, method }) => ({ method, ...grid })))).toEqual(
      resolved(classifiers),
    );
  });

  test('holds the models that its datasets give', () => {
    expect(metaSet.models).toEqual(fitModels(metaSet.datasets, ['knn', 'svm', 'random-forest', 'boosting']));
  });

  test.skipIf(!hasReference)('holds what advise measures and --verify computes today', async () => {
    const [name, dataDir] = ['uci:lymph', referencePath('data')];
    const { measured, accuracies } = metaSet.datasets.find((dataset) => dataset.name === name);
    const { table } = await loadDataset(name, {}, { dataDir });
    expect(await measure(table, { ...metaSet, models: [{ features: ['enn', 'ib2'] }] })).toEqual(measured);
    const { stdout } = await runCli([
      'advise',
      name,
      '--data-dir',
      dataDir,
      '--copies',
      'apart',
      '--verify',
      '--json',
      '--threads',
      '1',
    ]);
    const actual = new Map(JSON.parse(stdout).classifiers.map(({ name, actual }) => [name, actual]));
    expect(metaSet.classifiers.map(({ label }) => actual.get(label))).toEqual(accuracies);
  });
});
