import { resolveClassifiers } from '../../coordinator/study/classifiers.ts';
import { findStudyPlugins } from '../../coordinator/study/plugin-entries.ts';
import { resolveSelectors } from '../../coordinator/study/selectors.ts';
import { argumentSource } from '../../coordinator/study/study-source.ts';
import { InputError } from '../../shared/errors.ts';
import type { Output } from '../../shared/methods/selectors/selector.ts';
import type { ClassifierSpec, SelectorSpec } from '../../shared/study/manifest.ts';
import { outputOfSpec, variesByClassifier } from '../../shared/study/variants.ts';
import { type Methods, methodsWith } from '../../worker/evaluation/methods.ts';

/** A selector outside any study, ready to run in this process. */
export interface LoneSelector {
  spec: SelectorSpec;
  output: Output;
  /** Present where the selector is tuned for it, or guided by it. */
  classifier?: ClassifierSpec;
  methods: Methods;
}

/** Both are written as in a study. */
export async function resolveLoneSelector(
  selector: unknown,
  classifier: unknown,
  python: string | undefined,
): Promise<LoneSelector> {
  const study = { selectors: [selector], classifiers: classifier === undefined ? [] : [classifier] };
  const plugins = await findStudyPlugins(argumentSource, study, python);
  const classifiers = resolveClassifiers(argumentSource, study.classifiers, plugins);
  const [{ spec }, ...more] = resolveSelectors({ source: argumentSource, plugins, classifiers }, study.selectors);
  if (more.length > 0) throw new InputError('select takes one value for each parameter; a study takes lists');
  if (variesByClassifier(spec) !== classifiers.length > 0) {
    throw new InputError(
      classifiers.length > 0
        ? `${spec.label} keeps the same rows for every classifier; leave out \`for\``
        : `what ${spec.label} keeps depends on the classifier; name it with \`for\`, such as knn or random-forest`,
    );
  }
  const methods = methodsWith([...plugins.values()].map(({ local }) => local));
  return { spec, output: outputOfSpec(spec), classifier: classifiers[0], methods };
}
