import type { Classifier } from '../../shared/methods/classifiers/classifier.ts';
import { findClassifier } from '../../shared/methods/classifiers/registry.ts';
import { findSelector } from '../../shared/methods/selectors/registry.ts';
import type { Selector } from '../../shared/methods/selectors/selector.ts';
import type { ClassifierSpec, SelectorSpec } from '../../shared/study/manifest.ts';

/** Finds the code for what a manifest names. */
export interface Methods {
  selector(spec: SelectorSpec): Selector | Promise<Selector>;
  classifier(spec: ClassifierSpec): Classifier | Promise<Classifier>;
}

/** A result must never be stored under the key of a version that did not compute it. */
export function ofVersion<Found extends { name: string; version: number }>(found: Found, version: string): Found {
  if (String(found.version) === version) return found;
  throw new Error(
    `The run needs version ${version} of ${found.name}, and this protosift has version ${found.version}.`,
  );
}

export const builtInMethods: Methods = {
  selector: ({ method, version }) => ofVersion(findSelector(method), version),
  classifier: ({ method, version }) => ofVersion(findClassifier(method), version),
};
