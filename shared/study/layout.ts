import {
  classifierId,
  type FoldAddress,
  featureSetId,
  groupOf,
  isTunedInside,
  selectionField,
  selectorId,
} from './keys.ts';
import { type ClassifierSpec, isCrossValidated, isNoSelection, type Manifest, type SelectorSpec } from './manifest.ts';
import { variantsOf, variesByClassifier } from './variants.ts';

interface OfSelector {
  selector: number;
  /** What is run: the manifest's selector, or one of its variants. */
  spec: SelectorSpec;
}

interface InFold extends OfSelector {
  /** The step that makes the selection. If that is timed, the next step does it. */
  selection: number;
  /** Whether the inner folds are needed too. */
  hasInner: boolean;
}

/** The computing of one result. Its numbers are indices into the manifest's lists, and into the layout's steps. */
export type Step = { field: string } & (
  | ({ kind: 'selection' | 'timing' } & InFold)
  | ({ kind: 'score'; classifier: number; variant: number } & InFold)
  | ({ kind: 'compression' } & OfSelector)
  | { kind: 'features'; set: number }
);

/** Selector by selector, so that one selection serves all that follows it. */
function foldSteps({ selectors, classifiers, protocol, measureTime }: Manifest): Step[] {
  const steps: Step[] = [];
  const plainIds = classifiers.map((classifier) => classifierId(classifier, protocol));
  for (const [selector, whole] of selectors.entries()) {
    const scored = new Map<string, { spec: SelectorSpec; pairs: { classifier: number; variant: number }[] }>();
    const plain = variesByClassifier(whole) ? undefined : selectorId(whole);
    for (const [classifier, other] of classifiers.entries()) {
      for (const [variant, spec] of (plain ? [whole] : variantsOf(whole, other)).entries()) {
        const id = plain ?? selectorId(spec);
        const entry = scored.get(id) ?? { spec, pairs: [] };
        entry.pairs.push({ classifier, variant });
        scored.set(id, entry);
      }
    }
    const isTuned = classifiers.map((classifier) => isTunedInside(classifier, protocol, whole));
    const ids = whole.candidates ? classifiers.map((other) => classifierId(other, protocol, whole)) : plainIds;
    for (const [id, { spec, pairs }] of scored) {
      const common = { selector, spec, selection: steps.length };
      const hasInner = pairs.some(({ classifier }) => isTuned[classifier]);
      steps.push({ kind: 'selection', ...common, hasInner, field: selectionField(id) });
      if (measureTime) steps.push({ kind: 'timing', ...common, hasInner: false, field: `timing.${id}` });
      for (const pair of pairs) {
        const field = `${id}.${ids[pair.classifier]}`;
        steps.push({ kind: 'score', ...common, ...pair, hasInner: isTuned[pair.classifier], field });
      }
    }
  }
  return steps;
}

function wholeDatasetSteps({ selectors, meta }: Manifest): Step[] {
  if (!meta) return [];
  return [
    ...selectors.flatMap((spec, selector): Step[] =>
      isNoSelection(spec) ? [] : [{ kind: 'compression', selector, spec, field: `compression.${selectorId(spec)}` }],
    ),
    ...meta.featureSets.map((spec, set): Step => ({ kind: 'features', set, field: `features.${featureSetId(spec)}` })),
  ];
}

/** Which results a run asks for, and under which keys. */
export class RunLayout {
  readonly manifest: Manifest;
  /** Tasks name steps by their index in this list. */
  readonly steps: readonly Step[];
  readonly #wholeDatasetSteps: number[];
  readonly #foldSteps = new Map<number, number[]>();
  readonly #foldStepCount: number;

  constructor(manifest: Manifest) {
    const [inFolds, onAllRows] = [foldSteps(manifest), wholeDatasetSteps(manifest)];
    this.manifest = manifest;
    this.steps = [...inFolds, ...onAllRows];
    this.#foldStepCount = inFolds.length;
    this.#wholeDatasetSteps = onAllRows.map((_, step) => inFolds.length + step);
  }

  addressesOf(dataset: number): FoldAddress[] {
    const addresses: FoldAddress[] = this.manifest.meta ? [{ dataset }] : [];
    for (let repeat = 0; repeat < this.manifest.protocol.repeats; repeat++) {
      for (let fold = 0; fold < this.manifest.datasets[dataset].folds; fold++)
        addresses.push({ dataset, repeat, fold });
    }
    return addresses;
  }

  addresses(): FoldAddress[] {
    return this.manifest.datasets.flatMap((_, dataset) => this.addressesOf(dataset));
  }

  groupOf(address: FoldAddress): string {
    return groupOf(this.manifest.datasets[address.dataset], this.manifest.protocol, address);
  }

  stepsAt({ dataset, fold }: FoldAddress): readonly number[] {
    if (fold === undefined) return this.#wholeDatasetSteps;
    const { datasets, selectors } = this.manifest;
    const isWanted = (step: Step): boolean =>
      'selector' in step && isCrossValidated(this.manifest, datasets[dataset], selectors[step.selector]);
    const wanted =
      this.#foldSteps.get(dataset) ??
      this.steps.slice(0, this.#foldStepCount).flatMap((step, index) => (isWanted(step) ? [index] : []));
    this.#foldSteps.set(dataset, wanted);
    return wanted;
  }

  /** `iris, fold 3, enn, svm`; folds and repeats count from 0, as in folds.csv. */
  describe({ dataset, repeat = 0, fold }: FoldAddress, step: Step): string {
    const { datasets, protocol } = this.manifest;
    const repeats = fold !== undefined && protocol.repeats > 1 ? [`repeat ${repeat}`] : [];
    const rows = fold === undefined ? 'all rows' : `fold ${fold}`;
    const { name, noise } = datasets[dataset];
    return [name, ...(noise ? [`noise ${noise}`] : []), ...repeats, rows, this.describeMethods(step)].join(', ');
  }

  /** The step's selector, the variant of it that is run, and its classifier, where it has them. */
  methodsOf(step: Step): (SelectorSpec | ClassifierSpec)[] {
    const { selectors, classifiers } = this.manifest;
    if (step.kind === 'features') return [];
    return [selectors[step.selector], step.spec, ...(step.kind === 'score' ? [classifiers[step.classifier]] : [])];
  }

  describeMethods(step: Step): string {
    const { selectors, classifiers, meta } = this.manifest;
    if (step.kind === 'features') return `${meta?.featureSets[step.set].name} meta-features`;
    const { label } = selectors[step.selector];
    return step.kind === 'score' ? `${label}, ${classifiers[step.classifier].label}` : label;
  }
}
