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
