import { encodedWidth } from '../../../shared/data/encoding.ts';
import type { Attribute, Table } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { counted, quoted, quotedList } from '../../../shared/wording.ts';
import { type Cell, lineName, locate, type Source } from '../formats/source.ts';
import { checkLimit, LIMITS } from '../limits.ts';
import type { ReadOptions } from '../read-options.ts';
import { attributesOf } from './attributes.ts';
import { checkClass, checkInput, isRowNames } from './checks.ts';
import { collect, type Spellings } from './collect.ts';
import type { Column } from './column.ts';
import { missingTest } from './missing.ts';
import { rolesOf } from './roles.ts';
import { splitsOf } from './split-columns.ts';
import { nominalAttribute } from './symbols.ts';

/** A table, and where in its source each part of it lies. */
export interface ReadTable {
  table: Table;
  source: Source;
  attributeColumns: number[];
  classColumn: number;
  /** For each row of the table, its place among the source's rows, some of which may have been left out. */
  sourceRows: Int32Array;
  sourceRowCount: number;
}

/** More rows than this share without a class suggest the wrong class column. */
const UNLABELLED_SHARE = 0.2;

function isEmpty(attribute: Attribute): boolean {
  return attribute.kind === 'nominal' ? attribute.symbols.length === 0 : attribute.values.every(Number.isNaN);
}

function reportUnlabelled(lines: number[], { name, rows, options, source }: Column): void {
  if (lines.length === 0) return;
  const finding = `${counted(lines.length, 'row')} of ${rows + lines.length} without a class in ${quoted(name)}`;
  if (rows === 0 || (lines.length > UNLABELLED_SHARE * (rows + lines.length) && !options.dropUnlabelled)) {
    const remedy = 'choose another column with `class`, say which words are `missing`, or set `dropUnlabelled`';
    throw new InputError(`${finding}; ${remedy}`, locate(source, lines[0]));
  }
  source.notes.add(`left out ${finding}, the first on ${lineName(source, lines[0])}`);
}

/** Makes sense of a source's cells. What is likely to give a wrong result is an error; other doubts join its notes. */
export function readTable(source: Source, options: ReadOptions): ReadTable {
  checkLimit('rows', source.maxRows, source);
  checkLimit('values', source.maxRows * source.columns.length, source);
  const { names, classColumn, splitColumns, inputs, kinds } = rolesOf(source, options);
  const missing = missingTest(options.missing, source.columns[classColumn].kind !== undefined);
  const requests = [
    ...inputs.map((place) => ({ place, asText: (kinds.get(place) ?? source.columns[place].kind) === 'nominal' })),
    { place: classColumn, asText: true },
    ...[...splitColumns.values()].map((place) => ({ place, asText: true, limit: LIMITS['groups or times'] })),
  ];
  const isUnlabelled = (cells: Cell[]): boolean => missing.asSymbol(cells[classColumn]);
  const { rows, columns, leftOut } = collect(source, requests, missing, isUnlabelled);
  const [classCells, ...splitCells] = columns.slice(inputs.length) as Spellings[];
  const columnAt = (place: number): Column => {
    return {
      place,
      name: names[place],
      rows,
      given: kinds.get(place),
      declared: source.columns[place].kind,
      missing,
      options,
      source,
    };
  };
  reportUnlabelled([...leftOut.values()], columnAt(classColumn));
  if (rows === 0) throw new InputError('it has no data rows', source);

  const read = attributesOf(inputs.map(columnAt), columns, isUnlabelled).map((attribute, at) => ({
    place: inputs[at],
    attribute,
  }));
  const empty = read.filter(({ place, attribute }) => isEmpty(attribute) && source.columns[place].name);
  if (empty.length > 0)
    source.notes.add(`left out ${quotedList(empty.map(({ place }) => names[place]))}, with no values`);
  const used = read.filter(({ attribute }) => !isEmpty(attribute));
  if (
    used.length > 1 &&
    !kinds.has(used[0].place) &&
    isRowNames(used[0].attribute, source.columns[used[0].place].name)
  ) {
    used.shift();
    source.notes.add('left out the unnamed first column, which names or numbers the rows');
  }
  const attributes = used.map(({ attribute }) => attribute);
  if (attributes.length === 0) throw new InputError('no column is left beside the class', source);

  const classes = nominalAttribute(classCells, columnAt(classColumn), { isClass: true });
  checkClass(classes, columnAt(classColumn), attributes);
  for (const { place, attribute } of used) checkInput(attribute, columnAt(place), used.length === 1);

  const table: Table = { rows, attributes, className: classes.name, classes: classes.symbols, labels: classes.values };
  Object.assign(
    table,
    splitsOf(
      [...splitColumns].map(([option, place], at) => ({ option, column: columnAt(place), cells: splitCells[at] })),
    ),
  );
  checkLimit('values', rows * encodedWidth(table), source, ' once each nominal column has become a column per class');

  const sourceRows = new Int32Array(rows);
  for (let row = 0, place = 0; row < rows; place++) if (!leftOut.has(place)) sourceRows[row++] = place;
  return {
    table,
    source,
    attributeColumns: used.map(({ place }) => place),
    classColumn,
    sourceRows,
    sourceRowCount: rows + leftOut.size,
  };
}
