import { classifierId, featureSetId, groupOf, type Place, selectorId } from './keys.ts';
import { isCrossValidated, isNoSelection, type Manifest } from './manifest.ts';

/** The computing of one result. Its numbers are places in the manifest's lists. */
export type Step = { field: string } & (
  | { kind: 'selection' | 'timing' | 'compression'; selector: number }
  | { kind: 'score'; selector: number; classifier: number }
  | { kind: 'features'; set: number }
);

/** Selector by selector, so that one selection serves all that follows it. */
function foldSteps({ selectors, classifiers, protocol, measureTime }: Manifest): Step[] {
  const classifierIds = classifiers.map((classifier) => classifierId(classifier, protocol));
  return selectors
    .map(selectorId)
    .flatMap((id, selector): Step[] => [
      { kind: 'selection', selector, field: `selection.${id}` },
      ...(measureTime ? [{ kind: 'timing' as const, selector, field: `timing.${id}` }] : []),
      ...classifierIds.map(
        (other, classifier): Step => ({ kind: 'score', selector, classifier, field: `${id}.${other}` }),
      ),
    ]);
}

function wholeDatasetSteps({ selectors, meta }: Manifest): Step[] {
  if (!meta) return [];
  return [
    ...selectors.flatMap((spec, selector): Step[] =>
      isNoSelection(spec) ? [] : [{ kind: 'compression', selector, field: `compression.${selectorId(spec)}` }],
    ),
    ...meta.featureSets.map((spec, set): Step => ({ kind: 'features', set, field: `features.${featureSetId(spec)}` })),
  ];
}

/** Which results a run asks for, and under which keys. */
export class RunLayout {
  readonly manifest: Manifest;
  /** Tasks name steps by their place in this list. */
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

  placesOf(dataset: number): Place[] {
    const places: Place[] = this.manifest.meta ? [{ dataset }] : [];
    for (let repeat = 0; repeat < this.manifest.protocol.repeats; repeat++) {
      for (let fold = 0; fold < this.manifest.datasets[dataset].folds; fold++) places.push({ dataset, repeat, fold });
    }
    return places;
  }

  places(): Place[] {
    return this.manifest.datasets.flatMap((_, dataset) => this.placesOf(dataset));
  }

  groupOf(place: Place): string {
    return groupOf(this.manifest.datasets[place.dataset], this.manifest.protocol, place);
  }

  stepsAt({ dataset, fold }: Place): readonly number[] {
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
  describe({ dataset, repeat = 0, fold }: Place, step: Step): string {
    const { datasets, protocol } = this.manifest;
    const repeats = fold !== undefined && protocol.repeats > 1 ? [`repeat ${repeat}`] : [];
    const rows = fold === undefined ? 'all rows' : `fold ${fold}`;
    return [datasets[dataset].name, ...repeats, rows, this.describeMethods(step)].join(', ');
  }

  describeMethods(step: Step): string {
    const { selectors, classifiers, meta } = this.manifest;
    if (step.kind === 'features') return `${meta?.featureSets[step.set].name} meta-features`;
    const { label } = selectors[step.selector];
    return step.kind === 'score' ? `${label}, ${classifiers[step.classifier].label}` : label;
  }
}
