import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findSelector } from '../../shared/methods/selectors/registry.ts';
import { runSelector } from '../../shared/methods/selectors/selector.ts';
import { labelled } from '../support/points.ts';
import { hasReference, referencePath } from '../support/reference.ts';

const DATASETS = ['moons-300x2', 'blobs-400x8', 'blobs-600x20', 'skewed-250x4'];
const SELECTORS = `enn renn all-knn tomek lssm lsbo ib2 cnn rnn fcnn mss gge rnge
  drop1 drop2 drop3 drop4 drop5 icf hmn-e hmn-ei ccis`.split(/\s+/);

const readOracle = (file) => readFileSync(referencePath('oracles/selectors', file), 'utf8');

function readDataset(name) {
  const lines = readOracle(`${name}.csv`).trim().split('\n').slice(1);
  const rows = lines.map((line) => line.split(',').map(Number));
  return labelled(
    rows.map((row) => row.slice(0, -1)),
    rows.map((row) => row.at(-1)),
  );
}

describe.skipIf(!hasReference).each(DATASETS)('on %s, as outside implementations do', (dataset) => {
  it.each(SELECTORS)('%s keeps the expected rows', async (name) => {
    const train = readDataset(dataset);
    const entry = JSON.parse(readOracle(`${dataset}.expected.json`))[name];
    for (const { params, kept, keptBySpec } of [entry, ...(entry.alternatives ?? [])]) {
      const selection = await runSelector(findSelector(name), train, params, {});
      expect([...selection], JSON.stringify(params)).toEqual(keptBySpec ?? kept);
    }
  });
});
