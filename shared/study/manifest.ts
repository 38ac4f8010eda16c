import type { EncodingSettings } from '../data/encoding.ts';
import type { Params } from '../methods/parameters.ts';
import { selectorsAndWrappers } from '../methods/selectors/registry.ts';
import type { Selector } from '../methods/selectors/selector.ts';

import type { AnalysisSettings } from './analysis-settings.ts';

export const COPY_RULES = ['together', 'apart'] as const;
export type CopyRule = (typeof COPY_RULES)[number];

export interface Protocol {
  folds: number;
  repeats: number;
  tuning: 'nested' | 'best-of-grid';
  preprocess: 'per-fold' | 'whole-dataset';
  seed: number;
  /** Whether classifiers are asked for class scores, from which AUC is stored. */
  classScores?: true;
  /** Absent for `DEFAULT_ENCODING`. */
  encoding?: EncodingSettings;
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
  /** `time`: each block is tested after training on those before it. `fixed`: one training part and one test part. */
  split?: 'time' | 'fixed';
  /** The groups of its `groupColumn`, where those that share a copy count as one. */
  groups?: number;
  /** The rows that copy an earlier one, and are never trained on while it is tested. Absent under `copies: apart`. */
  copies?: number;
  /** The most rows that a fold does not train on, since time or ready-made folds part them from a tested copy. */
  withheld?: number;
  /** The share of each fold's training labels that is changed. A dataset stands once for each of a study's levels. */
  noise?: number;
  /** The file's rows that are not in the table, such as blank ones, counted from 0. */
  skippedRows?: number[];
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
  /** For a control: the selector whose number of rows is its budget. */
  match?: SelectorSpec;
  /** The selectors that a wrapper wraps. */
  inputs?: SelectorSpec[];
  /** The classifier that guides it. `scored` stands for each of the run's classifiers in turn. */
  guide?: ClassifierSpec | 'scored';
  /** The classes whose rows all stay: the rarest, or these by name. */
  protect?: 'minority' | string[];
  /** For a plug-in: it returns a ranking, and is not told its budget. */
  ranks?: true;
  /** For a tuned selector: what the inner folds choose from. The other fields are those of the first. */
  candidates?: { values: Params; spec: SelectorSpec }[];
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

/** What a built-in selector declares. A plug-in declares nothing, and a stored run may name a method that is gone. */
export function definitionOf({ method, plugin }: SelectorSpec): Selector | undefined {
  return plugin ? undefined : selectorsAndWrappers.find(({ name }) => name === method);
}

/** Only a nominal attribute becomes several columns. */
export function hasNominalColumns({ attributes, columns }: DatasetSpec): boolean {
  return columns > attributes;
}

export function isNoSelection(selector: SelectorSpec): boolean {
  return definitionOf(selector)?.reference === 'all rows';
}

/** A method, and every method that it takes as an input, at any depth. */
export function methodsIn(spec: SelectorSpec | ClassifierSpec): (SelectorSpec | ClassifierSpec)[] {
  if ('grid' in spec) return [spec];
  const { inputs = [], match, guide, candidates = [] } = spec;
  const nested = [...inputs, match, guide, ...candidates.map((candidate) => candidate.spec)];
  return [spec, ...nested.flatMap((other) => (typeof other === 'object' ? methodsIn(other) : []))];
}

/** Whether the run asks for this selector inside the folds of this dataset. */
export function isCrossValidated({ meta }: Manifest, dataset: DatasetSpec, selector: SelectorSpec): boolean {
  return !meta || dataset.rows <= meta.caseBMaxRows || isNoSelection(selector);
}

/** The plug-ins that a worker needs for this run. */
export function pluginVersions({ selectors, classifiers }: Manifest): string[] {
  return [
    ...new Set(
      [...selectors, ...classifiers]
        .flatMap(methodsIn)
        .filter(({ plugin }) => plugin)
        .map(({ version }) => version),
    ),
  ];
}
