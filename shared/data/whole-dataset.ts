import { allRows, type LabelledPoints } from '../numeric/points.ts';
import { randomStream, shuffle } from '../numeric/random.ts';
import { type Encoding, encodeRows, fitEncoding } from './encoding.ts';
import type { Table } from './table.ts';

export interface WholeDataset {
  points: LabelledPoints;
  /** For each point, its row of the table. */
  order: Int32Array;
  encoding: Encoding;
}

/** All rows as a selector sees them when there are no folds. */
export function encodeWhole(table: Table, seed: number, { scale = true, shuffled = true } = {}): WholeDataset {
  const order = allRows(table.rows);
  const encoding = fitEncoding(table, order, { scale });
  if (shuffled) shuffle(order, randomStream({ seed }, 'shuffle'));
  return { points: encodeRows(table, encoding, order), order, encoding };
}
