import type { Numbers } from '../../../shared/data/table.ts';
import { spreadsheetText } from './delimited.ts';
import { checkLimit } from './limits.ts';
import type { Cell, ColumnValues, RowVisitor, Source, SourceColumn } from './source.ts';

export type WholeColumn = SourceColumn & { values: ColumnValues };

const FIRST_ROWS = 100;

export function cellAt(values: ColumnValues, row: number): Cell {
  return Number.isNaN(values[row]) ? null : values[row];
}

export function valuesAt(values: ColumnValues, rows: Int32Array): ColumnValues {
  if (Array.isArray(values)) return Array.from(rows, (row) => values[row]);
  const chosen = values instanceof Float32Array ? new Float32Array(rows.length) : new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) chosen[index] = values[rows[index]];
  return chosen;
}

export function areWithin(limit: number, numbers: Numbers): boolean {
  for (let row = 0; row < numbers.length; row++) if (Math.abs(numbers[row]) > limit) return false;
  return true;
}

/** To be called before the columns are allocated. */
export function checkShape(rows: number, columns: number, file: string): void {
  checkLimit('rows', rows, { file });
  checkLimit('columns', columns, { file });
  checkLimit('values', rows * columns, { file });
}

/** A file that is held as whole columns. Its rows count as lines, and as text it is written as CSV. */
export function columnarSource(file: string, columns: WholeColumn[]): Source {
  const rows = columns[0].values.length;
  const rowAt = (row: number): Cell[] => columns.map(({ values }) => cellAt(values, row));
  return {
    file,
    columns,
    decimal: '.',
    maxRows: rows,
    firstRows: Array.from({ length: Math.min(rows, FIRST_ROWS) }, (_, row) => rowAt(row)),
    notes: new Set(),
    eachRow: (visit: RowVisitor) => {
      for (let row = 0; row < rows; row++) visit(rowAt(row), row + 1);
    },
    extension: '.csv',
    write: (written) => spreadsheetText([columns.map(({ name }) => name), ...written.map(({ cells }) => cells)], ','),
  };
}
