import type { Params } from '../methods/parameters.ts';

export const METRICS = ['accuracy', 'balanced-accuracy', 'macro-f1', 'kappa', 'mcc', 'g-mean'] as const;
export type Metric = (typeof METRICS)[number];

export interface Protocol {
  folds: number;
  repeats: number;
  tuning: 'nested' | 'best-of-grid';
  preprocess: 'per-fold' | 'whole-dataset';
  seed: number;
}

export interface AnalysisSettings {
  metric: Metric;
  /** A selector's label. Absent when the study names none and does not run `none`. */
  baseline?: string;
  alpha: number;
  correction: 'holm' | 'none';
  bestRank: 'lowest' | 'highest';
  /** `paper` tests `+` one-sided and leaves `-` blank, as the comparison paper does. */
  marks: 'two-sided' | 'paper';
}

export interface DatasetSpec {
  name: string;
  /** Of the parsed table, not of the file. */
  hash: string;
  rows: number;
  attributes: number;
  /** After encoding. */
  columns: number;
  classes: string[];
  /** The protocol's, unless the dataset brings its own folds. */
  folds: number;
  readyMadeFolds: boolean;
  /** Made from a public definition, and not a copy of a public file. */
  generated: boolean;
}

export interface PluginRef {
  language: 'javascript' | 'python';
  /** As the study wrote it. For messages only: a worker finds its own copy by the method's version. */
  target: string;
}

interface MethodSpec {
  label: string;
  /** A registry name, or the name of a plug-in's function or class. */
  method: string;
  /** A built-in method's version, or a plug-in's hash. */
  version: string;
  plugin?: PluginRef;
}

export interface SelectorSpec extends MethodSpec {
  params: Params;
  /** For a `random` control: the selector whose number of rows it draws. */
  match?: SelectorSpec;
}

export interface ClassifierSpec extends MethodSpec {
  grid: Params[];
}

export interface FeatureSetSpec {
  name: string;
  version: string;
}

export interface MetaSettings {
  /** Larger datasets are cross-validated with no selection only (Case A). */
  caseBMaxRows: number;
  featureSets: FeatureSetSpec[];
}

/** A run: a study as resolved, with every default filled in. It never changes. */
export interface Manifest {
  format: number;
  id: string;
  name: string;
  protosiftVersion: string;
  protocol: Protocol;
  analysis: AnalysisSettings;
  datasets: DatasetSpec[];
  /** Datasets that the study names and this run does not use. */
  leftOut: { name: string; reason: string }[];
  selectors: SelectorSpec[];
  classifiers: ClassifierSpec[];
  meta?: MetaSettings;
  /** Whether each selector is also timed alone and uncached. */
  measureTime: boolean;
}

export function isNoSelection(selector: SelectorSpec): boolean {
  return selector.method === 'none' && !selector.plugin;
}

/** Whether the run asks for this selector inside the folds of this dataset. */
export function isCrossValidated({ meta }: Manifest, dataset: DatasetSpec, selector: SelectorSpec): boolean {
  return !meta || dataset.rows <= meta.caseBMaxRows || isNoSelection(selector);
}

/** The plug-ins that a worker needs for this run. */
export function pluginVersions({ selectors, classifiers }: Manifest): string[] {
  return [...new Set([...selectors, ...classifiers].filter(({ plugin }) => plugin).map(({ version }) => version))];
}
