import { classic } from './classic.ts';
import type { FeatureSet } from './feature-set.ts';
import { trials } from './trials.ts';

/** What a study with `meta` can measure on each dataset. */
export const featureSets: readonly FeatureSet[] = [classic, trials];
