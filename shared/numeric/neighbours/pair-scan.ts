// Neighbour lists for data in which a tree rules out too little. Each pair of rows is scored once, for both of them.
import { allRows, type Points } from '../points.ts';
import { arrayLike } from '../shared-arrays.ts';
import { type CodingJob, fitCoding } from './pair-coding.ts';
import { recordShape } from './pair-kernel.ts';
import type { PairJob } from './pair-tiles.ts';
import { type NeighbourLists, RowIndex } from './row-index.ts';

const LEAST_COLUMNS = 16;
/** Below these sizes, keeping every row's list up to date costs more than scoring each pair twice. */
const LEAST_ROWS = 10_000;
const LEAST_ROWS_PER_NEIGHBOUR = 1_000;
const LEAST_VALUES = 1e6;
/** A tree is tried on a sample of at most this many values. */
const SAMPLE_VALUES = 2e6;
const SAMPLE_QUERIES = 32;
const LEAST_SCANNED_SHARE = 0.8;
const LEAST_JOBS_IN_ROUND = 8;
/** Comes after every row, so that any row displaces it. */
const VACANT = 0x7fffffff;

export function suitsPairScan({ rows, columns, x }: Points, depth: number): boolean {
  if (columns < LEAST_COLUMNS || x.length < LEAST_VALUES) return false;
  if (rows < Math.max(LEAST_ROWS, LEAST_ROWS_PER_NEIGHBOUR * depth)) return false;
  const size = Math.ceil(Math.min(rows / 4, SAMPLE_VALUES / columns));
  const sample = { rows: size, columns, x: new Float64Array(size * columns) };
  for (let drawn = 0; drawn < size; drawn++) {
    const row = Math.floor((drawn * rows) / size);
    sample.x.set(x.subarray(row * columns, (row + 1) * columns), drawn * columns);
  }
  using index = new RowIndex(sample, allRows(size));
  let share = 0;
  for (let query = 0; query < SAMPLE_QUERIES; query++) {
    index.nearest(Math.floor((query * size) / SAMPLE_QUERIES), 1);
    share += index.scannedShare / SAMPLE_QUERIES;
  }
  return share >= LEAST_SCANNED_SHARE;
}

/**
 * The jobs that fill `lists`, for at least 8 columns. Those of a round touch different rows, so they can run at once:
 * blocks of rows meet as the players of a round-robin tournament do.
 */
export function pairScanRounds(
  points: Points,
  { depth, rows }: NeighbourLists,
  threads: number,
): (CodingJob | PairJob)[][] {
  const coding = fitCoding(points);
  const records = arrayLike(rows, Int32Array, points.rows * recordShape(points.columns).words);
  const distances = arrayLike(rows, Float64Array, rows.length).fill(Infinity);
  const lists = { depth, rows: rows.fill(VACANT), distances };

  const count = 2 * threads * Math.ceil(LEAST_JOBS_IN_ROUND / threads) + 1;
  const edge = (block: number): number => Math.floor((block * points.rows) / count);
  const blocks = Array.from({ length: count }, (_, block) => ({ first: edge(block), end: edge(block + 1) }));
  const meeting = (a: number, b: number): PairJob => {
    return { kind: 'pairs', points, records, extent: coding.extent, queries: blocks[a], members: blocks[b], lists };
  };
  const round = (sum: number): PairJob[] =>
    blocks.flatMap((_, block) => {
      const partner = (sum + count - block) % count;
      return block < partner ? [meeting(block, partner)] : [];
    });
  return [
    blocks.map((block) => ({ kind: 'code', points, coding, block, records })),
    blocks.map((_, block) => meeting(block, block)),
    ...blocks.map((_, sum) => round(sum)),
  ];
}
