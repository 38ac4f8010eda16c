import type { ParameterValue } from '../../../shared/methods/parameters.ts';
import { readPackageFile } from '../../../shared/package-files.ts';
import type { Protocol } from '../../../shared/study/manifest.ts';
import type { KnownDataset, Model } from './advisor.ts';

/** Raise it with any change to the file's form or to what a candidate's feature means. */
export const META_SET_FORMAT = 2;

/** The selectors whose compression is a candidate feature. */
export const COMPRESSORS = ['enn', 'ib2'] as const;

export interface SweptClassifier {
  label: string;
  method: string;
  /** The values of each parameter. */
  grid: Record<string, ParameterValue[]>;
}

/** Datasets with their measurements and real accuracies, and the models fitted to them. */
export interface MetaSet {
  format: typeof META_SET_FORMAT;
  /** The study that computed it. */
  study: string;
  protocol: Protocol;
  /** Of every method that its numbers depend on. */
  versions: Record<string, string>;
  classifiers: SweptClassifier[];
  /** By classifier. */
  models: Model[];
  datasets: KnownDataset[];
}

export function shippedMetaSet(): MetaSet {
  return JSON.parse(readPackageFile('coordinator/meta-learning/advice/meta-set.json').toString()) as MetaSet;
}
