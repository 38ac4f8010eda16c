import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import { featureSets } from '../../shared/methods/meta-features/registry.ts';
import type { Shape } from '../../shared/methods/method.ts';
import type { Step } from '../../shared/study/layout.ts';
import {
  type ClassifierSpec,
  type DatasetSpec,
  definitionOf,
  type Manifest,
  type SelectorSpec,
} from '../../shared/study/manifest.ts';
import { budgetOf } from '../../shared/study/variants.ts';

const STEP_SECONDS = 0.000_1;
/** Five inner training sets of four fifths each, and the outer one. */
const NESTED_FACTOR = 4.5;
const USUAL_SHARE_KEPT: Record<string, number> = { 'noise filter': 0.8, condenser: 0.35, hybrid: 0.25 };

/** The cost of a plug-in. It carries through sums and products. */
const UNKNOWN = Number.NaN;

function classifierCost({ method, plugin, grid }: ClassifierSpec, shape: Shape): number {
  return (plugin ? undefined : classifiers.find(({ name }) => name === method))?.cost(shape, grid) ?? UNKNOWN;
}

function selectionCost(spec: SelectorSpec, shape: Shape): number {
  const { match, guide, inputs = [] } = spec;
  const definition = definitionOf(spec);
  const params = definition?.budget ? { ...spec.params, keep: shareKept(spec, shape) } : spec.params;
  const { times, share } = definition?.calls?.(shape, params) ?? { times: 1, share: 1 };
  const part = { ...shape, rows: Math.ceil(share * shape.rows) };
  const calls = inputs.map((input) => selectionCost(input, part));
  if (typeof guide === 'object') calls.push(classifierCost({ ...guide, grid: guide.grid.slice(0, 1) }, part));
  const own = definition?.cost(shape, params) ?? UNKNOWN;
  return calls.reduce((sum, call) => sum + times * call, own) + (match ? selectionCost(match, shape) : 0);
}

function shareKept(spec: SelectorSpec, shape: Shape): number {
  const source = spec.match ?? spec.inputs?.at(-1);
  if (source) return shareKept(source, shape);
  const size = budgetOf(spec);
  if (size) return 'keep' in size ? size.keep : Math.min(1, size.rows / shape.rows);
  return USUAL_SHARE_KEPT[definitionOf(spec)?.family ?? ''] ?? 1;
}

function workOf(manifest: Manifest, dataset: DatasetSpec, step: Step): number {
  const whole = { rows: dataset.rows, columns: dataset.columns, classes: dataset.classes.length };
  if (step.kind === 'features') {
    return featureSets.find(({ name }) => name === manifest.meta?.featureSets[step.set].name)?.cost(whole) ?? UNKNOWN;
  }
  if (step.kind === 'compression') return selectionCost(step.spec, whole);
  const train = { ...whole, rows: Math.ceil(dataset.rows * (1 - 1 / Math.max(dataset.folds, 3))) };
  const factor = step.hasInner ? NESTED_FACTOR : 1;
  if (step.kind !== 'score') return selectionCost(step.spec, train) * factor;
  const reduced = { ...train, rows: Math.ceil(train.rows * shareKept(step.spec, train)) };
  return classifierCost(manifest.classifiers[step.classifier], reduced) * factor;
}

/** Rough seconds on one core, if known. It orders and batches tasks and feeds time estimates; no result depends on it. */
export function stepCost(manifest: Manifest, dataset: DatasetSpec, step: Step): number | undefined {
  const seconds = STEP_SECONDS + workOf(manifest, dataset, step);
  return Number.isNaN(seconds) ? undefined : seconds;
}
