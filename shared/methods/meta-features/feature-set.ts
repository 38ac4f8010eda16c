import type { EncodingSettings } from '../../data/encoding.ts';
import type { Table } from '../../data/table.ts';
import type { Shape } from '../method.ts';

/** Numbers that describe a whole dataset, measured and stored together. */
export interface FeatureSet {
  name: string;
  /** Part of the result key: raise it with any change that alters a value. */
  version: number | string;
  /** Rough seconds on one core. */
  cost(shape: Shape): number;
  /** Finite values by feature name. */
  measure(
    table: Table,
    seed: number,
    encoding?: EncodingSettings,
  ): Record<string, number> | Promise<Record<string, number>>;
}
