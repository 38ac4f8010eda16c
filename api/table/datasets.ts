import { z } from 'zod';
import { checkLimit } from '../../coordinator/datasets/formats/limits.ts';
import type { ReadOptions } from '../../coordinator/datasets/formats/read-options.ts';
import { readOptionsShape } from '../../coordinator/datasets/formats/read-options.ts';
import { describeTable, readDataset } from '../../coordinator/datasets/load.ts';
import { inNaturalOrder } from '../../coordinator/datasets/reading/natural-order.ts';
import type { NumericAttribute, Table } from '../../shared/data/table.ts';
import { LARGEST_NUMBER } from '../../shared/data/table.ts';
import { InputError } from '../../shared/errors.ts';
import { allRows } from '../../shared/numeric/points.ts';
import { checkedOptions } from '../options/checked-options.ts';

export interface LoadOptions extends ReadOptions {
  /** Where catalogue datasets are looked up first. By default `PROTOSIFT_DATA_DIR`. */
  dataDir?: string;
}

export interface Dataset {
  table: Table;
  /** What was understood, in one line. */
  description: string;
  /** What was left out, assumed or doubtful. */
  notes: string[];
  /** For each row of the table, its number among the file's rows, of which those without a class are left out. */
  sourceRows: Int32Array;
  /** Throws if a column of the file names groups of rows, which would make cross-validated scores too high. */
  checkForFolds?(): void;
}

const loadOptionsSchema = z.strictObject({ ...readOptionsShape, dataDir: z.string().optional() });

/** Reads a data file, or a catalogue name such as `builtin:iris`. */
export async function loadDataset(location: string, options: LoadOptions = {}): Promise<Dataset> {
  const { dataDir = process.env.PROTOSIFT_DATA_DIR, ...read } = checkedOptions(loadOptionsSchema, options);
  const { table, source, sourceRows, checkForFolds } = await readDataset(location, read, { dataDir, forFolds: false });
  return { table, description: describeTable(table), notes: [...source.notes], sourceRows, checkForFolds };
}

function columnOf(X: readonly ArrayLike<number | null>[], column: number): NumericAttribute {
  const values = Float64Array.from(X, (cells, row) => {
    const value = cells[column] === null ? Number.NaN : cells[column];
    if (typeof value === 'number' && !(Math.abs(value) > LARGEST_NUMBER)) return value;
    throw new InputError(
      `X[${row}][${column}] must be a number within ±${LARGEST_NUMBER}, or NaN or null where missing`,
    );
  });
  return { kind: 'numeric', name: `x${column + 1}`, values };
}

/** A dataset from rows of numbers, with NaN or null where one is missing, and a class for each row. */
export function datasetFrom(X: readonly ArrayLike<number | null>[], y: ArrayLike<string | number | boolean>): Dataset {
  const columns = X[0]?.length;
  if (!columns) throw new InputError('X must be a list of rows, each a list of numbers');
  if (y.length !== X.length) throw new InputError(`X has ${X.length} rows, but y has ${y.length} classes`);
  const ragged = X.findIndex((cells) => cells.length !== columns);
  if (ragged >= 0) throw new InputError(`X[${ragged}] has ${X[ragged].length} values, but X[0] has ${columns}`);
  const names = Array.from(y, (label, row) => {
    if ((label ?? '') === '' || Number.isNaN(label)) throw new InputError(`y[${row}] is missing`);
    return String(label);
  });
  const classes = inNaturalOrder(new Set(names));
  checkLimit('classes', classes.length, { file: 'y' });
  const indices = new Map(classes.map((name, index) => [name, index]));
  const table: Table = {
    rows: X.length,
    attributes: Array.from({ length: columns }, (_, column) => columnOf(X, column)),
    className: 'y',
    classes,
    labels: Int32Array.from(names, (name) => indices.get(name) as number),
  };
  return { table, description: describeTable(table), notes: [], sourceRows: allRows(X.length) };
}
