import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { BUILT_IN_STUDIES, builtInStudyFile } from '../../../coordinator/study/built-in.ts';
import { resolveClassifiers } from '../../../coordinator/study/classifiers.ts';
import { resolveStudy } from '../../../coordinator/study/resolve.ts';
import { studyJsonSchema } from '../../../coordinator/study/schema.ts';
import { resolveSelectors } from '../../../coordinator/study/selectors.ts';
import { readStudyFile } from '../../../coordinator/study/study-source.ts';
import { InputError } from '../../../shared/errors.ts';
import { silentLog } from '../../../shared/log.ts';
import { scratchFolder } from '../../support/cli.ts';
import { resolved, sampleCsv } from '../../support/studies.ts';

const folder = scratchFolder();
afterAll(folder.remove);
for (const [name, seed] of [
  ['a.csv', 1],
  ['b[1].csv', 2],
])
  writeFileSync(join(folder.path, name), sampleCsv(30, seed));
writeFileSync(join(folder.path, 'rare.txt'), 'x,class\n1.5,A\n2.5,A\n3.5,B\n4.5,B\n5.5,C\n6.5,C\n');

function resolveText(text, log = silentLog, settings = {}) {
  writeFileSync(join(folder.path, 'study.yaml'), text);
  return (async () => resolveStudy(readStudyFile(join(folder.path, 'study.yaml')), settings, log))();
}

/** Line 2 names the data, line 5 the selector and line 7 the classifier; `more` starts at line 8. */
const study = ({ data = 'a.csv', selector = 'enn', classifier = 'knn', more = '' }) =>
  `datasets:\n  - ${data}\nselectors:\n  - none\n  - ${selector}\nclassifiers:\n  - ${classifier}\n${more}`;

describe('a mistake in a study', () => {
  it.each([
    [{ selector: 'drop6' }, /:5: selector "drop6" is unknown; the nearest is "drop\d"/],
    [{ classifier: '{ method: smv }' }, /:7: classifier "smv" is unknown; the nearest is "svm"/],
    [{ classifier: '{ method: svm, gama: 1 }' }, /:7: key "gama" is unknown; the nearest is "gamma"/],
    [{ selector: '{ k: 3 }' }, /:5: method is missing/],
    [{ selector: '{ method: enn, k: 0 }' }, /:5: k must be a whole number, at least 1.*, not 0/],
    [{ selector: '{ method: enn, k: three }' }, /:5: k must be a whole number/],
    [{ selector: '{ method: random, keep: 30 }' }, /:5: keep must be .*at most 1, not 30/],
    [{ selector: '{ method: all-knn, kMin: 9 }' }, /:5: selector "all-knn": .*kM/],
    [{ selector: '{ method: random, match: drop3 }' }, /:5: match must name a selector of this study/],
    [{ selector: 'vote:\n      - enn\n      - k-means' }, /:5: selector "vote": .*k-means constructs prototypes/],
    [{ selector: '{ bagging: { chain: [glvq, enn] } }' }, /:5: selector "bagging": .*constructs prototypes/],
    [{ selector: 'chain:\n      - enn\n      - { method: drop3, k: 0 }' }, /:7: k must be a whole number/],
    [{ selector: '{ vote: [enn] }' }, /:5: vote must be a list of two selectors or more/],
    [{ selector: '{ bagging: [enn, cnn] }' }, /:5: bagging must be one selector/],
    [{ selector: '{ method: chain }' }, /:5: write this selector as \{ chain: \[/],
    [{ selector: '{ method: drop3, rows: 10 }' }, /:5: drop3 decides itself how many rows stay.*chain/],
    [{ selector: '{ method: random, rows: 10, keep: 0.1 }' }, /:5: keep and rows both set/],
    [{ selector: '{ method: random, balance: free }' }, /:5: .*only a ranking/],
    [
      { selector: '{ chain: [enn, { method: random, match: none }] }' },
      /:5: match is for a selector that stands alone/,
    ],
    [{ selector: '{ method: enn, protect: [z] }' }, /:5: protect: class "z" is unknown/],
    [{ selector: '{ method: enn, k: { tune: [1, 0] } }' }, /:5: k must be a whole number/],
    [
      { selector: '{ method: enn, k: { tune: [1, 3] } }', more: 'tuning: best-of-grid' },
      /:5: .*tuned in the inner folds/,
    ],
    [
      { selector: '{ method: enn, k: { tune: [1, 3] } }\n  - { method: random, match: enn }' },
      /:6: .*no one size to match/,
    ],
    [{ selector: '&loop { chain: [enn, *loop] }' }, /:5: .*nested more than/],
    [{ selector: 'none' }, /:5: two selectors are called "none"/],
    [{ classifier: '{ method: knn, k: { from: 9, to: 1 } }' }, /:7: k has an empty range/],
    [{ classifier: '{ method: knn, k: { from: 1, to: 1e15 } }' }, /:7: k has \d+ values; the limit is 10000/],
    [
      { classifier: '{ method: svm, C: { from: 1, to: 999 }, gamma: { from: 1, to: 999 } }' },
      /:7: .*998001 combinations/,
    ],
    [{ more: 'fold: 5' }, /:8: key "fold" is unknown; the nearest is "folds"/],
    [{ more: 'folds: 1' }, /:8: folds must be a whole number from 2/],
    [{ more: 'folds: 100000\nrepeats: 1000' }, /results; the limit is/],
    [{ more: 'folds: 31' }, /:2: dataset "a" has 30 rows, too few for 31 folds/],
    [{ more: 'tuning: nestd' }, /:8: tuning "nestd" is unknown; the nearest is "nested"/],
    [{ more: 'analysis:\n  metric: accuracy\n  alhpa: 0.1' }, /:10: key "alhpa" is unknown; the nearest is "alpha"/],
    [{ more: 'analysis: { baseline: en }' }, /:8: .*the nearest is "enn"/],
    [{ more: 'seed: 1\nseed: 2' }, /:9: .*unique/],
    [{ data: '{ path: a.csv, clas: x }' }, /:2: key "clas" is unknown; the nearest is "class"/],
    [{ data: 'nothing/*.csv' }, /:2: no file matches/],
    [{ data: 'a.csv\n  - ./a.csv' }, /:3: two datasets are called "a"/],
  ])('%j gives its line and cause', async (parts, message) => {
    const error = await resolveText(study(parts)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/study\.yaml:\d+: /);
    expect(error.message).toMatch(message);
  });
});

describe('resolving a study', () => {
  it('fills in the honest defaults', async () => {
    const { manifest } = await resolveText(study({}));
    expect(manifest.protocol).toEqual({ folds: 10, repeats: 1, tuning: 'nested', preprocess: 'per-fold', seed: 1 });
    expect(manifest.analysis).toMatchObject({ metric: 'accuracy', baseline: 'none', alpha: 0.05, correction: 'holm' });
    expect(manifest.classifiers[0].grid.length).toBeGreaterThan(1);
  });

  it('reads a study as Windows saves it, and as JSON with tabs', async () => {
    const { id } = (await resolveText(study({}))).manifest;
    const json = JSON.stringify({ datasets: ['a.csv'], selectors: ['none', 'enn'], classifiers: ['knn'] }, null, '\t');
    for (const text of [`\ufeff${study({}).replaceAll('\n', '\r\n')}`, json])
      expect((await resolveText(text)).manifest.id).toBe(id);
  });

  it('expands globs, but takes a file whose name looks like one as it is', async () => {
    const names = async (data) => (await resolveText(study({ data }))).manifest.datasets.map(({ name }) => name);
    expect(await names('"*.csv"')).toEqual(['a', 'b[1]']);
    expect(await names('"b[1].csv"')).toEqual(['b[1]']);
  });

  it('notes that some folds lack a rare class, and which datasets are left out', async () => {
    const warnings = [];
    const log = { ...silentLog, warn: (message) => warnings.push(message) };
    const { manifest } = await resolveText(study({ data: 'rare.txt\n  - a.csv', more: 'folds: 3' }), log, {
      maxRows: 10,
    });
    expect(warnings).toContainEqual(expect.stringMatching(/^rare: 3 classes .* some folds lack a class/));
    expect(manifest.leftOut).toEqual([{ name: 'a', reason: expect.stringContaining('--max-rows 10') }]);
  });

  it('expands ranges in decimal', async () => {
    const { manifest } = await resolved({
      classifiers: [{ method: 'svm', C: 1, gamma: { from: 0.05, to: 0.6, step: 0.05 } }],
    });
    const gammas = manifest.classifiers[0].grid.map(({ gamma }) => gamma);
    expect(gammas).toEqual([0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6]);
  });

  it('makes a selector of each value in a list', async () => {
    const { manifest } = await resolved({
      selectors: [
        { method: 'drop3', k: [1, 3] },
        { method: 'enn', k: 5, label: 'five' },
        { method: 'random', match: 'five' },
      ],
    });
    expect(manifest.selectors.map(({ label }) => label)).toEqual([
      'drop3(k=1)',
      'drop3(k=3)',
      'five',
      'random(match=five)',
    ]);
    expect(manifest.analysis.baseline).toBeUndefined();
  });

  it('publishes the schema with each method and its parameters', () => {
    expect(JSON.stringify(studyJsonSchema())).toMatch(/"const":"svm".*"gamma"/);
  });
});

it('has built-in studies of the sizes that their papers state', () => {
  const sizes = BUILT_IN_STUDIES.map((name) => {
    const source = readStudyFile(builtInStudyFile(name));
    const { datasets, selectors, classifiers } = source.value;
    const cells = resolveClassifiers(source, classifiers).flatMap(({ grid }) => grid);
    return [name, [datasets.length, resolveSelectors({ source, classifiers: [] }, selectors).length, cells.length]];
  });
  expect(Object.fromEntries(sizes)).toMatchObject({ comparison: [40, 26, 49], 'meta-learning': [80, 14, 122] });
});
