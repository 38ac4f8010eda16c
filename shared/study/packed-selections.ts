import { isKeptRows, type Selection } from '../methods/selectors/selector.ts';
import { allRows, type LabelledPoints } from '../numeric/points.ts';

/** In base 64: a bit for each row of the table, the lowest bit first; or prototypes, with `x` as doubles. */
export type PackedSelection = string | { x: string; y: number[] };

/** `rows` gives each training point its row of a table of `tableRows` rows. */
export function packSelection(selection: Selection, rows: Int32Array, tableRows: number): PackedSelection {
  if (!isKeptRows(selection)) {
    const { x, y } = selection;
    return { x: Buffer.from(x.buffer, x.byteOffset, x.byteLength).toString('base64'), y: [...y] };
  }
  const bits = Buffer.alloc(Math.ceil(tableRows / 8));
  for (const point of selection) bits[rows[point] >> 3] |= 1 << (rows[point] & 7);
  return bits.toString('base64');
}

function isSet(bits: Uint8Array, row: number): number {
  return bits[row >> 3] & (1 << (row & 7));
}

export function unpackSelection(packed: PackedSelection, train: LabelledPoints, rows: Int32Array): Selection {
  if (typeof packed === 'string') {
    const bits = Buffer.from(packed, 'base64');
    return allRows(train.rows).filter((point) => isSet(bits, rows[point]));
  }
  const x = new Float64Array(new Uint8Array(Buffer.from(packed.x, 'base64')).buffer);
  return {
    rows: packed.y.length,
    columns: train.columns,
    x,
    y: Int32Array.from(packed.y),
    classCount: train.classCount,
  };
}

/** The kept rows of the table, ascending. */
export function keptTableRows(packed: string): Int32Array {
  const bits = Buffer.from(packed, 'base64');
  return allRows(8 * bits.length).filter((row) => isSet(bits, row));
}
