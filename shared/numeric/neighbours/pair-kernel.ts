import { KernelPool } from '../kernels/pool.ts';
import type { CodingKernel } from './workspace.ts';

export interface PairKernel extends CodingKernel {
  setRecordShape(sketchPairs: number, words: number): void;
  scaleRows(rows: number): void;
  multiply(left: number, leftRows: number, right: number, rightRows: number, width: number, out: number): void;
  writeRecords(rows: number, coordinates: number, records: number): void;
  attachTiles(
    records: number,
    limits: number,
    codeTerms: number,
    sketchTerms: number,
    strip: number,
    listed: number,
  ): void;
  limitFor(squared: number): number;
  takeQueries(count: number): void;
  scanStrip(queries: number, first: number, count: number, bySketch: boolean): number;
  sketchesPaid(queries: number): number;
}

/** The rows from `first` up to `end`. */
export interface RowRange {
  first: number;
  end: number;
}

/** The kernel is handed this many rows at a time, and never holds the whole data. */
export const TILE = 512;

export const pairPool = new KernelPool<PairKernel>('pairs', { keptBytes: 64 << 20 });

export function tilesOf({ first, end }: RowRange): RowRange[] {
  return Array.from({ length: Math.ceil((end - first) / TILE) }, (_, tile) => ({
    first: first + tile * TILE,
    end: Math.min(end, first + (tile + 1) * TILE),
  }));
}

/** A record is counted in words of 4 bytes. Its code starts at a multiple of 4 words, and is padded to one of 8. */
export function recordShape(columns: number): { pairs: number; sketchPairs: number; words: number } {
  const pairs = Math.ceil(columns / 2);
  const sketchPairs = Math.min(30, 2 + 4 * Math.floor(columns / 32));
  return { pairs, sketchPairs, words: 2 + sketchPairs + 8 * Math.ceil(pairs / 8) };
}
