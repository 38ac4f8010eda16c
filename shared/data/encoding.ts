import { classSizes, type LabelledPoints, presentClasses } from '../numeric/points.ts';
import { MISSING_SYMBOL, type NominalAttribute, type NumericAttribute, type Table } from './table.ts';

/** One encoded column, which holds (value - low) / range, or 0 where the range is 0. */
export interface EncodedColumn {
  /** The attribute's place in the table. */
  attribute: number;
  low: number;
  range: number;
  /** A row's value before scaling. */
  unscaled(row: number): number;
}

export type Encoding = EncodedColumn[];

type Unscaled = EncodedColumn['unscaled'];

function imputed({ values }: NumericAttribute, fitRows: Int32Array): Unscaled {
  let mean = 0;
  let count = 0;
  // A running mean is exact for a constant column, which a sum is not: rounding would give that column a range.
  for (const row of fitRows) if (!Number.isNaN(values[row])) mean += (values[row] - mean) / ++count;
  return (row) => (Number.isNaN(values[row]) ? mean : values[row]);
}

/** The value difference metric: a column of P(class | symbol) for each class among the fitted rows. */
function valueDifference({ symbols, values }: NominalAttribute, table: Table, fitRows: Int32Array): Unscaled[] {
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

function rangeOf(unscaled: Unscaled, fitRows: Int32Array): { low: number; range: number } {
  let low = Infinity;
  let high = -Infinity;
  for (const row of fitRows) {
    const value = unscaled(row);
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { low, range: high - low };
}

/** Learns imputation, nominal encoding and scaling to [0, 1] from `fitRows` alone. */
export function fitEncoding(table: Table, fitRows: Int32Array, { scale = true } = {}): Encoding {
  return table.attributes.flatMap((source, attribute) => {
    const columns = source.kind === 'numeric' ? [imputed(source, fitRows)] : valueDifference(source, table, fitRows);
    return columns.map((unscaled) => ({
      attribute,
      unscaled,
      ...(scale ? rangeOf(unscaled, fitRows) : { low: 0, range: 1 }),
    }));
  });
}

export function encodeRows(table: Table, encoding: Encoding, rows: Int32Array): LabelledPoints {
  const columns = encoding.length;
  const x = new Float64Array(rows.length * columns);
  encoding.forEach(({ low, range, unscaled }, column) => {
    if (range === 0) return;
    for (let place = 0; place < rows.length; place++)
      x[place * columns + column] = (unscaled(rows[place]) - low) / range;
  });
  return { rows: rows.length, columns, x, y: rows.map((row) => table.labels[row]), classCount: table.classes.length };
}

/** The number of columns after encoding all rows. */
export function encodedWidth(table: Table): number {
  return table.attributes.reduce((width, { kind }) => width + (kind === 'numeric' ? 1 : table.classes.length), 0);
}
