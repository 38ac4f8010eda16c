import type { Attribute, Table } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import { tally } from '../formats/commonest.ts';
import type { Column } from './column.ts';
import { EXPECTED_EVENTS, mayNameThings } from './identifiers.ts';

const MANY_GROUPS = 10;
const PLAIN_CLASHES = 200;
/** As a step, it visits each row once. */
const LARGE_PRIME = 1_000_000_007;

/** The classes of the rows with each value. A copy of a value's first row is left out, since it proves nothing. */
function labelsByValue({ values }: Attribute, { rows, labels, attributes }: Table): [number, number[]][] {
  const groups = new Map<number, { first: number; labels: number[] }>();
  for (let row = 0; row < rows; row++) {
    const group = groups.get(values[row]);
    if (!group) groups.set(values[row], { first: row, labels: [labels[row]] });
    else if (attributes.some((other) => !Object.is(other.values[row], other.values[group.first])))
      group.labels.push(labels[row]);
  }
  return Array.from(groups, ([value, group]) => [value, group.labels]);
}

/** The chance that two different rows are of different classes. */
function impurity(classSizes: number[]): number {
  const rows = classSizes.reduce((sum, size) => sum + size, 0);
  return rows < 2 ? 0 : 1 - classSizes.reduce((pairs, size) => pairs + size * (size - 1), 0) / (rows * (rows - 1));
}

/** Most columns are cleared by a few rows, taken from all over the table since it may be sorted by class. */
function isPlainlyMixed({ values }: Attribute, { rows, labels }: Table, chance: number): boolean {
  const lastLabels = new Map<number, number>();
  let [repeats, clashes] = [0, 0];
  for (let step = 0, row = 0; step < rows; step++, row = (row + LARGE_PRIME) % rows) {
    if (!Number.isInteger(values[row])) return true;
    const last = lastLabels.get(values[row]);
    lastLabels.set(values[row], labels[row]);
    if (last === undefined) continue;
    repeats++;
    if (last !== labels[row] && ++clashes > Math.max(PLAIN_CLASHES, (repeats * chance) / 3)) return true;
  }
  return false;
}

/** Where a column names groups of rows that share a class, a classifier only has to recognise a test row's group. */
export function checkGroups(
  attribute: Attribute,
  { name, given, declared, source }: Column,
  table: Table,
  classSizes: number[],
): void {
  const chance = impurity(classSizes);
  if (given || isPlainlyMixed(attribute, table, chance)) return;
  const groups = labelsByValue(attribute, table)
    .sort(([a], [b]) => a - b)
    .map(([, labels]) => labels);
  const isNamedSo = mayNameThings(name);
  const repeats = groups.reduce((sum, { length }) => sum + length - 1, 0);
  const mixed = groups.reduce((sum, labels) => sum + (labels.length - 1) * impurity([...tally(labels).values()]), 0);
  const expected = repeats * chance;
  if (expected < EXPECTED_EVENTS || mixed > expected / 10 || repeats < table.rows / 4) return;

  const isCopy = attribute.kind === 'nominal' && groups.length === table.classes.length && mixed === 0;
  if (isCopy && !declared)
    source.notes.add(`${quoted(name)} matches the class in every row; if it is a copy, list it under \`ignore\``);
  if (groups.length <= table.classes.length || groups.some(({ length }) => length > table.rows / 3)) return;
  // A measurement that decides the class does so by a few thresholds.
  const changes = groups.filter((labels, index) => index > 0 && labels[0] !== groups[index - 1][0]).length;
  const isUnordered = attribute.kind === 'nominal' || changes > Math.max(2 * table.classes.length, groups.length / 4);
  if (!isNamedSo && !(groups.length >= MANY_GROUPS && isUnordered)) return;
  throw new InputError(
    `${quoted(name)} names ${groups.length} groups of rows and fixes their class, so scores would be too high; make it the \`groupColumn\`, or list it under \`${attribute.kind}\` if it is a true attribute`,
    source,
  );
}
