import { extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError } from '../../shared/errors.ts';
import type { Prototype } from './decoding.ts';
import { OTHER_FORMATS } from './formats/file-names.ts';
import type { Cell, Source, SourceRow } from './formats/source.ts';
import type { ReadTable } from './reading/read-table.ts';

const DELIMITERS = new Map([
  ['.csv', ','],
  ['.tsv', '\t'],
]);
const FORMATS = /^\.(arff|dat|xls[xm]|zip)$/;

/** Rows of the table, in ascending order, as they stand in its file: with every column, and spelled as there. */
export function sourceRowsOf({ source, sourceRows }: ReadTable, rows: Int32Array): SourceRow[] {
  const found: SourceRow[] = [];
  let index = 0;
  source.eachRow((cells, line) => {
    if (sourceRows[rows[found.length]] === index++) found.push({ cells, line });
  });
  return found;
}

/** The columns that the selector never saw are left missing. */
export function prototypeRows(
  { source, attributeColumns, classColumn }: ReadTable,
  prototypes: Prototype[],
): SourceRow[] {
  return prototypes.map(({ values, label }) => {
    const cells = source.columns.map((): Cell => null);
    for (const [attribute, column] of attributeColumns.entries()) cells[column] = values[attribute];
    cells[classColumn] = label;
    return { cells };
  });
}

/** How to fill a file of this name: in the source's own form, unless the name asks for CSV or TSV, or for gzip. */
export async function writerFor(source: Source, file: string): Promise<(rows: SourceRow[]) => string | Uint8Array> {
  const extension = extname(file.replace(/\.gz$/i, '')).toLowerCase();
  let { write } = source;
  if (extension !== source.extension) {
    if (FORMATS.test(extension) || OTHER_FORMATS.test(extension))
      throw new InputError(`these rows can be written as ${source.extension}, .csv or .tsv, but not as ${extension}`, {
        file,
      });
    const delimiter = DELIMITERS.get(extension);
    if (delimiter) {
      const { spreadsheetText } = await import('./formats/delimited.ts');
      const names: Cell[] = source.columns.map(({ name }) => name);
      write = (rows) => spreadsheetText([names, ...rows.map(({ cells }) => cells)], delimiter, source.decimal);
    }
  }
  return /\.gz$/i.test(file) ? (rows) => gzipSync(write(rows)) : write;
}
