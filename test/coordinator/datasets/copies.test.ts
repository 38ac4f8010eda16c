import { describe, expect, it } from 'vitest';
import { findCopies } from '../../../coordinator/datasets/copies.ts';
import { loadDataset } from '../../../coordinator/datasets/load.ts';
import { prepareSplit } from '../../../coordinator/datasets/splitting.ts';
import { rowsAt, studyFolds } from '../../../shared/data/folds.ts';
import { packTable, unpackTable } from '../../../shared/data/table-bytes.ts';
import { randomStream } from '../../../shared/numeric/random.ts';
import { hasReference, referencePath } from '../../support/reference.ts';

/** Rows of `width` values from 0 to `levels - 1`, or continuous ones, and then a random class. */
function drawn(count, width, levels, seed = 1) {
  const random = randomStream({ seed }, 'data');
  const value = () => (levels ? random.below(levels) : random.uniform());
  return Array.from({ length: count }, () => [...Array.from({ length: width }, value), random.below(2)]);
}

function tableOf(rows, fields = {}) {
  const column = (index) => ({
    kind: 'numeric',
    name: `x${index}`,
    values: Float64Array.from(rows, (row) => row[index]),
  });
  return {
    rows: rows.length,
    attributes: rows[0].slice(1).map((_, index) => column(index)),
    className: 'class',
    classes: ['a', 'b'],
    labels: Int32Array.from(rows, (row) => row.at(-1)),
    ...Object.fromEntries(Object.entries(fields).map(([name, of]) => [name, Int32Array.from(rows.keys(), of)])),
  };
}

const repeated = (rows, times) => new Array(times).fill(rows).flat();
const copiesIn = (rows) => findCopies(tableOf(rows)).reduce((count, set) => count + set.length - 1, 0);
const split = (table, settings) => prepareSplit(table, { folds: 3, repeats: 1, seed: 1, ...settings });

describe('copies', () => {
  it('are found in a continuous table: one alone, with another class, or with missing values', () => {
    const rows = drawn(500, 2).with(7, [Number.NaN, 0.123456, 0]);
    const more = [rows[3], rows[5].with(2, 1 - rows[5][2]), rows[7]];
    expect(findCopies(tableOf([...rows, more[0]]))).toEqual([[3, 500]]);
    expect(findCopies(tableOf([...rows, ...more])).sort()).toEqual([
      [3, 500],
      [5, 501],
      [7, 502],
    ]);
    expect(copiesIn(repeated(drawn(40, 1), 3))).toBe(80);
  });

  it('are found among few levels, where the rows leave most combinations unused', () => {
    expect(copiesIn(repeated(drawn(200, 8, 4), 2))).toBeGreaterThanOrEqual(200);
    expect(copiesIn(repeated(drawn(200, 10, 2), 3))).toBeGreaterThanOrEqual(400);
  });

  it('are not seen in independent rows, however often these repeat', () => {
    for (const [width, levels] of [
      [1, 30],
      [1, 1_000],
      [2, 40],
      [3, 2],
      [7, 2],
      [12, 2],
      [16, 2],
      [6, 5],
    ]) {
      for (let seed = 0; seed < 10; seed++) expect(copiesIn(drawn(400, width, levels, seed))).toBe(0);
    }
  });

  it('include a giant set with values of its own, but not a common row of zeros', () => {
    const rows = drawn(100, 3);
    expect(copiesIn([...rows, ...repeated([rows[0]], 150)])).toBe(150);
    expect(copiesIn([...rows, ...repeated([[0, 0, 0, 1]], 150)])).toBe(0);
  });

  it.skipIf(!hasReference)("are those that the catalogue's files are known for", async () => {
    const known = { titanic: 0, led7digit: 0, haberman: 0, mammographic: 0, bupa: 4, segment: 224, phoneme: 55 };
    for (const [name, copies] of Object.entries(known)) {
      const { table } = await loadDataset(`keel:${name}`, {}, { dataDir: referencePath('data') });
      expect([name, split(table).spec.copies ?? 0]).toEqual([name, copies]);
    }
  });
});

describe('preparing a split', () => {
  const rows = drawn(30, 2);
  const oneCopy = [...rows, rows[0]];

  it('leaves a table as it is if it has no copies, or if they are to be apart', () => {
    for (const [table, copies] of [[tableOf(rows)], [tableOf(oneCopy), 'apart']])
      expect(split(table, { copies })).toEqual({ table, spec: { folds: 3, readyMadeFolds: false } });
  });

  it('joins the groups that share a copy', () => {
    const { table, spec } = split(tableOf(oneCopy, { groups: (row) => Math.floor(row / 4) }));
    expect(spec).toMatchObject({ groups: 7, copies: 1 });
    expect(table.groups[28]).toBe(table.groups[3]);
  });

  it.each([
    ['fixed', { folds: (row) => (row < 20 ? -1 : 0) }],
    ['time', { times: (row) => row }],
  ])('does not train on the copy of a test row across a %s split', (kind, fields) => {
    const { table, spec } = split(tableOf(oneCopy, fields));
    expect(spec).toMatchObject({ split: kind, copies: 1, withheld: 1 });
    expect(rowsAt(studyFolds(table, 3, 1, 0), spec.folds - 1).train[0]).toBe(1);
  });

  it("trains each fold on its own rows where it has some, and counts only the tested rows' copies", () => {
    const wide = drawn(3, 30);
    const tested = [...wide, wide[0]];
    const given = tableOf([...tested, ...tested.slice(2), ...tested.slice(0, 2)], {
      folds: (row) => [0, 0, 1, 1][row] ?? -1,
      trainingFolds: (row) => [0, 0, 1, 1][row - 4] ?? -1,
    });
    const { table, spec } = split(given);
    const folds = studyFolds(unpackTable(packTable(table)), 3, 1, 0);
    expect(spec).toMatchObject({ folds: 2, copies: 1 });
    expect([0, 1].map((fold) => [...rowsAt(folds, fold).train])).toEqual([[4], [7]]);
  });

  it.each([
    ['2 groups, too few for 3 folds', rows, { groups: (row) => row % 2 }],
    ['3 times, too few for 3 folds', rows, { times: (row) => row % 3 }],
    ['2 rows once copies count as one', repeated(drawn(2, 30), 3), {}],
    ['blocks of time, which cannot be repeated', rows, { times: (row) => row }, { repeats: 2 }],
    ['own folds, which cannot be repeated', rows, { folds: (row) => -(row % 2) }, { repeats: 2 }],
    ['a single time in fold 0', rows, { times: (row) => row % 4 }, { isTuned: true }],
    ['a single group in fold 0', rows, { groups: (row) => row % 2 }, { folds: 2, isTuned: true }],
    ['each training row is a copy of a test row', repeated(rows, 2), { folds: (row) => (row < 30 ? -1 : 0) }],
  ])('refuses: %s', (message, given, fields, settings) => {
    expect(() => split(tableOf(given, fields), settings)).toThrow(message);
  });
});
