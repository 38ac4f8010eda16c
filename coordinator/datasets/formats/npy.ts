import type { Numbers } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { allRows } from '../../../shared/numeric/points.ts';
import { checkShape } from './columnar.ts';
import { type ItemType, itemType } from './npy-types.ts';
import type { Cell, ColumnValues } from './source.ts';

/** One NumPy array as columns. The first axis is the rows, and the others are flattened. */
export interface NpyArray {
  /** Without the byte order, as in `f4`. */
  dtype: string;
  rowShape: number[];
  columns: ColumnValues[];
  /** The rows of `columns` that belong to it, if not all do. */
  rows?: Int32Array;
}

const MAGIC = '\x93NUMPY';
const HEADER = /'descr': *'([<>|=])(\w+)[^']*', *'fortran_order': *(True|False), *'shape': *\(([\d, L]*)\)/;
/** Rows are turned into columns a block at a time, which stays in the processor's cache. */
const BLOCK_BYTES = 1 << 19;

/** Gives the function that fills a buffer with the next bytes. */
function filler(chunks: AsyncIterator<Buffer>): (target: Buffer) => Promise<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  return async (target) => {
    for (let filled = 0; filled < target.length; ) {
      if (rest.length === 0) rest = (await chunks.next()).value;
      if (!rest) throw new Error('it ends too early');
      const copied = rest.copy(target, filled);
      filled += copied;
      rest = rest.subarray(copied);
    }
    return target;
  };
}

/** Copies a block of whole rows, of which the first is `start`. Numbers have their own loop, where none is boxed. */
function copyNumbers(items: ArrayLike<number>, columns: Numbers[], start: number): void {
  const width = columns.length;
  for (let index = 0; index < width; index++) {
    const column = columns[index];
    for (let item = index, row = start; item < items.length; item += width) column[row++] = items[item];
  }
}

/** Columns of numbers turn into ones of cells. */
function copyCells(items: ArrayLike<Cell>, columns: ColumnValues[], start: number): void {
  for (const [index, earlier] of columns.entries()) {
    const column: Cell[] = Array.isArray(earlier) ? earlier : Array.from(earlier);
    for (let item = index, row = start; item < items.length; item += columns.length) column[row++] = items[item];
    columns[index] = column;
  }
}

/** `size` is that of the whole file. */
export async function readNpy(chunks: AsyncIterator<Buffer>, size: number, file: string): Promise<NpyArray> {
  const fill = filler(chunks);
  const start = await fill(Buffer.alloc(8));
  if (start.toString('latin1', 0, 6) !== MAGIC) throw new Error('it does not start as one');
  const lengthBytes = start[6] === 1 ? 2 : 4;
  const headerBytes = (await fill(Buffer.alloc(lengthBytes))).readUIntLE(0, lengthBytes);
  const header = (await fill(Buffer.alloc(Math.min(headerBytes, size)))).toString();
  const [, byteOrder, dtype = 'record', fortranOrder, axes = ''] = HEADER.exec(header) ?? [];
  const [rows, ...rowShape] = axes.match(/\d+/g)?.map(Number) ?? [1];
  const width = rowShape.reduce((product, length) => product * length, 1);
  const type = itemType(dtype, width === 1);
  const refusal = (cause: string): InputError => new InputError(cause, { file });
  if (dtype === 'O') throw refusal('it holds pickled Python objects; save it after .astype(str) or .astype(float)');
  if (!type) throw refusal(`its type, ${dtype}, is neither numbers nor text`);
  if (fortranOrder === 'True' && rowShape.length > 1)
    throw refusal('it has over two axes in Fortran order; reshape it to two');
  if (rows * width === 0) throw refusal('it is empty');
  if (rows * width * type.bytes !== size - 8 - lengthBytes - headerBytes)
    throw new Error('its size is not that of its shape');
  checkShape(rows, width, file);

  const columns = Array.from(
    { length: width },
    (): ColumnValues => new (type.isSingle ? Float32Array : Float64Array)(rows),
  );
  const unit = dtype[0] === 'U' ? 4 : type.bytes;
  // In Fortran order the columns follow each other, each as an array of its own would.
  const runs = fortranOrder === 'True' ? columns.map((column) => [column]) : [columns];
  const rowBytes = runs[0].length * type.bytes;
  const blockRows = Math.min(rows, Math.ceil(BLOCK_BYTES / rowBytes));
  const block = Buffer.alloc(blockRows * rowBytes);
  for (const run of runs) {
    for (let row = 0; row < rows; row += blockRows) {
      const bytes = await fill(block.subarray(0, (rows - row) * rowBytes));
      if (byteOrder === '>') bytes[unit === 2 ? 'swap16' : unit === 4 ? 'swap32' : 'swap64']();
      const items = type.decode(bytes);
      if (Array.isArray(items) || Array.isArray(run[0])) copyCells(items, run, row);
      else copyNumbers(items, run as Numbers[], row);
    }
  }
  // Only at its end does an archive's stream compare the checksum.
  await chunks.next();
  return { dtype, rowShape, columns: runs.flat() };
}

export function npyBytes({
  dtype,
  rowShape,
  columns,
  rows: chosen = allRows(columns[0].length),
}: NpyArray): Uint8Array {
  const [rows, width] = [chosen.length, columns.length];
  const type = itemType(dtype, false) as ItemType;
  const header = `{'descr': '<${dtype}', 'fortran_order': False, 'shape': (${rows},${rowShape}), }`;
  const start = Math.ceil((header.length + 11) / 64) * 64;
  const bytes = Buffer.alloc(start + rows * width * type.bytes);
  bytes.write(`${MAGIC}\x01\0\0\0${header.padEnd(start - 11)}\n`, 'latin1');
  bytes.writeUInt16LE(start - 10, 8);
  const set = type.encoder(bytes.subarray(start));
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < width; column++) set(row * width + column, columns[column][chosen[row]]);
  return bytes;
}
