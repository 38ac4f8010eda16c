import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { loadDataset } from '../../../coordinator/datasets/load.ts';
import { studyFolds } from '../../../shared/data/folds.ts';
import { classifiers } from '../../../shared/methods/classifiers/registry.ts';
import { selectors } from '../../../shared/methods/selectors/registry.ts';
import { variantsOf } from '../../../shared/study/variants.ts';
import { Fold } from '../../../worker/evaluation/fold.ts';
import { builtInMethods } from '../../../worker/evaluation/methods.ts';
import { scratchFolder } from '../../support/cli.ts';
import { resolved, sampleCsv } from '../../support/studies.ts';

const folder = scratchFolder();
afterAll(folder.remove);
writeFileSync(join(folder.path, 'sample.csv'), sampleCsv(90, 1));
const { table } = await loadDataset(join(folder.path, 'sample.csv'));
const folds = studyFolds(table, 3, 1, 0);
const { foldOf } = folds;
const foldFor = (rows, protocol, methods = builtInMethods) =>
  new Fold(rows, folds, { repeat: 0, fold: 0 }, protocol, methods);
const sum = (counts) => counts.reduce((total, count) => total + count, 0);

const inTestRows = (values, change) => values.map((value, row) => (foldOf[row] === 0 ? change(value, row) : value));
const otherLabels = { ...table, labels: inTestRows(table.labels, (label) => (label + 1) % 3) };
const otherRows = {
  ...table,
  attributes: table.attributes.map((attribute) => ({
    ...attribute,
    values: inTestRows(attribute.values, (value, row) => (attribute.kind === 'numeric' ? 50 * value - row : row % 4)),
  })),
};

it('scores the same, and selects no more often, when it holds one inner fold at a time', async () => {
  const { manifest } = await resolved({
    selectors: ['none', 'drop3', { method: 'k-center', keep: [0.2, 0.5] }, 'k-means'],
    classifiers: ['knn', 'svm'],
  });
  const scored = async (heldFoldBytes) => {
    let calls = 0;
    const selector = (spec) => {
      const found = builtInMethods.selector(spec);
      return { ...found, select: (...given) => ++calls && found.select(...given) };
    };
    const methods = { ...builtInMethods, selector };
    const fold = new Fold(table, folds, { repeat: 0, fold: 0 }, manifest.protocol, methods, { heldFoldBytes });
    const [{ points }, next] = fold.inner().map(({ train }) => train);
    const isHeld = [points.x, next.points.x].includes(points.x);
    const scores = [];
    for (const spec of manifest.selectors)
      for (const classifier of manifest.classifiers) scores.push(await fold.score(spec, classifier, true));
    return { scores, calls, isHeld };
  };
  expect(await scored(0)).toEqual({ ...(await scored(Infinity)), isHeld: false });
});

describe('with the folds held fixed', () => {
  it('changing test rows or labels changes nothing that any selector is given or keeps', async () => {
    const entries = selectors.map(({ name, parameters }) =>
      parameters.evaluations ? { method: name, evaluations: 99 } : name,
    );
    const { manifest } = await resolved({ selectors: entries });
    const specs = manifest.selectors.flatMap((spec) => variantsOf(spec, manifest.classifiers[0]));
    const fitted = async (rows) => {
      const fold = foldFor(rows, manifest.protocol);
      const seen = [];
      for (const { train } of [fold.outer, ...fold.inner()]) {
        for (const selector of specs) seen.push((await train.reduce(selector)).points);
      }
      return seen;
    };
    const original = await fitted(table);
    expect(await fitted(otherLabels)).toEqual(original);
    expect(await fitted(otherRows)).toEqual(original);
  });

  it.each(classifiers.map(({ name }) => name))(
    'changing them changes neither the tuning nor the model of %s',
    async (name) => {
      const { manifest } = await resolved({ classifiers: [name] });
      const [selector, classifier] = [manifest.selectors[1], manifest.classifiers[0]];
      // Two cells, so that every classifier is tuned.
      classifier.grid = [classifier.grid[0], classifier.grid.at(-1)];
      const score = (rows) => foldFor(rows, manifest.protocol).score(selector, classifier);
      const [original, relabelled, moved] = [await score(table), await score(otherLabels), await score(otherRows)];
      expect(sum(original.inner.actual)).toBe(60);
      expect([relabelled.inner, moved.inner]).toEqual([original.inner, original.inner]);
      expect(relabelled.outer.predicted).toEqual(original.outer.predicted);
      expect(relabelled.outer.correct).not.toEqual(original.outer.correct);
    },
  );

  it('whole-dataset preprocessing does see them', async () => {
    const { protocol } = (await resolved({ preprocess: 'whole-dataset' })).manifest;
    for (const changed of [otherLabels, otherRows]) {
      expect(foldFor(changed, protocol).outer.train.points.x).not.toEqual(
        foldFor(table, protocol).outer.train.points.x,
      );
    }
  });
});

describe('a fold', () => {
  it('has inner counts only under nested tuning of several cells', async () => {
    for (const tuning of ['nested', 'best-of-grid']) {
      const { manifest } = await resolved({ tuning });
      const fold = foldFor(table, manifest.protocol);
      const hasInner = async (classifier) => 'inner' in (await fold.score(manifest.selectors[0], classifier));
      expect([await hasInner(manifest.classifiers[0]), await hasInner(manifest.classifiers[1])]).toEqual([
        false,
        tuning === 'nested',
      ]);
    }
  });

  it('gives a matched control exactly as many rows as its selector kept, in inner folds too', async () => {
    const { manifest } = await resolved({ selectors: [{ method: 'random', match: 'drop3' }, 'drop3'] });
    const fold = foldFor(table, manifest.protocol);
    for (const { train } of [fold.outer, ...fold.inner()]) {
      const [control, matched] = [await train.reduce(manifest.selectors[0]), await train.reduce(manifest.selectors[1])];
      expect(control.selection).toHaveLength(matched.selection.length);
      expect(control.selection).not.toEqual(matched.selection);
    }
  });

  it('predicts the training majority when no row is left, and says so', async () => {
    const { manifest } = await resolved();
    const methods = { ...builtInMethods, selector: () => ({ parameters: {}, select: () => new Int32Array(0) }) };
    const skewed = { ...table, labels: table.labels.map((label, row) => (row < 30 ? 2 : label)) };
    const score = await foldFor(skewed, manifest.protocol, methods).score(
      manifest.selectors[0],
      manifest.classifiers[0],
    );
    expect(score).toMatchObject({ empty: true, outer: { predicted: [[0, 0, 30]] } });
  });
});
