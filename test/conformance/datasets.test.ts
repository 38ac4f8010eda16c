import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { catalogue } from '../../coordinator/datasets/catalogue/entries.ts';
import { storedPath } from '../../coordinator/datasets/catalogue/lookup.ts';
import { loadDataset } from '../../coordinator/datasets/load.ts';
import { hasReference, referencePath } from '../support/reference.ts';

describe.skipIf(!hasReference)('the catalogue', () => {
  it("reads all 80 files with the manifest's counts", async () => {
    const dataDir = referencePath('data');
    const manifest = Papa.parse(readFileSync(referencePath('data', 'manifest.csv'), 'utf8'), {
      header: true,
      dynamicTyping: true,
      skipEmptyLines: true,
    }).data;
    expect([manifest.length, catalogue.length]).toEqual([80, 80]);
    for (const listed of manifest) {
      const name = `${listed.source === 'K' ? 'keel' : 'uci'}:${listed.name}`;
      expect(storedPath(name, dataDir)).toBe(referencePath('data', listed.path));
      const { table, notes } = await loadDataset(name, {}, { dataDir });
      const entry = catalogue.find((known) => known.name === name);
      // The manifest counts the identifier columns, all of them nominal.
      const identifiers = entry.options?.ignore?.length ?? 0;
      const counts = { name, rows: listed.rows, attributes: listed.attributes - identifiers, classes: listed.classes };
      expect(entry).toMatchObject(counts);
      expect({ name, rows: table.rows, attributes: table.attributes.length, classes: table.classes.length }).toEqual(
        counts,
      );
      expect(table.attributes.filter(({ kind }) => kind === 'nominal')).toHaveLength(
        listed.nominal_attributes - identifiers,
      );
      expect([name, notes]).toEqual([name, []]);
    }
  });
});
