import fc from 'fast-check';
import { expect, test } from 'vitest';
import { budgetFor, drawRows } from '../../../../shared/methods/selectors/budget.ts';
import { quotas } from '../../../../shared/methods/selectors/quotas.ts';
import { allRows, argMax } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';
import { roundedShare } from '../../../../shared/numeric/shares.ts';
import { labelled } from '../../../support/points.ts';

const classes = `${'A'.repeat(14)}CCCCCD`;
const train = labelled([...allRows(20)], classes);
const draw = (keep, { seed = 1, matchedRows } = {}) => [
  ...drawRows(train, budgetFor(train, { keep }, { matchedRows }), randomStream({ seed }, 'selection')),
];
const classesOf = (rows) => rows.map((row) => classes[row]).join('');

test.each([
  [0.35, 10, 4],
  [0.29, 50, 15],
  [0.1, 14, 1],
  [1, 7, 7],
  [1e-7, 5_000_000, 1],
  [5e-324, 10, 0],
])('%d of %d rounds to %d', (fraction, count, rounded) => {
  expect(roundedShare(fraction, count)).toBe(rounded);
});

test('quotas equal handing out the places one at a time', () => {
  const sizeLists = fc.array(fc.constantFrom(0, 1, 1, 2, 3, 6, 12, 40), { minLength: 1, maxLength: 9 });
  fc.assert(
    fc.property(sizeLists, fc.nat(), (sizes, extra) => {
      const rows = sizes.reduce((sum, size) => sum + size);
      const held = sizes.map((size) => Math.min(size, 1));
      const present = held.filter(Boolean).length;
      const places = present + (extra % (rows - present + 1));
      for (let given = present; given < places; given++) {
        held[argMax(sizes.map((size, label) => (size > 0 ? places * size - rows * held[label] : -Infinity)))]++;
      }
      expect([...quotas(Int32Array.from(sizes), places)]).toEqual(held);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('every class keeps a row, and the rest go by size', () => {
  expect(classesOf(draw(0.01))).toBe('ACD');
  expect(classesOf(draw(0.5))).toBe('AAAAAAACCD');
  expect(classesOf(draw(1))).toBe(classes);
});

test('a control keeps exactly as many rows as it is told', () => {
  for (let matchedRows = 0; matchedRows <= 20; matchedRows++)
    expect(draw(0.1, { matchedRows })).toHaveLength(matchedRows);
  expect(classesOf(draw(0.1, { matchedRows: 2 }))).toBe('AC');
});

test('the rows of a class are equally likely', () => {
  const times = new Array(20).fill(0);
  for (let seed = 0; seed < 2000; seed++) for (const row of draw(0.5, { seed })) times[row]++;
  for (const count of times.slice(0, 14)) expect(Math.abs(count - 1000)).toBeLessThan(90);
});
