import { fitEncoding } from '../../data/encoding.ts';
import type { Table } from '../../data/table.ts';
import { allRows } from '../../numeric/points.ts';
import { type Division, GainSearch } from '../../numeric/trees/gain.ts';
import { type RankedColumns, rankColumns } from '../../numeric/trees/ranks.ts';
import { SortedRows } from '../../numeric/trees/sorted-rows.ts';

/** A table with its missing numbers filled in, neither encoded nor scaled. A missing symbol is a symbol of its own. */
export interface RawData {
  table: Table;
  /** A column for each attribute, so that a nominal attribute's ranks number the symbols that occur. */
  ranked: RankedColumns;
}

export function rawDataOf(table: Table): RawData {
  const rows = allRows(table.rows);
  const columns = table.attributes.length;
  const x = new Float64Array(table.rows * columns);
  const attributes = table.attributes.map((attribute, column) => {
    let filled = attribute;
    if (attribute.kind === 'numeric') {
      const [{ unscaled }] = fitEncoding({ ...table, attributes: [attribute] }, rows, { scale: 'none' }).columns;
      filled = { ...attribute, values: Float64Array.from(attribute.values, (_, row) => unscaled(row)) };
    }
    for (let row = 0; row < table.rows; row++) x[row * columns + column] = filled.values[row];
    return filled;
  });
  return { table: { ...table, attributes }, ranked: rankColumns({ x, rows: table.rows, columns }, rows) };
}

export function ranksOf({ ranked }: RawData, column: number): Int32Array {
  return ranked.ranks.subarray(column * ranked.rows, (column + 1) * ranked.rows);
}

export function distinctCount({ ranked }: RawData, column: number): number {
  return ranked.firstValues[column + 1] - ranked.firstValues[column];
}

/** What the stumps and the tree are grown with: a number is cut in two, and a nominal attribute divides by symbol. */
export function treeTools({ table, ranked }: RawData, rows: Int32Array) {
  const sorted = new SortedRows(ranked, rows);
  const search = new GainSearch(sorted, { y: table.labels, classCount: table.classes.length });
  /** Of the node that the search has entered, for each attribute that is not constant there. */
  const divisions = (): (Division | undefined)[] =>
    table.attributes.map(({ kind }, column) =>
      kind === 'numeric' ? search.bestCut(column, 1) : search.byValue(column),
    );
  return { sorted, search, divisions };
}
