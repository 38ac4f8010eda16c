// What a chosen cell stands for. The cells of a tuned selector run through the classifier's grid once for each candidate.

import type { Params } from '../../shared/methods/parameters.ts';
import type { ClassifierSpec, SelectorSpec } from '../../shared/study/manifest.ts';
import type { PairRecord, VariantRecords } from '../results/run-results.ts';

/** Absent where the selector keeps the same rows for every classifier. */
export function variantAt({ variants, outer }: PairRecord, cell: number): VariantRecords | undefined {
  return variants?.[Math.floor((cell * variants.length) / outer.correct.length)];
}

export function isEmptyAt(record: PairRecord, cell: number): boolean {
  return (variantAt(record, cell) ?? record).empty === true;
}

/** A selector's values carry its name, as in `enn.k`. */
export function cellsOf({ candidates }: SelectorSpec, { grid }: ClassifierSpec): Params[] {
  return candidates?.flatMap(({ values }) => grid.map((cell) => ({ ...values, ...cell }))) ?? grid;
}
