import type { Manifest } from '../../shared/study/manifest.ts';
import type { SelectionRecord } from '../../shared/study/records.ts';
import { mean, sum } from '../statistics/sums.ts';

/** Of removing the rows whose labels were changed. There is no precision where nothing was removed. */
export interface NoiseRemoval {
  precision?: number;
  recall: number;
}

/** Pooled over the folds. Absent without noise, and for prototypes. */
export function noiseRemoval(records: readonly SelectionRecord[]): NoiseRemoval | undefined {
  if (!records.every(({ noise }) => noise)) return undefined;
  const counts = records.flatMap(({ noise }) => noise ?? []);
  const changed = sum(counts.map((noise) => noise.changed));
  if (changed === 0) return undefined;
  const caught = sum(counts.map((noise) => noise.removed));
  const removed = sum(records.map(({ before, after }) => before - after));
  return { precision: removed > 0 ? caught / removed : undefined, recall: caught / changed };
}

/** Of those that are known. */
export function meanRemoval(removals: (NoiseRemoval | undefined)[]): NoiseRemoval | undefined {
  const meanOf = (part: keyof NoiseRemoval) => {
    const known = removals.flatMap((removal) => removal?.[part] ?? []);
    return known.length > 0 ? mean(known) : undefined;
  };
  const recall = meanOf('recall');
  return recall === undefined ? undefined : { precision: meanOf('precision'), recall };
}

/** In the study's order. A study without noise has the one level 0. */
export function noiseLevels({ datasets }: Manifest): number[] {
  return [...new Set(datasets.map(({ noise = 0 }) => noise))];
}
