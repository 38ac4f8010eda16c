import type { LabelledPoints } from '../points.ts';
import { xLogXTable } from './entropy.ts';
import type { SortedRows } from './sorted-rows.ts';

/** Gains this close are equal but for the rounding of their terms. */
export const TIED_UNITS = 16;

export interface Division {
  column: number;
  /** The node's start, the indices where a new branch begins, and its end. */
  bounds: number[];
  /** Information gain times the node's row count, in entropy units. */
  gain: number;
}

export interface Cut extends Division {
  /** How many thresholds were tried. */
  candidates: number;
}

/** Scores the ways to divide one node at a time by information gain. */
export class GainSearch {
  readonly #sorted: SortedRows;
  readonly #y: Int32Array;
  readonly #xLogX: Float64Array;
  readonly #sizes: Int32Array;
  readonly #left: Int32Array;
  #start = 0;
  #end = 0;
  #classTerms = 0;

  constructor(sorted: SortedRows, { y, classCount }: Pick<LabelledPoints, 'y' | 'classCount'>) {
    this.#sorted = sorted;
    this.#y = y;
    this.#xLogX = xLogXTable(sorted.rows.length);
    this.#sizes = new Int32Array(classCount);
    this.#left = new Int32Array(classCount);
  }

  /** Turns to a node. Returns its class sizes, which the next call overwrites. */
  enter(start: number, end: number): Int32Array {
    const sizes = this.#sizes.fill(0);
    for (let index = start; index < end; index++) sizes[this.#y[this.#sorted.rows[index]]]++;
    this.#start = start;
    this.#end = end;
    this.#classTerms = sizes.reduce((sum, size) => sum + this.#xLogX[size], 0);
    return sizes;
  }

  /** The entropy of the branch sizes themselves, on the scale of `gain`. */
  splitInformation({ bounds }: Division): number {
    let information = this.#xLogX[this.#end - this.#start];
    for (let at = 1; at < bounds.length; at++) information -= this.#xLogX[bounds[at] - bounds[at - 1]];
    return information;
  }

  /** The best cut in two with at least `leastRows` on each side; the lowest on a tie. */
  bestCut(column: number, leastRows: number): Cut | undefined {
    const sorted = this.#sorted;
    const start = this.#start;
    const end = this.#end;
    if (sorted.isConstant(column, start, end)) return undefined;
    const { byColumn } = sorted;
    const { ranks } = sorted.ranked;
    const firstIndex = column * sorted.rows.length;
    const firstRank = column * sorted.ranked.rows;
    const y = this.#y;
    const xLogX = this.#xLogX;
    const sizes = this.#sizes;
    const left = this.#left;
    for (let label = 0; label < left.length; label++) left[label] = 0;

    let terms = xLogX[end - start];
    let gain = -Infinity;
    let best = 0;
    let candidates = 0;
    let row = byColumn[firstIndex + start];
    let rank = ranks[firstRank + row];
    for (let cut = start + 1; cut <= end - leastRows; cut++) {
      const before = left[y[row]]++;
      const after = sizes[y[row]] - before;
      terms += xLogX[before + 1] - xLogX[before] + (xLogX[after - 1] - xLogX[after]);
      row = byColumn[firstIndex + cut];
      const previous = rank;
      rank = ranks[firstRank + row];
      if (rank === previous || cut - start < leastRows) continue;
      candidates++;
      const score = terms - xLogX[cut - start] - xLogX[end - cut];
      if (score > gain + TIED_UNITS) {
        gain = score;
        best = cut;
      }
    }
    return candidates > 0 ? { column, bounds: [start, best, end], gain, candidates } : undefined;
  }

  /** One branch for each value of the column. */
  byValue(column: number): Division | undefined {
    const sorted = this.#sorted;
    const end = this.#end;
    if (sorted.isConstant(column, this.#start, end)) return undefined;
    const xLogX = this.#xLogX;
    const inBranch = this.#left.fill(0);
    const division = { column, bounds: [this.#start], gain: -this.#classTerms };
    for (let index = this.#start; index < end; index++) {
      const before = inBranch[this.#y[sorted.rowAt(column, index)]]++;
      division.gain += xLogX[before + 1] - xLogX[before];
      if (index + 1 < end && sorted.rankAt(column, index + 1) === sorted.rankAt(column, index)) continue;
      division.bounds.push(index + 1);
      inBranch.fill(0);
    }
    division.gain += this.splitInformation(division);
    return division;
  }
}
