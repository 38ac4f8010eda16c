import { LARGEST_NUMBER } from '../../../shared/data/table.ts';
import { areWithin, cellAt, valuesAt } from '../formats/columnar.ts';
import type { Cell, ColumnValues } from '../formats/source.ts';
import { type Collected, type Collection, type Request, Spellings } from './collect.ts';

/** What `collect` gives, for a source of whole columns, whose numbers are not copied. */
export function collectColumns(
  columns: ColumnValues[],
  requests: Request[],
  classColumn: number,
  isLeftOut: (label: Cell, line: number) => boolean,
): Collection {
  const labels = columns[classColumn];
  const kept = new Int32Array(labels.length);
  let rows = 0;
  for (let row = 0; row < labels.length; row++) if (!isLeftOut(cellAt(labels, row), row + 1)) kept[rows++] = row;
  const sourceRows = kept.subarray(0, rows);

  const collected = requests.map(({ index, asText, limit }): Collected => {
    const values = rows < labels.length ? valuesAt(columns[index], sourceRows) : columns[index];
    if (!asText && !Array.isArray(values) && areWithin(LARGEST_NUMBER, values)) return values;
    const spellings = new Spellings(rows, limit);
    for (let row = 0; row < rows; row++) spellings.set(row, cellAt(values, row), sourceRows[row] + 1);
    return spellings;
  });
  return { rows, columns: collected, sourceRows };
}
