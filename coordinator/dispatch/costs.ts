import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import { featureSets } from '../../shared/methods/meta-features/registry.ts';
import type { Shape } from '../../shared/methods/method.ts';
import type { RunLayout, Step } from '../../shared/study/layout.ts';
import {
  type ClassifierSpec,
  type DatasetSpec,
  definitionOf,
  type Manifest,
  type SelectorSpec,
} from '../../shared/study/manifest.ts';
import { budgetOf } from '../../shared/study/variants.ts';
import type { Timings } from '../results/survey.ts';

/** What any step takes, for calling it and for handling its rows. */
const OVERHEAD_SECONDS = { step: 0.000_1, value: 2e-9 };
/** A formula weighs as much as this much measured work. */
const PRIOR_SECONDS = 0.02;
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

/** Seconds on one core by the methods' own formulas, which know sizes alone. NaN where a plug-in has a part. */
export function formulaCost(manifest: Manifest, dataset: DatasetSpec, step: Step): number {
  const overhead = OVERHEAD_SECONDS.step + OVERHEAD_SECONDS.value * dataset.rows * dataset.columns;
  return overhead + workOf(manifest, dataset, step);
}

/**
 * For a dataset, each step's seconds on one core, if known. They order and batch tasks and feed time estimates, and no
 * result depends on them. A step costs what it was measured to take there. Else its formula is corrected by how it
 * did on other datasets, or by how its classifier did after other selectors.
 */
export function learnCosts(layout: RunLayout, timings: Timings): (dataset: number) => (number | undefined)[] {
  const { manifest, steps } = layout;
  const sizeOf = (dataset: number, step: number): number => {
    const spec = manifest.datasets[dataset];
    return formulaCost(manifest, spec, steps[step]) || spec.rows;
  };
  const hasFormula = steps.map((step) => !Number.isNaN(formulaCost(manifest, manifest.datasets[0], step)));
  const poolsOf = (index: number): string[] => {
    const step = steps[index];
    return [step.field, ...(step.kind === 'score' ? [`${step.classifier} ${hasFormula[index]}`] : [])];
  };
  const meanOf = (timing: Timings[number][number]): number | undefined => timing && timing.seconds / timing.results;

  const pools = new Map<string, { seconds: number; size: number }>();
  for (const [dataset, measured] of timings.entries()) {
    for (const [step, timing] of measured.entries()) {
      for (const key of timing ? poolsOf(step) : []) {
        const { seconds, size } = pools.get(key) ?? { seconds: 0, size: 0 };
        pools.set(key, { seconds: seconds + (meanOf(timing) ?? 0), size: size + sizeOf(dataset, step) });
      }
    }
  }
  return (dataset) =>
    steps.map((_, step) => {
      const measured = meanOf(timings[dataset][step]);
      if (measured !== undefined) return Math.max(measured, OVERHEAD_SECONDS.step);
      const size = sizeOf(dataset, step);
      const pool = poolsOf(step)
        .flatMap((key) => pools.get(key) ?? [])
        .at(0);
      if (!pool) return hasFormula[step] ? size : undefined;
      // What small data took says little of large: most of it was the cost of starting.
      const prior = hasFormula[step] ? PRIOR_SECONDS : 0;
      return Math.max((size * (pool.seconds + prior)) / (pool.size + prior), OVERHEAD_SECONDS.step);
    });
}
