import { requestedSize, withoutBudget } from '../methods/selectors/budget.ts';
import { type Output, outputOf } from '../methods/selectors/selector.ts';
import { selectorId } from './keys.ts';
import { type ClassifierSpec, definitionOf, methodsIn, type SelectorSpec } from './manifest.ts';

function guidedBy(classifier: ClassifierSpec, spec: SelectorSpec): SelectorSpec {
  const inputs = spec.inputs?.map((input) => guidedBy(classifier, input));
  return { ...spec, inputs, guide: spec.guide === 'scored' ? classifier : spec.guide };
}

/** Whether what it keeps depends on the classifier: it is tuned, or guided by the one being scored. */
export function variesByClassifier(spec: SelectorSpec): boolean {
  return methodsIn(spec).some((part) => 'params' in part && (part.candidates || part.guide === 'scored'));
}

/** The plain selectors that a worker runs for this pair: one for each tuned candidate, with its guide filled in. */
export function variantsOf(spec: SelectorSpec, classifier: ClassifierSpec): SelectorSpec[] {
  if (!variesByClassifier(spec)) return [spec];
  return (spec.candidates ?? [{ spec }]).map((candidate) => guidedBy(classifier, candidate.spec));
}

/** A plug-in may return anything, and counts as keeping rows until it does otherwise. */
export function outputOfSpec(spec: SelectorSpec): Output {
  const inputs = spec.inputs?.map(outputOfSpec);
  return spec.ranks ? 'ranking' : outputOf(definitionOf(spec) ?? {}, spec.params, inputs);
}

function withoutSizes(spec: SelectorSpec, of: 'all' | 'last'): SelectorSpec {
  const { balance } = spec.params;
  return {
    ...spec,
    params: requestedSize(spec.params) ? { ...withoutBudget(spec.params), ...(balance && { balance }) } : spec.params,
    inputs: spec.inputs?.map((input, index, { length }) =>
      of === 'all' || index === length - 1 ? withoutSizes(input, of) : input,
    ),
    candidates: spec.candidates?.map((candidate) => ({ ...candidate, spec: withoutSizes(candidate.spec, of) })),
  };
}

/** The same for selectors that differ in their budgets alone: those of all inputs, or only the one of `budgetOf`. */
export function curveId(spec: SelectorSpec, of: 'all' | 'last' = 'all'): string {
  return selectorId(withoutSizes(spec, of));
}

/** The size that a selector asks for, or that a wrapper's last selector does. A matched or tuned size is none. */
export function budgetOf(spec: SelectorSpec): ReturnType<typeof requestedSize> {
  if (spec.match) return undefined;
  const sizes = (spec.candidates ?? [{ spec }]).map(({ spec: { params, inputs } }) =>
    inputs ? budgetOf(inputs[inputs.length - 1]) : requestedSize(params),
  );
  return new Set(sizes.map((size) => JSON.stringify(size))).size === 1 ? sizes[0] : undefined;
}
