import { allRows, type LabelledPoints } from '../numeric/points.ts';
import { randomStream, shuffle } from '../numeric/random.ts';
import { type Encoding, type EncodingSettings, encodeRows, fitEncoding } from './encoding.ts';
import type { Table } from './table.ts';

export interface WholeDataset {
  points: LabelledPoints;
  /** For each point, its row of the table. */
  order: Int32Array;
  encoding: Encoding;
}

/** All rows as a selector sees them when there are no folds. */
export function encodeWhole(
  table: Table,
  seed: number,
  { shuffled = true, shared, ...settings }: Partial<EncodingSettings> & { shuffled?: boolean; shared?: boolean } = {},
): WholeDataset {
  const order = allRows(table.rows);
  const encoding = fitEncoding(table, order, settings);
  if (shuffled) shuffle(order, randomStream({ seed }, 'shuffle'));
  return { points: encodeRows(table, encoding, order, shared), order, encoding };
}
