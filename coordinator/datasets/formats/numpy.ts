import { createReadStream, statSync } from 'node:fs';
import { InputError } from '../../../shared/errors.ts';
import { counted, quoted, quotedList } from '../../../shared/wording.ts';
import { CHUNK_BYTES, decode, orDamaged, readBytes } from './bytes.ts';
import { columnarSource, type WholeColumn } from './columnar.ts';
import { type NpyArray, readNpy } from './npy.ts';
import type { ReadOptions } from './read-options.ts';
import type { Source } from './source.ts';
import { textOf } from './text.ts';
import { zipEntries } from './zip.ts';

function matrixColumns({ columns, ...npy }: NpyArray): WholeColumn[] {
  return columns.map((values, index) => ({ name: `x${index + 1}`, values, array: 'X', npy }));
}

function labelledSource(file: string, X: NpyArray, y: WholeColumn, others: WholeColumn[], labelsFile: string): Source {
  const rows = X.columns[0].length;
  if (y.values.length !== rows)
    throw new InputError(`it has ${counted(y.values.length, 'label')} for ${counted(rows, 'row')}`, {
      file: labelsFile,
    });
  return { ...columnarSource(file, [...matrixColumns(X), y, ...others]), classColumn: X.columns.length };
}

function labelColumn({ columns, ...npy }: NpyArray, file: string): WholeColumn {
  if (columns.length === 1) return { name: 'y', values: columns[0], npy };
  throw new InputError(`it has ${columns.length} columns, but must have one label for each row`, { file });
}

/** A data frame, saved as one array for each column. */
async function frameSource(file: string, names: string[], read: (name: string) => Promise<NpyArray>): Promise<Source> {
  const columns: WholeColumn[] = [];
  for (const name of names) {
    const { columns: found, dtype } = await read(name);
    if (found.length !== 1 || found[0].length !== (columns[0]?.values ?? found[0]).length)
      throw new InputError(`it has no matrix X, and ${quoted(name)} is no column with a value for each row`, { file });
    columns.push({ name, values: found[0], isCategorical: /^[US]/.test(dtype) });
  }
  return columnarSource(file, columns);
}

/**
 * The arrays `X` and `y`. Any other with one value for each row can split the rows, but is no input.
 * Where there is no matrix and `class` names an array, each array is a column.
 */
export function npzSource(file: string, options: ReadOptions): Promise<Source> {
  return orDamaged(file, 'an .npz file', async () => {
    const entries = new Map((await zipEntries(file)).map((entry) => [entry.name.replace(/\.npy$/, ''), entry]));
    const read = (name: string): Promise<NpyArray> => {
      const entry = entries.get(name);
      if (entry) return readNpy(entry.chunks(), entry.size, `${file}/${entry.name}`);
      throw new InputError(`it must hold dense arrays named X and y, but has ${quotedList([...entries.keys()])}`, {
        file,
      });
    };
    const matrixName = entries.has('X') ? 'X' : 'x';
    const mayBeFrame = entries.has(String(options.class));
    if (mayBeFrame && !(entries.has(matrixName) && (await read(matrixName)).rowShape.length > 0))
      return frameSource(file, [...entries.keys()], read);
    const y = labelColumn(await read('y'), `${file}/y.npy`);
    const X = await read(matrixName);
    const others: WholeColumn[] = [];
    const unread: string[] = [];
    for (const name of [...entries.keys()].filter((other) => other !== matrixName && other !== 'y')) {
      const { columns = [], dtype = '', rowShape = [] } = await read(name).catch((): Partial<NpyArray> => ({}));
      if (columns.length !== 1 || columns[0].length !== y.values.length) unread.push(name);
      else others.push({ name, values: columns[0], npy: { dtype, rowShape }, unused: true });
    }
    const source = labelledSource(file, X, y, others, `${file}/y.npy`);
    if (unread.length > 0) source.notes.add(`left out the arrays ${quotedList(unread)}`);
    return source;
  });
}

function readNpyFile(file: string): Promise<NpyArray> {
  return orDamaged(file, 'an .npy file', async () => {
    const { size } = statSync(file);
    const stream = createReadStream(file, { highWaterMark: CHUNK_BYTES });
    return readNpy(stream[Symbol.asyncIterator](), size, file).finally(() => stream.destroy());
  });
}

/** One label a line, under a name or not. */
function textLabels(file: string, rows: number, { encoding }: ReadOptions): WholeColumn {
  const lines = textOf(decode(readBytes(file), encoding))
    .body.trimEnd()
    .split('\n');
  // NumPy's savetxt writes 1 as 1.000000000000000000e+00.
  const values = lines.map((line) =>
    /^-?\d\.\d+e[+-]\d+$/.test(line) ? Number(line) : line.replace(/^"(.*)"$/, '$1'),
  );
  const hasName = values.length === rows + 1 && !values.includes(values[0], 1);
  return { name: 'y', values: hasName ? values.slice(1) : values };
}

/** A matrix, with its classes in a `labels` file or in one of its own columns. */
export async function npySource(file: string, options: ReadOptions): Promise<Source> {
  const { labels } = options;
  if (labels === undefined && options.class === undefined)
    throw new InputError('it has no labels; name their file with `labels`, or their column with `class`', { file });
  if (labels !== undefined && options.test !== undefined)
    throw new InputError('`labels` cannot serve the `test` file too; save both parts as .npz', { file });
  const X = await readNpyFile(file);
  if (labels === undefined) return columnarSource(file, matrixColumns(X));
  const y = /\.npy$/i.test(labels)
    ? labelColumn(await readNpyFile(labels), labels)
    : textLabels(labels, X.columns[0].length, options);
  return { ...labelledSource(file, X, y, [], labels), labelsFile: labels };
}
