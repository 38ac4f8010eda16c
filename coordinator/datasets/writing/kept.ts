import { valuesAt, type WholeColumn } from '../formats/columnar.ts';
import type { Cell, ColumnValues, SourceRow } from '../formats/source.ts';
import type { ReadTable } from '../reading/read-table.ts';
import type { Prototype } from './decoding.ts';

/** Rows of a table in ascending order, or else constructed ones. */
export interface Kept {
  rows?: Int32Array;
  prototypes?: Prototype[];
}

/** Rows of the table, in ascending order, as they stand in its file: with every column, and spelled as there. */
export function sourceRowsOf({ source, sourceRows }: ReadTable, rows: Int32Array): SourceRow[] {
  const found: SourceRow[] = [];
  let index = 0;
  source.eachRow((cells, line) => {
    if (sourceRows[rows[found.length]] === index++) found.push({ cells, line });
  });
  return found;
}

/** In a prototype, the columns that the selector never saw are missing. */
export function keptRows(read: ReadTable, { rows, prototypes = [] }: Kept): SourceRow[] {
  if (rows) return sourceRowsOf(read, rows);
  return prototypes.map(({ values, label }) => {
    const cells = read.source.columns.map((): Cell => null);
    for (const [attribute, column] of read.attributeColumns.entries()) cells[column] = values[attribute];
    cells[read.classColumn] = label;
    return { cells };
  });
}

/** Whether the text is a number's usual spelling, so that nothing is lost with it, as the zeros of 007 would be. */
export const isSpelledNumber = (cell: Cell): boolean =>
  Number.isFinite(Number(cell)) && String(Number(cell)) === String(cell);

/** Every column of the source, for a format with types. Those of a text file have the values that were read from them. */
export function keptColumns(read: ReadTable, kept: Kept): WholeColumn[] {
  const { source, table, attributeColumns, classColumn, sourceRows } = read;
  const { rows } = kept;
  const attributes = new Map(attributeColumns.map((column, index) => [column, table.attributes[index]]));
  const positions = rows?.map((row) => sourceRows[row]);
  let cellRows: SourceRow[] | undefined;
  const valuesOf = (index: number): ColumnValues => {
    const [{ values }, attribute] = [source.columns[index], attributes.get(index)];
    if (positions && values) return valuesAt(values, positions);
    if (rows && attribute?.kind === 'numeric') return valuesAt(attribute.values, rows);
    if (rows && attribute?.kind === 'nominal')
      return Array.from(rows, (row) => attribute.symbols[attribute.values[row]] ?? null);
    if (rows && index === classColumn) return Array.from(rows, (row) => table.classes[table.labels[row]]);
    cellRows ??= keptRows(read, kept);
    const cells = cellRows.map((row) => (row.cells[index] === '' ? null : row.cells[index]));
    const Numbers = values instanceof Float32Array ? Float32Array : Float64Array;
    return attribute?.kind === 'numeric' ? new Numbers(cells as number[]) : cells;
  };
  return source.columns.map((column, index) => ({
    ...column,
    name: column.name || `column${index + 1}`,
    isCategorical: column.isCategorical || attributes.get(index)?.kind === 'nominal',
    values: valuesOf(index),
  }));
}

/** The narrowest of `whole`, `number` and `text` that holds these cells. */
export function typeOfCells({ isCategorical }: WholeColumn, cells: Cell[]): 'whole' | 'number' | 'text' {
  const present = [...new Set(cells)].filter((cell) => cell !== null);
  if (isCategorical || !present.every(isSpelledNumber)) return 'text';
  return present.every((cell) => Number.isSafeInteger(Number(cell))) ? 'whole' : 'number';
}

/** The columns of each list or matrix together, and any other by itself. */
export function arraysOf(columns: WholeColumn[]): WholeColumn[][] {
  const arrays: WholeColumn[][] = [];
  for (const column of columns) {
    const last = arrays.at(-1);
    if (column.array && last?.[0].array === column.array) last.push(column);
    else arrays.push([column]);
  }
  return arrays;
}
