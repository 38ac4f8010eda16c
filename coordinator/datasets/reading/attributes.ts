import type { Attribute } from '../../../shared/data/table.ts';
import type { Cell } from '../formats/source.ts';
import { type Collected, Spellings } from './collect.ts';
import type { Column } from './column.ts';
import { plainNumber } from './numbers.ts';
import { type NumberReader, numberReaderFor } from './quantities.ts';
import { nominalAttribute } from './symbols.ts';

/** A column with too many spellings to keep, whose numbers must be read from the source again. */
interface Unread {
  place: number;
  read: NumberReader;
  values: Float64Array;
}

function attributeOf(column: Column, collected: Collected, unread: Unread[]): Attribute {
  const { place, name, rows, given, declared } = column;
  if (!(collected instanceof Spellings)) return { kind: 'numeric', name, values: collected };
  const read = (given ?? declared) !== 'nominal' && numberReaderFor(collected.entries, column);
  if (!read) return nominalAttribute(collected, column);

  const numbers = collected.entries.map(({ cell, line }) => read(cell, line));
  const values = new Float64Array(rows);
  if (collected.isCutShort) unread.push({ place, read, values });
  else for (let row = 0; row < rows; row++) values[row] = numbers[collected.codes[row]];
  return { kind: 'numeric', name, values };
}

/** `columns` are of one source, and `isLeftOut` is the test that they were collected with. */
export function attributesOf(
  columns: Column[],
  collected: Collected[],
  isLeftOut: (cells: Cell[]) => boolean,
): Attribute[] {
  const unread: Unread[] = [];
  const attributes = columns.map((column, at) => attributeOf(column, collected[at], unread));
  let row = 0;
  if (unread.length > 0) {
    columns[0].source.eachRow((cells, line) => {
      if (isLeftOut(cells)) return;
      for (const { place, read, values } of unread) values[row] = read(cells[place], line);
      row++;
    });
  }

  // A code such as -999 is missing however it is spelled.
  const codes = (columns[0]?.options.missing ?? []).map((word) => plainNumber(String(word), '.'));
  if (codes.length === 0) return attributes;
  return attributes.map((attribute) =>
    attribute.kind === 'numeric'
      ? { ...attribute, values: attribute.values.map((value) => (codes.includes(value) ? NaN : value)) }
      : attribute,
  );
}
