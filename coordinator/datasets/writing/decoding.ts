import type { EncodedColumn, Encoding } from '../../../shared/data/encoding.ts';
import type { NominalAttribute, Table } from '../../../shared/data/table.ts';
import type { LabelledPoints } from '../../../shared/numeric/points.ts';

/** A constructed row in the table's own terms: a number or a symbol for each attribute, or null for a missing symbol. */
export interface Prototype {
  values: (number | string | null)[];
  label: string;
}

/** Undoing the scaling leaves noise in the last digit. */
const DIGITS = 15;

/** Finds the symbol whose encoding lies nearest to a point's columns. The earliest in the table wins a tie. */
function symbolDecoder(
  { symbols, values }: NominalAttribute,
  columns: EncodedColumn[],
): (x: Float64Array) => string | null {
  const codes = new Map<number, number[]>();
  for (const [row, symbol] of values.entries()) {
    if (!codes.has(symbol))
      codes.set(
        symbol,
        columns.map(({ origin, unit, unscaled }) => (unit === 0 ? 0 : (unscaled(row) - origin) / unit)),
      );
  }
  return (x) => {
    let nearest = { symbol: 0, distance: Infinity };
    for (const [symbol, code] of codes) {
      const distance = code.reduce((sum, value, column) => sum + (value - x[column]) * (value - x[column]), 0);
      if (distance < nearest.distance) nearest = { symbol, distance };
    }
    return symbols[nearest.symbol] ?? null;
  };
}

/** The way back from `encodeRows`, for an encoding fitted on all rows. Rows of unit length keep that length. */
export function decodePoints(table: Table, encoding: Encoding, points: LabelledPoints): Prototype[] {
  let end = 0;
  const decoders = table.attributes.map((attribute, index) => {
    const start = end;
    while (encoding.columns[end]?.attribute === index) end++;
    const columns = encoding.columns.slice(start, end);
    const [{ origin, unit }] = columns;
    const decode =
      attribute.kind === 'nominal'
        ? symbolDecoder(attribute, columns)
        : ([value]: Float64Array) => Number((origin + value * unit).toPrecision(DIGITS));
    return (x: Float64Array) => decode(x.subarray(start, start + columns.length));
  });
  return Array.from(points.y, (label, row) => {
    const x = points.x.subarray(row * points.columns, (row + 1) * points.columns);
    return { values: decoders.map((decode) => decode(x)), label: table.classes[label] };
  });
}
