import { InputError } from '../../../shared/errors.ts';
import { quoted, quotedList } from '../../../shared/wording.ts';
import { type Cell, LINES_PER_FILE, type Source } from './source.ts';

/** For each column of `first`, its index in `other`, which may order them otherwise. */
function matchedColumns(first: Source, other: Source): number[] {
  const fail = (cause: string): never => {
    throw new InputError(`it does not match ${first.file}: ${cause}`, other);
  };
  const [names, otherNames] = [first, other].map(({ columns }) => columns.map(({ name }) => name));
  const isSameOrder = JSON.stringify(names) === JSON.stringify(otherNames);
  const lacking = names.filter((name) => !isSameOrder && !otherNames.includes(name));
  const added = otherNames.filter((name) => !isSameOrder && !names.includes(name));
  const differences = [
    lacking.length > 0 && `lacks ${quotedList(lacking)}`,
    added.length > 0 && `adds ${quotedList(added)}`,
  ];
  if (differences.some(Boolean)) fail(`it ${differences.filter(Boolean).join(', and ')}`);
  if (!isSameOrder && new Set(names).size < Math.max(names.length, otherNames.length))
    fail('its columns differ, and names repeat');
  if ((first.decimal ?? other.decimal) !== (other.decimal ?? first.decimal)) fail('it has another decimal mark');
  return first.columns.map(({ name, kind }, own) => {
    const index = isSameOrder ? own : otherNames.indexOf(name);
    const otherKind = other.columns[index].kind;
    if (otherKind !== kind)
      fail(kind && otherKind ? `${quoted(name)} is ${otherKind} here` : 'it is of another format');
    return index;
  });
}

/** The parts one after the other, with a last column that holds each part's fold. */
export function joinedSource(parts: Source[], folds: Cell[]): Source {
  const [first] = parts;
  const orders = parts.map((part) => matchedColumns(first, part));
  const notes = new Set<string>();
  return {
    ...first,
    files: parts.map(({ file }) => file),
    columns: [...first.columns, { name: '' }],
    foldColumn: first.columns.length,
    decimal: parts.find(({ decimal }) => decimal)?.decimal,
    maxRows: parts.reduce((rows, { maxRows }) => rows + maxRows, 0),
    notes,
    eachRow: (visit) => {
      for (const [index, part] of parts.entries()) {
        part.eachRow((cells, line) =>
          visit([...orders[index].map((column) => cells[column]), folds[index]], index * LINES_PER_FILE + line),
        );
        for (const note of part.notes) notes.add(index === 0 ? note : `${part.file}: ${note}`);
      }
    },
    // Lines are left out, since they are those of several files.
    write: (rows) => first.write(rows.map(({ cells }) => ({ cells: cells.slice(0, -1) }))),
  };
}
