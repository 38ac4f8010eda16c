import { parquetWriteBuffer, type SchemaElement } from 'hyparquet-writer';
import { cellAt, type WholeColumn } from '../formats/columnar.ts';
import { arraysOf, typeOfCells } from './kept.ts';

const TYPES = {
  whole: { element: { type: 'INT64' }, convert: BigInt },
  number: { element: { type: 'DOUBLE' }, convert: Number },
  single: { element: { type: 'FLOAT' }, convert: Number },
  text: { element: { type: 'BYTE_ARRAY', converted_type: 'UTF8' }, convert: String },
} as const;

function typeOf(column: WholeColumn): keyof typeof TYPES {
  const { values } = column;
  if (Array.isArray(values)) return typeOfCells(column, values);
  if (values instanceof Float32Array && (column.array || !values.every(Number.isInteger))) return 'single';
  return !column.array && values.every(Number.isSafeInteger) ? 'whole' : 'number';
}

/** A new file. The columns of a list or a matrix become one column of lists. */
export function parquetBytes(columns: WholeColumn[]): Uint8Array {
  const arrays = arraysOf(columns);
  const schema: SchemaElement[] = [{ name: 'root', num_children: arrays.length }];
  const names = new Set<string>();
  const columnData = arrays.map((elements, index) => {
    const [{ array, values }] = elements;
    const wanted = array ?? elements[0].name;
    const name = names.has(wanted) ? `${wanted}_${index + 1}` : wanted;
    names.add(name);
    const { element, convert } = TYPES[typeOf(elements.find((column) => !Array.isArray(column.values)) ?? elements[0])];
    if (array) {
      schema.push({ name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 });
      schema.push({ name: 'list', repetition_type: 'REPEATED', num_children: 1 });
    }
    schema.push({ name: array ? 'element' : name, repetition_type: 'OPTIONAL', ...element });
    const valueAt = (column: WholeColumn, row: number): unknown => {
      const cell = cellAt(column.values, row);
      return cell === null ? null : convert(cell);
    };
    const data = Array.from({ length: values.length }, (_, row) =>
      array ? elements.map((column) => valueAt(column, row)) : valueAt(elements[0], row),
    );
    return { name, data };
  });
  // The writer holds a row group several times over.
  const rowGroupSize = Math.ceil(2 ** 22 / columns.length);
  return new Uint8Array(parquetWriteBuffer({ columnData, schema, rowGroupSize }));
}
