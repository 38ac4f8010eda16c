import { expect, it } from 'vitest';
import { loadDataset } from '../../../coordinator/datasets/load.ts';
import { NOMINAL_ENCODINGS, SCALINGS } from '../../../shared/data/encoding.ts';
import { rowsAt, studyFolds } from '../../../shared/data/folds.ts';
import { Fold } from '../../../worker/evaluation/fold.ts';
import { builtInMethods } from '../../../worker/evaluation/methods.ts';
import { dataFolder } from '../../support/data-files.ts';
import { resolved, sampleCsv } from '../../support/studies.ts';

const { table: plain } = await loadDataset(dataFolder().write('sample.csv', sampleCsv(90, 1)));
const { manifest } = await resolved({ selectors: ['enn'], classifiers: [{ method: 'knn', k: [1, 3] }] });
const perRow = (value) => plain.labels.map((_, row) => value(row));

const SPLITS = {
  random: {},
  groups: { groups: perRow((row) => row % 17) },
  time: { times: perRow((row) => row >> 1) },
  fixed: { folds: perRow((row) => (row % 4 === 0 ? 0 : -1)) },
};
const encodings = NOMINAL_ENCODINGS.flatMap((nominal) => SCALINGS.map((scale) => ({ nominal, scale })));

/** With other values and classes in every row that is not trained on: the test rows, and under time all later ones. */
function changedOutside(table, train) {
  const changed = (values, change) => values.map((value, row) => (train.includes(row) ? value : change(value, row)));
  return {
    ...table,
    labels: changed(table.labels, (label) => (label + 1) % 3),
    attributes: table.attributes.map((attribute) => ({
      ...attribute,
      values: changed(attribute.values, (value, row) => (attribute.kind === 'numeric' ? 50 * value - row : row % 4)),
    })),
  };
}

it.each(Object.keys(SPLITS))('no encoding, selection or tuning sees a test row of a %s split', async (kind) => {
  const table = { ...plain, ...SPLITS[kind] };
  const folds = studyFolds(table, 3, 1, 0);
  const changed = changedOutside(table, rowsAt(folds, 0).train);
  for (const encoding of encodings) {
    const seenIn = async (rows) => {
      const fold = new Fold(rows, folds, { repeat: 0, fold: 0 }, { ...manifest.protocol, encoding }, builtInMethods);
      const { inner } = await fold.score(manifest.selectors[0], manifest.classifiers[0]);
      return {
        fitted: [inner, ...[fold.outer, ...fold.inner()].map(({ train }) => train.points)],
        test: fold.outer.test,
      };
    };
    const [before, after] = [await seenIn(table), await seenIn(changed)];
    expect(after.fitted).toEqual(before.fitted);
    expect(after.test).not.toEqual(before.test);
  }
});

it('no wrapper, guide, tuned parameter or changed label depends on a test row', async () => {
  const selectors = [
    { chain: ['enn', { method: 'twinning', keep: 0.3 }] },
    { vote: ['cnn', 'drop3', 'icf'] },
    { bagging: 'drop3', rounds: 3, protect: 'minority' },
    { parts: 'cnn', size: 25 },
    { method: 'hardness', rows: 20, balance: 'equal', for: 'naive-bayes' },
    { method: 'guided', keep: 0.3 },
    { method: 'enn', k: { tune: [1, 9] } },
  ];
  const { layout } = await resolved({
    selectors,
    classifiers: [{ method: 'knn', k: [1, 3] }],
    analysis: { metric: 'auc' },
  });
  const { protocol, classifiers } = layout.manifest;
  const folds = studyFolds(plain, 3, 1, 0);
  const seenIn = async (table) => {
    const fold = new Fold(table, folds, { repeat: 0, fold: 0 }, protocol, builtInMethods, { noise: 0.2 });
    const seen = { fitted: [fold.changed, fold.outer.train.points], tested: [] };
    for (const { spec } of layout.steps.filter(({ kind }) => kind === 'score')) {
      const { inner, outer } = await fold.score(spec, classifiers[0], true);
      seen.fitted.push(inner, (await fold.outer.train.reduce(spec)).selection);
      seen.tested.push(outer);
    }
    return seen;
  };
  const [before, after] = [await seenIn(plain), await seenIn(changedOutside(plain, rowsAt(folds, 0).train))];
  expect(before.tested).toHaveLength(8);
  expect(after.fitted).toEqual(before.fitted);
  expect(after.tested).not.toEqual(before.tested);
});
