import { Zip, ZipPassThrough } from 'fflate';
import { InputError } from '../../../shared/errors.ts';
import { areWithin, type WholeColumn } from '../formats/columnar.ts';
import { type NpyArray, npyBytes } from '../formats/npy.ts';
import type { ReadTable } from '../reading/read-table.ts';
import { arraysOf, type Kept, keptColumns, typeOfCells } from './kept.ts';

function newDtype(columns: WholeColumn[]): string {
  return columns.every(({ values }) => values instanceof Float32Array) ? 'f4' : 'f8';
}

function labelDtype(column: WholeColumn): string {
  const cells = Array.from<WholeColumn['values'][number]>(column.values);
  const type = typeOfCells(column, cells);
  if (type !== 'text') return type === 'whole' ? 'i8' : 'f8';
  return `U${cells.reduce<number>((longest, cell) => Math.max(longest, String(cell).length), 1)}`;
}

/** The arrays of a NumPy source, with their types. Any other source gives its attributes as `X`, and its class as `y`. */
export function numpyArrays(read: ReadTable, kept: Kept): Map<string, NpyArray> {
  const { source, attributeColumns, classColumn } = read;
  // A NumPy source's rows are taken straight from its columns, which spares a copy.
  const rows = source.columns[0].npy && kept.rows?.map((row) => read.sourceRows[row]);
  const columns = rows ? (source.columns as WholeColumn[]) : keptColumns(read, kept);
  const [X, ...others] = source.columns[0].npy
    ? arraysOf(columns)
    : [attributeColumns.map((index) => columns[index]), [{ ...columns[classColumn], name: 'y' }]];
  const { dtype, rowShape = [X.length] } = X[0].npy ?? {};
  if (
    /^[iu]8$/.test(dtype ?? '') &&
    kept.rows &&
    !X.every(({ values }) => Array.isArray(values) || areWithin(Number.MAX_SAFE_INTEGER, values))
  )
    throw new InputError('X has whole numbers too large to be written back exactly', source);
  const matrix = { dtype: (kept.rows && dtype) || newDtype(X), rowShape, columns: X.map(({ values }) => values), rows };
  const arrays = new Map<string, NpyArray>([['X', matrix]]);
  for (const [column] of others) {
    if (kept.rows || !column.unused)
      arrays.set(column.name, {
        ...(column.npy ?? { dtype: labelDtype(column), rowShape: [] }),
        columns: [column.values],
        rows,
      });
  }
  return arrays;
}

/** In pieces, since joining them would copy the arrays once more. */
export function npzPieces(arrays: Map<string, NpyArray>): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  for (const [name, array] of arrays) {
    // With a fixed date, the same rows give the same bytes.
    const entry = Object.assign(new ZipPassThrough(`${name}.npy`), { mtime: '1980-01-02T00:00' });
    zip.add(entry);
    entry.push(npyBytes(array), true);
  }
  zip.end();
  return pieces;
}
