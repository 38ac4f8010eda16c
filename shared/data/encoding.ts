import { classSizes, type LabelledPoints, presentClasses } from '../numeric/points.ts';
import { sharedArray } from '../numeric/shared-arrays.ts';
import { type Attribute, MISSING_SYMBOL, type NominalAttribute, type NumericAttribute, type Table } from './table.ts';

export const NOMINAL_ENCODINGS = ['class-rates', 'one-hot'] as const;
export const SCALINGS = ['range', 'standard', 'none', 'unit-length'] as const;

export interface EncodingSettings {
  nominal: (typeof NOMINAL_ENCODINGS)[number];
  scale: (typeof SCALINGS)[number];
}

export const DEFAULT_ENCODING: EncodingSettings = { nominal: 'class-rates', scale: 'range' };

/** One encoded column, which holds (value - origin) / unit, or 0 where the unit is 0. */
export interface EncodedColumn {
  /** The attribute's index in the table. */
  attribute: number;
  origin: number;
  unit: number;
  /** A row's value before scaling. */
  unscaled(row: number): number;
}

export interface Encoding {
  columns: EncodedColumn[];
  /** Whether each row is then divided by its length. */
  unitLength: boolean;
}

type Unscaled = EncodedColumn['unscaled'];
type Scaling = Pick<EncodedColumn, 'origin' | 'unit'>;

function imputed({ values }: NumericAttribute, fitRows: Int32Array): Unscaled {
  if (!values.includes(Number.NaN)) return (row) => values[row];
  let mean = 0;
  let count = 0;
  // A running mean is exact for a constant column, which a sum is not: rounding would give that column a range.
  for (const row of fitRows) if (!Number.isNaN(values[row])) mean += (values[row] - mean) / ++count;
  return (row) => (Number.isNaN(values[row]) ? mean : values[row]);
}

/** The value difference metric: a column of P(class | symbol) for each class among the fitted rows. */
function classRates({ symbols, values }: NominalAttribute, table: Table, fitRows: Int32Array): Unscaled[] {
  const slotOf = (row: number): number => values[row] - MISSING_SYMBOL;
  const labels = fitRows.map((row) => table.labels[row]);
  const sizes = classSizes(labels, table.classes.length);
  const totals = new Float64Array(symbols.length + 1);
  for (const row of fitRows) totals[slotOf(row)]++;

  return presentClasses(labels, table.classes.length).map((label) => {
    const counts = new Float64Array(totals.length);
    for (const row of fitRows) if (table.labels[row] === label) counts[slotOf(row)]++;
    const prior = sizes[label] / fitRows.length;
    const shares = counts.map((count, slot) => (totals[slot] > 0 ? count / totals[slot] : prior));
    return (row) => shares[slotOf(row)];
  });
}

/** A column for each symbol among the fitted rows, the missing one included. Any other symbol is 0 in all of them. */
function oneHot({ values }: NominalAttribute, fitRows: Int32Array): Unscaled[] {
  const seen = new Set(fitRows.map((row) => values[row]).sort());
  return Array.from(seen, (symbol) => (row) => Number(values[row] === symbol));
}

function byRange(unscaled: Unscaled, fitRows: Int32Array): Scaling {
  let low = Infinity;
  let high = -Infinity;
  for (let index = 0; index < fitRows.length; index++) {
    const value = unscaled(fitRows[index]);
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { origin: low, unit: high - low };
}

/** Welford's running mean and variance, which give a constant column exactly 0. */
function byDeviation(unscaled: Unscaled, fitRows: Int32Array): Scaling {
  let mean = 0;
  let squares = 0;
  let count = 0;
  for (const row of fitRows) {
    const value = unscaled(row);
    const step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  return { origin: mean, unit: Math.sqrt(squares / count) };
}

const asItIs = (): Scaling => ({ origin: 0, unit: 1 });
const SCALERS = { range: byRange, standard: byDeviation, none: asItIs, 'unit-length': asItIs };

/** Learns imputation, nominal encoding and scaling from `fitRows` alone. */
export function fitEncoding(table: Table, fitRows: Int32Array, settings?: Partial<EncodingSettings>): Encoding {
  const { nominal, scale } = { ...DEFAULT_ENCODING, ...settings };
  const columnsOf = (source: Attribute): Unscaled[] => {
    if (source.kind === 'numeric') return [imputed(source, fitRows)];
    return nominal === 'one-hot' ? oneHot(source, fitRows) : classRates(source, table, fitRows);
  };
  const columns = table.attributes.flatMap((source, attribute) =>
    columnsOf(source).map((unscaled) => ({ attribute, unscaled, ...SCALERS[scale](unscaled, fitRows) })),
  );
  return { columns, unitLength: scale === 'unit-length' };
}

/** A row of zeros stays as it is. */
function scaleToUnitLength(x: Float64Array, columns: number): void {
  for (let start = 0; start < x.length; start += columns) {
    let squares = 0;
    for (let index = start; index < start + columns; index++) squares += x[index] * x[index];
    const length = Math.sqrt(squares) || 1;
    for (let index = start; index < start + columns; index++) x[index] /= length;
  }
}

/** Columns become rows a block at a time, so that both what is read and what is written stay in the processor's cache. */
const BLOCK_COLUMNS = 8;
const BLOCK_ROWS = 256;

/** Other threads can read `shared` points without a copy. */
export function encodeRows(table: Table, encoding: Encoding, rows: Int32Array, shared = false): LabelledPoints {
  const columns = encoding.columns.length;
  const x = shared ? sharedArray(Float64Array, rows.length * columns) : new Float64Array(rows.length * columns);
  const fill = (column: number, first: number, end: number): void => {
    const { origin, unit, unscaled } = encoding.columns[column];
    if (unit === 0) return;
    for (let index = first; index < end; index++) x[index * columns + column] = (unscaled(rows[index]) - origin) / unit;
  };
  for (let left = 0; left < columns; left += BLOCK_COLUMNS) {
    for (let first = 0; first < rows.length; first += BLOCK_ROWS) {
      for (let column = left; column < Math.min(columns, left + BLOCK_COLUMNS); column++)
        fill(column, first, Math.min(rows.length, first + BLOCK_ROWS));
    }
  }
  if (encoding.unitLength) scaleToUnitLength(x, columns);
  return { rows: rows.length, columns, x, y: rows.map((row) => table.labels[row]), classCount: table.classes.length };
}

/** The number of columns after encoding all rows. */
export function encodedWidth({ attributes, classes }: Table, { nominal } = DEFAULT_ENCODING): number {
  const widthOf = (attribute: Attribute): number => {
    if (attribute.kind === 'numeric') return 1;
    if (nominal === 'class-rates') return classes.length;
    return attribute.symbols.length + Number(attribute.values.includes(MISSING_SYMBOL));
  };
  return attributes.reduce((width, attribute) => width + widthOf(attribute), 0);
}
