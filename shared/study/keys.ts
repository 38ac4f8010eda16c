import { hashValue } from '../hash.ts';
import type { ClassifierSpec, DatasetSpec, FeatureSetSpec, Manifest, Protocol, SelectorSpec } from './manifest.ts';

/** Raise it with any change to encoding, folds, shuffling or tuning that alters a result. */
const PROTOCOL_VERSION = 1;
const ID_DIGITS = 16;

/** A result's key, made of content alone. The results of one fold, or of one whole dataset, form a group. */
export interface ResultKey {
  group: string;
  field: string;
}

/** A fold of a dataset, or without `fold` all its rows. */
export interface FoldAddress {
  dataset: number;
  repeat?: number;
  fold?: number;
}

export function groupOf(
  { hash, folds, noise }: DatasetSpec,
  { seed, preprocess, encoding }: Protocol,
  address: FoldAddress,
): string {
  const cut =
    address.fold === undefined ? [] : [folds, preprocess, address.repeat, address.fold, ...(noise ? [{ noise }] : [])];
  return hashValue([PROTOCOL_VERSION, hash, seed, ...cut, ...(encoding ? [encoding] : [])]);
}

/** The keys of its inputs nest in it. What a selector does not use is left out, so that its key never changes. */
export function selectorId(spec: SelectorSpec): string {
  const { method, version, params, match, inputs, guide, protect, ranks, candidates } = spec;
  const rest = {
    inputs: inputs?.map(selectorId),
    guide: typeof guide === 'object' ? [guide.method, guide.version, guide.grid] : guide,
    protect,
    ranks,
    candidates: candidates?.map((candidate) => selectorId(candidate.spec)),
  };
  const used = Object.values(rest).some(Boolean) ? [rest] : [];
  return hashValue([method, version, params, match && selectorId(match), ...used], ID_DIGITS);
}

/** A single cell needs no tuning, so its result serves both modes, unless the selector is tuned. */
export function isTunedInside({ grid }: ClassifierSpec, { tuning }: Protocol, selector?: SelectorSpec): boolean {
  return tuning === 'nested' && (grid.length > 1 || selector?.candidates !== undefined);
}

export function classifierId(classifier: ClassifierSpec, protocol: Protocol, selector?: SelectorSpec): string {
  const { method, version, grid } = classifier;
  const scores = protocol.classScores ? ['scores'] : [];
  return hashValue([method, version, grid, isTunedInside(classifier, protocol, selector), ...scores], ID_DIGITS);
}

export function selectionField(id: string): string {
  return `selection.${id}`;
}

export function featureSetId({ name, version }: FeatureSetSpec): string {
  return hashValue([name, version], ID_DIGITS);
}

/** It covers labels and analysis settings as well as the result keys, so that one id never has two manifests. */
export function runId(manifest: Omit<Manifest, 'id'>): string {
  return hashValue({ ...manifest, id: undefined }, ID_DIGITS);
}
