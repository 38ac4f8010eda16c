import type { Attribute } from '../../../shared/data/table.ts';
import { plainNumber } from '../formats/numbers.ts';
import type { Cell } from '../formats/source.ts';
import { type Collected, Spellings } from './collect.ts';
import type { Column } from './column.ts';
import type { Attempt } from './problems.ts';
import { type NumberReader, numberReaderFor } from './quantities.ts';
import { nominalAttribute } from './symbols.ts';

/** A column with too many spellings to keep, whose numbers must be read from the source again. */
interface Unread {
  index: number;
  read: NumberReader;
  values: Float64Array;
}

function attributeOf(column: Column, collected: Collected, unread: Unread[]): Attribute {
  const { index, name, rows, given, declared } = column;
  if (!(collected instanceof Spellings)) return { kind: 'numeric', name, values: collected };
  const kind = given ?? (column.source.columns[index].isCategorical ? 'nominal' : declared);
  const read = kind !== 'nominal' && numberReaderFor(collected.entries, column);
  if (!read) return nominalAttribute(collected, column);

  const numbers = collected.entries.map(({ cell, line }) => read(cell, line));
  const values = new Float64Array(rows);
  if (collected.isCutShort) unread.push({ index, read, values });
  else for (let row = 0; row < rows; row++) values[row] = numbers[collected.codes[row]];
  return { kind: 'numeric', name, values };
}

/** `columns` are of one source, and `isLeftOut` is the test that they were collected with. A failed attempt has no values. */
export function attributesOf(
  columns: Column[],
  collected: Collected[],
  isLeftOut: (cells: Cell[], line: number) => boolean,
  attempt: Attempt = (step) => step(),
): Attribute[] {
  const unread: Unread[] = [];
  const attributes = columns.map(
    (column, at) =>
      attempt(() => attributeOf(column, collected[at], unread)) ?? {
        kind: 'numeric' as const,
        name: column.name,
        values: new Float64Array(),
      },
  );
  let row = 0;
  if (unread.length > 0) {
    columns[0].source.eachRow((cells, line) => {
      if (isLeftOut(cells, line)) return;
      for (const { index, read, values } of unread) values[row] = read(cells[index], line);
      row++;
    });
  }

  // A code such as -999 is missing however it is spelled.
  const codes = (columns[0]?.options.missing ?? []).map((word) => plainNumber(String(word), '.'));
  if (codes.every(Number.isNaN)) return attributes;
  return attributes.map((attribute) =>
    attribute.kind === 'numeric'
      ? { ...attribute, values: attribute.values.map((value) => (codes.includes(value) ? NaN : value)) }
      : attribute,
  );
}
