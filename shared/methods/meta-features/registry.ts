import { classic } from './classic.ts';
import type { FeatureSet } from './feature-set.ts';
import { trials } from './trials.ts';

/** A study with `meta` measures all of these on each dataset. */
export const featureSets: readonly FeatureSet[] = [classic, trials];
