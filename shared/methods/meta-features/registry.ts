import { classic } from './classic.ts';
import type { FeatureSet } from './feature-set.ts';

/** A study with `meta` measures all of these on each dataset. */
export const featureSets: readonly FeatureSet[] = [classic];
