import type { Attribute, Table } from '../../shared/data/table.ts';
import { allRows, rowsByClass } from '../../shared/numeric/points.ts';

/** Sets of equal rows are copies where there are this many times as many as chance would make. */
const LEAST_EXCESS = 2;
/** And where chance would make so many in under one table in a thousand. */
const SIGNIFICANCE = 0.001;

/** Equal rows have equal fingerprints, so that most tables need no closer look. */
function rowsWithRepeatedFingerprint({ rows, attributes }: Table): number[] {
  const prints = new Float64Array(rows);
  attributes.forEach(({ values }, column) => {
    const weight = Math.sqrt(column + Math.PI);
    for (let row = 0; row < rows; row++) prints[row] += weight * (values[row] || 0);
  });
  const repeated = new Set(prints.toSorted().filter((print, index, sorted) => print === sorted[index + 1]));
  return repeated.size === 0 ? [] : [...allRows(rows)].filter((row) => repeated.has(prints[row]));
}

function partedBy(rows: number[], { values }: Attribute): number[][] {
  const parts = new Map<number, number[]>();
  for (const row of rows) {
    const part = parts.get(values[row]);
    if (part) part.push(row);
    else parts.set(values[row], [row]);
  }
  return [...parts.values()];
}

/** The sets of two or more rows that are equal in every attribute, whatever their classes. */
export function equalRows(table: Table): number[][] {
  return table.attributes.reduce(
    (sets, attribute) => sets.flatMap((set) => partedBy(set, attribute).filter((part) => part.length > 1)),
    [rowsWithRepeatedFingerprint(table)],
  );
}

/** A set that would overfill one of ten folds and has no value of its own, such as a row of zeros, is the data's usual case. */
function isCommonCase({ rows, attributes }: Table, set: number[]): boolean {
  if (set.length <= Math.max(10, rows / 10)) return false;
  return attributes.every(({ values }) => {
    const value = values[set[0]];
    return value === 0 || Number.isNaN(value) || values.filter((other) => other === value).length > set.length;
  });
}

/** How many values a column could hold: those of an even grid over its range, as fine as its smallest step. */
function possibleValues({ values }: Attribute): number {
  const sorted = Float64Array.from(values).filter(Number.isFinite).sort();
  let step = Infinity;
  for (let index = 1; index < sorted.length; index++) step = Math.min(step, sorted[index] - sorted[index - 1] || step);
  return step === Infinity ? 1 : 1 + (sorted[sorted.length - 1] - sorted[0]) / step;
}

function countsOf(values: Attribute['values'], rows: Int32Array): Map<number, number> {
  const counts = new Map<number, number>();
  for (const row of rows) counts.set(values[row], (counts.get(values[row]) ?? 0) + 1);
  return counts;
}

/**
 * For each row, how many like it would occur if the columns were independent: over all rows, or within its class
 * if that gives more. Equal rows must not vouch for their own values, so they count for no more than an even spread.
 */
function expectedCounts(table: Table, firstOf: Int32Array): Float64Array {
  const possible = table.attributes.map(possibleValues);
  const expected = new Float64Array(table.rows);
  for (const rows of [allRows(table.rows), ...rowsByClass(table.labels, table.classes.length)]) {
    const setSizes = countsOf(firstOf, rows);
    const own = rows.map((row) => setSizes.get(firstOf[row]) ?? 0);
    const products = new Float64Array(rows.length).fill(rows.length);
    table.attributes.forEach(({ values }, column) => {
      const counts = countsOf(values, rows);
      const evenSpread = rows.length / possible[column];
      rows.forEach((row, index) => {
        const others = (counts.get(values[row]) ?? 0) - own[index];
        products[index] *= (others + Math.min(own[index], evenSpread)) / rows.length;
      });
    });
    rows.forEach((row, index) => {
      expected[firstOf[row]] = Math.max(expected[firstOf[row]], products[index]);
    });
  }
  return expected;
}

/** For a Poisson count of this mean, the chance that it is 2 or more, given that it is not 0. */
function chanceOfRepeat(mean: number): number {
  return mean > 0 ? 1 - mean / Math.expm1(mean) : 0;
}

/** The second test is Chernoff's bound on the tail of a Poisson count. */
function isBeyondChance(found: number, expected: number): boolean {
  const logTail = found - expected + found * Math.log(expected / found);
  return found >= LEAST_EXCESS * expected && logTail < Math.log(SIGNIFICANCE);
}

/**
 * The sets of equal rows that chance cannot explain. The distinct rows are taken from the least likely to repeat,
 * as far as the sets among them are still beyond chance.
 */
export function findCopies(table: Table): number[][] {
  const equal = equalRows(table);
  const sets = new Map(equal.filter((set) => !isCommonCase(table, set)).map((set) => [set[0], set]));
  if (sets.size === 0) return [];
  const firstOf = allRows(table.rows);
  for (const set of equal) for (const row of set) firstOf[row] = set[0];
  const chances = expectedCounts(table, firstOf).map(chanceOfRepeat);
  const distinct = firstOf.filter((first, row) => first === row).sort((a, b) => chances[a] - chances[b]);

  const found: number[][] = [];
  let expected = 0;
  let copied = 0;
  distinct.forEach((row, index) => {
    const set = sets.get(row);
    if (set) found.push(set);
    expected += chances[row];
    const isLastOfItsChance = chances[row] !== chances[distinct[index + 1]];
    if (isLastOfItsChance && isBeyondChance(found.length, expected)) copied = found.length;
  });
  return found.slice(0, copied);
}
