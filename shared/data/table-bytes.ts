import type { Attribute, NominalAttribute, Numbers, NumericAttribute, Table } from './table.ts';

/**
 * A table as bytes, for hashing, for Redis and for threads: the header's length, the header as JSON, then the labels,
 * any folds, groups and times, and each attribute's values. Each piece starts at a multiple of 8, so that it can be viewed in place.
 */
interface Header extends Pick<Table, 'rows' | 'className' | 'classes'> {
  attributes: (Omit<NumericAttribute, 'values'> | Omit<NominalAttribute, 'values'>)[];
  hasFolds: boolean;
  hasGroups?: true;
  hasTimes?: true;
  hasTrainingFolds?: true;
}

const ALIGNMENT = 8;

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

/** Memory that threads read without a copy. */
export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(new SharedArrayBuffer(length));
}

/** NaN has many bit patterns and zero has two, which must not give one table several hashes. */
function canonical(values: Numbers): Float64Array {
  const copy = new Float64Array(values);
  const words = new Uint32Array(copy.buffer);
  for (let row = 0; row < copy.length; row++) {
    if (Number.isNaN(copy[row])) words.set([0, 0x7ff80000], 2 * row);
    else copy[row] += 0;
  }
  return copy;
}

export function packTable(table: Table): Uint8Array {
  const { rows, className, classes, attributes, labels, folds, groups, times, trainingFolds } = table;
  const header: Header = {
    rows,
    className,
    classes,
    attributes: attributes.map((attribute) =>
      attribute.kind === 'numeric'
        ? { kind: 'numeric', name: attribute.name }
        : { kind: 'nominal', name: attribute.name, symbols: attribute.symbols },
    ),
    hasFolds: folds !== undefined,
    hasGroups: groups && true,
    hasTimes: times && true,
    hasTrainingFolds: trainingFolds && true,
  };
  const text = Buffer.from(JSON.stringify(header));
  const columns = attributes.map(({ values }) => values);
  const pieces = [Int32Array.of(text.length), text, labels, folds, groups, times, trainingFolds, ...columns].filter(
    (piece) => !!piece,
  );
  const bytes = sharedBytes(
    pieces.reduce((length, piece) => length + aligned(piece.byteLength * (piece instanceof Float32Array ? 2 : 1)), 0),
  );
  let offset = 0;
  for (const given of pieces) {
    const piece = given instanceof Float64Array || given instanceof Float32Array ? canonical(given) : given;
    bytes.set(new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength), offset);
    offset += aligned(piece.byteLength);
  }
  return bytes;
}

export function unpackTable(packed: Uint8Array): Table {
  // Bytes that came from another process may start anywhere in their buffer.
  const { buffer, byteOffset } = packed.byteOffset % ALIGNMENT === 0 ? packed : new Uint8Array(packed);
  let offset = byteOffset;
  const advance = (bytes: number): number => {
    offset += aligned(bytes);
    return offset - aligned(bytes);
  };
  const [textLength] = new Int32Array(buffer, advance(4), 1);
  const text = Buffer.from(buffer, advance(textLength), textLength).toString();
  const { rows, className, classes, attributes, hasFolds, hasGroups, hasTimes, hasTrainingFolds } = JSON.parse(
    text,
  ) as Header;
  const integers = (): Int32Array => new Int32Array(buffer, advance(4 * rows), rows);
  const withValues = (attribute: Header['attributes'][number]): Attribute =>
    attribute.kind === 'numeric'
      ? { ...attribute, values: new Float64Array(buffer, advance(8 * rows), rows) }
      : { ...attribute, values: integers() };
  return {
    rows,
    className,
    classes,
    labels: integers(),
    ...(hasFolds && { folds: integers() }),
    ...(hasGroups && { groups: integers() }),
    ...(hasTimes && { times: integers() }),
    ...(hasTrainingFolds && { trainingFolds: integers() }),
    attributes: attributes.map(withValues),
  };
}
