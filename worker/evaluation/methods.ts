import { InputError } from '../../shared/errors.ts';
import type { Classifier } from '../../shared/methods/classifiers/classifier.ts';
import { findClassifier } from '../../shared/methods/classifiers/registry.ts';
import { findSelector } from '../../shared/methods/selectors/registry.ts';
import type { Selector } from '../../shared/methods/selectors/selector.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import type { ClassifierSpec, SelectorSpec } from '../../shared/study/manifest.ts';

/** Finds the code for what a manifest names. */
export interface Methods {
  selector(spec: SelectorSpec): Selector | Promise<Selector>;
  classifier(spec: ClassifierSpec): Classifier | Promise<Classifier>;
}

/** A result must never be stored under the key of a version that did not compute it. */
export function ofVersion<Found extends { name: string; version: number | string }>(
  found: Found,
  version: string,
): Found {
  if (String(found.version) === version) return found;
  throw new Error(
    `The run needs version ${version} of ${found.name}, and this protosift has version ${found.version}.`,
  );
}

export const builtInMethods: Methods = {
  selector: ({ method, version }) => ofVersion(findSelector(method), version),
  classifier: ({ method, version }) => ofVersion(findClassifier(method), version),
};

/** A manifest gives only a plug-in's version. Its code comes from `plugins`, which this machine's user named. */
export function methodsWith(plugins: readonly LocalPlugin[] = []): Methods {
  const hostFor = async ({ version, plugin }: SelectorSpec | ClassifierSpec) => {
    const local = plugins.find((candidate) => candidate.version === version);
    if (!local) throw new InputError(`no --plugin has the hash of ${plugin?.target} (${version}); was it edited?`);
    return (await import('../plugins/host.ts')).hostOf(local).load();
  };
  return {
    selector: async (spec) => (spec.plugin ? (await hostFor(spec)).selector : builtInMethods.selector(spec)),
    classifier: async (spec) => (spec.plugin ? (await hostFor(spec)).classifier : builtInMethods.classifier(spec)),
  };
}
