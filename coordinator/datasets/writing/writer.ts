import { gzipSync } from 'node:zlib';
import { InputError } from '../../../shared/errors.ts';
import { quoted, quotedList } from '../../../shared/wording.ts';
import type { Content } from '../../../shared/write-atomically.ts';
import { cellAt } from '../formats/columnar.ts';
import { spreadsheetText } from '../formats/delimited.ts';
import { BINARY_FORMATS, extensionOf, LIBSVM_FORMAT, OTHER_FORMATS } from '../formats/file-names.ts';
import { libsvmLine } from '../formats/libsvm.ts';
import { npyBytes } from '../formats/npy.ts';
import type { ReadTable } from '../reading/read-table.ts';
import { type Kept, keptColumns, keptRows } from './kept.ts';

export interface Writer {
  /** More than the one that was asked for, where labels need a file of their own. */
  files: string[];
  contents(kept: Kept): Promise<Content[]>;
}

const DELIMITERS = new Map([
  ['.csv', ','],
  ['.tsv', '\t'],
]);
const PARQUET = /^\.(parquet|pq)$/;
const READ_ONLY = /^\.(arff|dat|xls[xm]|zip)$/;

const isParquetCopy = ({ source }: ReadTable, extension: string): boolean =>
  PARQUET.test(extension) && PARQUET.test(extensionOf(source.file));

const isBareMatrix = ({ source }: ReadTable): boolean => source.columns.every(({ npy, array }) => npy && array);

/** Why a file of this name cannot hold these rows. */
function obstacle(read: ReadTable, file: string): string | undefined {
  const { source, table } = read;
  const extension = extensionOf(file);
  const nested = source.columns.find(({ fault }) => fault);
  const isMatrix = /^\.np[yz]$/.test(extension);
  if (nested && !isParquetCopy(read, extension) && !isMatrix)
    return `${quoted(nested.name)} ${nested.fault}; write to a .parquet file`;
  if (extension === source.extension) return undefined;
  if (BINARY_FORMATS.test(extension) && /\.gz$/i.test(file)) return `${extension} files are not gzipped`;
  if (READ_ONLY.test(extension) || OTHER_FORMATS.test(extension))
    return `these rows can be written as ${[...new Set([source.extension, '.csv'])].join(', ')}, .tsv or .parquet, but not as ${extension}`;
  if (extension === '.npz' && isBareMatrix(read)) return 'a matrix that holds its own class is written as .npy';
  const nominal = table.attributes.filter(({ kind }) => kind === 'nominal').map(({ name }) => name);
  const needsNumbers = isMatrix ? !source.columns[0].npy : LIBSVM_FORMAT.test(extension) && !source.sparse;
  if (needsNumbers && nominal.length > 0)
    return `${extension} holds only numbers, and not ${quotedList(nominal)}; write to a .parquet file`;
  if (needsNumbers && !isMatrix && !table.classes.every((label) => Number.isFinite(Number(label))))
    return `${extension} needs numbers as classes; write to a .parquet or .npz file`;
  return undefined;
}

async function contentsOf(read: ReadTable, extension: string, kept: Kept): Promise<Content[]> {
  const { source, sourceRows, attributeColumns, classColumn } = read;
  if (kept.rows && isParquetCopy(read, extension))
    return [
      await (await import('./parquet-copy.ts')).copyParquetRows(
        source.file,
        kept.rows.map((row) => sourceRows[row]),
      ),
    ];
  if (PARQUET.test(extension)) return [(await import('./parquet.ts')).parquetBytes(keptColumns(read, kept))];
  if (BINARY_FORMATS.test(extension)) {
    const { npzPieces, numpyArrays } = await import('./numpy.ts');
    const arrays = numpyArrays(read, kept);
    return extension === '.npz' ? [npzPieces(arrays)] : [...arrays.values()].slice(0, 2).map(npyBytes);
  }
  if (LIBSVM_FORMAT.test(extension) && !source.sparse) {
    const columns = keptColumns(read, kept).map(({ values }) => values);
    const lineOf = (row: number): string =>
      libsvmLine(
        columns[classColumn][row],
        attributeColumns.map((column) => cellAt(columns[column], row)),
      );
    return [Array.from(columns[classColumn].keys(), (row) => `${lineOf(row)}\n`).join('')];
  }
  const rows = keptRows(read, kept);
  const delimiter = extension === source.extension ? undefined : DELIMITERS.get(extension);
  if (!delimiter) return [source.write(rows)];
  return [
    spreadsheetText(
      [source.columns.map(({ name }) => name), ...rows.map(({ cells }) => cells)],
      delimiter,
      source.decimal,
    ),
  ];
}

/** How to fill a file of this name: in the format that the name asks for, or else as text in the source's own form. */
export function writerFor(read: ReadTable, file: string): Writer {
  const cause = obstacle(read, file);
  if (cause) throw new InputError(cause, { file: file || read.source.file });
  const extension = extensionOf(file);
  const needsLabels = extension === '.npy' && !isBareMatrix(read);
  return {
    files: needsLabels ? [file, file.replace(/\.npy$/i, '-labels$&')] : [file],
    contents: async (kept) =>
      (await contentsOf(read, extension, kept)).map((content) =>
        /\.gz$/i.test(file) ? gzipSync(content as string) : content,
      ),
  };
}
