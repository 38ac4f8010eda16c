import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import { featureSets } from '../../shared/methods/meta-features/registry.ts';
import type { Shape } from '../../shared/methods/method.ts';
import { selectors } from '../../shared/methods/selectors/registry.ts';
import { isTunedInside } from '../../shared/study/keys.ts';
import type { Step } from '../../shared/study/layout.ts';
import type { DatasetSpec, Manifest, SelectorSpec } from '../../shared/study/manifest.ts';

const STEP_SECONDS = 0.000_1;
/** Five inner training sets of four fifths each, and the outer one. */
const NESTED_FACTOR = 4.5;
const USUAL_SHARE_KEPT: Record<string, number> = { 'noise filter': 0.8, condenser: 0.35, hybrid: 0.25 };

/** The cost of a plug-in. It carries through sums and products. */
const UNKNOWN = Number.NaN;

function selectionCost(spec: SelectorSpec, shape: Shape): number {
  const own = (spec.plugin ? undefined : selectors.find(({ name }) => name === spec.method))?.cost(shape, spec.params);
  return (own ?? UNKNOWN) + (spec.match ? selectionCost(spec.match, shape) : 0);
}

function shareKept({ method, params, match }: SelectorSpec): number {
  if (match) return shareKept(match);
  if (typeof params.keep === 'number') return params.keep;
  return USUAL_SHARE_KEPT[selectors.find(({ name }) => name === method)?.family ?? ''] ?? 1;
}

function workOf(manifest: Manifest, dataset: DatasetSpec, step: Step): number {
  const whole = { rows: dataset.rows, columns: dataset.columns, classes: dataset.classes.length };
  if (step.kind === 'features') {
    return featureSets.find(({ name }) => name === manifest.meta?.featureSets[step.set].name)?.cost(whole) ?? UNKNOWN;
  }
  const selector = manifest.selectors[step.selector];
  if (step.kind === 'compression') return selectionCost(selector, whole);
  const train = { ...whole, rows: Math.ceil(dataset.rows * (1 - 1 / dataset.folds)) };
  if (step.kind !== 'score') {
    const isNested =
      step.kind === 'selection' && manifest.classifiers.some((spec) => isTunedInside(spec, manifest.protocol));
    return selectionCost(selector, train) * (isNested ? NESTED_FACTOR : 1);
  }
  const spec = manifest.classifiers[step.classifier];
  const reduced = { ...train, rows: Math.ceil(train.rows * shareKept(selector)) };
  const own = (spec.plugin ? undefined : classifiers.find(({ name }) => name === spec.method))?.cost(
    reduced,
    spec.grid,
  );
  return (own ?? UNKNOWN) * (isTunedInside(spec, manifest.protocol) ? NESTED_FACTOR : 1);
}

/** Rough seconds on one core, if known. It orders and batches tasks and feeds time estimates; no result depends on it. */
export function stepCost(manifest: Manifest, dataset: DatasetSpec, step: Step): number | undefined {
  const seconds = STEP_SECONDS + workOf(manifest, dataset, step);
  return Number.isNaN(seconds) ? undefined : seconds;
}
