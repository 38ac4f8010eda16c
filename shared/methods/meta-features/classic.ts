import { searchSeconds } from '../../numeric/neighbours/cost.ts';
import type { FeatureSet } from './feature-set.ts';
import { landmarkFeatures } from './landmarks.ts';
import { rawDataOf } from './raw-data.ts';
import { informationFeatures, momentFeatures, sizeFeatures } from './statistics.ts';
import { treeFeatures } from './tree-shape.ts';

/** The 54 features of Set 1 in Blachnik (2017), which names them without defining them: see docs/reference/meta-features.md. */
export const classic: FeatureSet = {
  name: 'classic',
  version: 1,
  cost: ({ rows, columns }) => 1e-6 * rows * (columns + 5) + searchSeconds(rows, rows, columns),
  async measure(table, seed) {
    const data = rawDataOf(table);
    return {
      ...sizeFeatures(data),
      ...informationFeatures(data),
      ...momentFeatures(data),
      ...(await landmarkFeatures(data, seed)),
      ...treeFeatures(data),
    };
  },
};
