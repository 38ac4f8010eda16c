import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { scoreRun } from '../../../coordinator/analysis/scores.ts';
import { viewOf } from '../../../coordinator/analysis/view.ts';
import { metaSupplement } from '../../../coordinator/meta-learning/supplement.ts';
import { flatten } from '../../../coordinator/report/document.ts';
import { svgOf } from '../../../coordinator/report/figures/svg.ts';
import { terminalText } from '../../../coordinator/report/terminal.ts';
import { failure, syntheticRun } from '../../support/synthetic-run.ts';

const ease = (dataset) => 0.5 + 0.02 * dataset;
const unrelated = (dataset) => ((dataset * 7) % 11) / 11;

/** ENN's compression mirrors the accuracy with no selection; after any selector, accuracy runs the other way. */
function metaRun({ caseBMaxRows = 5000, editWhole = (record) => record, ...rest } = {}) {
  const run = syntheticRun({
    datasets: 20,
    selectors: ['none', 'enn', 'ib2'],
    noise: 0,
    accuracy: ({ dataset, selector }) => (selector === 0 ? ease(dataset) : 1 - ease(dataset)),
    meta: { caseBMaxRows, featureSets: [{ name: 'classic', version: '1' }] },
    ...rest,
  });
  const record = (values, place) => editWhole({ kind: 'dataset', values, ms: 1, host: 'test' }, place);
  return {
    manifest: run.manifest,
    readDataset: async (dataset) => ({
      ...(await run.readDataset(dataset)),
      compressions: run.manifest.selectors.map(({ method }, selector) =>
        method === 'none'
          ? undefined
          : record({ compression: method === 'enn' ? 1 - ease(dataset) : unrelated(dataset) }, { dataset, selector }),
      ),
      features: [record({ noise: unrelated(dataset + 3), constant: 1 }, { dataset })],
    }),
  };
}

async function analysed(run) {
  const { files, sections, terminal } = await metaSupplement(run, await scoreRun(run));
  const rowsOf = (name) => Papa.parse(files[name], { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
  const figures = flatten(sections).filter(({ kind }) => kind === 'figure');
  for (const { drawing } of figures) expect(svgOf(drawing)).not.toContain('NaN');
  const text = terminalText(terminal).replace(/\s+/g, ' ');
  return { files, rowsOf, figures, text, relations: rowsOf('correlations.csv'), models: rowsOf('meta-models.csv') };
}

describe('the meta-learning analysis', () => {
  test('tells Case A from Case B, and finds the feature that matters', async () => {
    const { files, rowsOf, relations, models, figures, text } = await analysed(metaRun({ caseBMaxRows: 1009 }));
    expect(files['correlations.csv']).toMatch(/^case,selector,classifier,datasets,r,p,rmse,r2\n/);
    expect(files['meta-models.csv']).toMatch(/^set,classifier,rmse,std,p,/);
    expect(relations.filter(({ selector }) => selector === 'enn')).toMatchObject([
      { case: 'A', datasets: 20, r: expect.closeTo(-1, 9), rmse: expect.closeTo(0, 9) },
      { case: 'B', datasets: 10, r: expect.closeTo(1, 9) },
    ]);

    expect(models.map(({ set }) => set)).toEqual(['Set 1', 'Set 2', 'Set 3', 'Set 1+3']);
    const [classic, , pair] = models;
    expect(classic.p).toBeNull();
    // No model of unrelated features can beat the targets' own deviation, unless it has seen the held-out datasets.
    expect(classic.rmse).toBeGreaterThan(0.1);
    expect(pair.rmse).toBeLessThan(0.04);
    expect(pair['corrected-p']).toBeGreaterThan(pair.p);
    expect(text).toMatch(/error of Set 3 is \d+% lower for 1nn/);
    expect(rowsOf('importances.csv').find(({ set }) => set === 'Set 1+3').feature).toBe('enn compression');
    expect(figures.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['case-A-enn-1nn', 'case-B-enn-1nn', 'estimates-Set 3-1nn', 'importance-Set 1']),
    );
  });

  test('leaves out what failed or is not finished, for every set alike, and says so', async () => {
    const { relations, models, text } = await analysed(
      metaRun({
        datasets: 14,
        caseBMaxRows: 0,
        edit: (record, { dataset, fold }) => (dataset === 0 && fold === 2 ? undefined : record),
        editWhole: (record, { dataset, selector }) => (dataset === 1 && selector === 2 ? failure('no memory') : record),
      }),
    );
    expect(relations.map(({ datasets }) => datasets)).toEqual([13, 12]);
    expect(models.map(({ datasets }) => datasets)).toEqual([12, 12, 12, 12]);
    expect(text).toContain('the ib2 compression of data1 (failed: no memory)');
  });

  test('gives correlations but no meta-model for a few datasets', async () => {
    const { relations, models, text } = await analysed(metaRun({ datasets: 4 }));
    expect(relations[0].r).toBeCloseTo(-1);
    expect(models).toEqual([]);
    expect(text).toContain('No meta-model for 1nn: it needs 10 datasets');
  });

  test('gives no number for two datasets', async () => {
    const { relations, figures, text } = await analysed(metaRun({ datasets: 2 }));
    expect(relations[0]).toMatchObject({ datasets: 2, r: null, p: null });
    expect(figures).toEqual([]);
    expect(text).toContain('No correlation can be given');
  });

  test('leaves out Set 3 where a view drops one of its selectors', async () => {
    const { models, text } = await analysed(viewOf(metaRun({ datasets: 10, caseBMaxRows: 0 }), { selectors: ['enn'] }));
    expect(models.map(({ set }) => set)).toEqual(['Set 1', 'Set 2']);
    expect(text).toContain('needs the selectors enn and ib2');
  });
});
