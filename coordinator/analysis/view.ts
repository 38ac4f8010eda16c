import { InputError, unknownName } from '../../shared/errors.ts';
import type { AnalysisSettings } from '../../shared/study/manifest.ts';
import type { RunResults } from '../results/run-results.ts';

/** Another look at a run: other settings, or only some names. `*` in a name stands for any text. */
export interface View extends Partial<AnalysisSettings> {
  datasets?: string[];
  selectors?: string[];
  classifiers?: string[];
}

/** A label may hold commas, so an entry is a list only where it is no name itself. */
function placesOf(kind: string, names: string[], wanted: string[] | undefined): number[] {
  if (!wanted) return [...names.keys()];
  const chosen = wanted
    .flatMap((entry) => (names.includes(entry) ? [entry] : entry.split(',').map((part) => part.trim())))
    .flatMap((entry) => {
      if (names.includes(entry)) return [entry];
      const pattern = new RegExp(`^${entry.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '.*')}$`, 's');
      const matches = names.filter((name) => pattern.test(name));
      if (matches.length === 0) throw new InputError(unknownName(kind, entry, names));
      return matches;
    });
  return [...names.keys()].filter((place) => chosen.includes(names[place]));
}

export function isSubset({ datasets, selectors, classifiers }: View): boolean {
  return Boolean(datasets ?? selectors ?? classifiers);
}

const pick = <Item>(items: Item[], places: number[]): Item[] => places.map((place) => items[place]);

/** The run as if the study had asked for this. The baseline stays in any subset of the selectors. */
export function viewOf(results: RunResults, view: View): RunResults {
  const { manifest } = results;
  const { metric, baseline, alpha, correction, bestRank, marks } = view;
  const changed = Object.entries({ metric, baseline, alpha, correction, bestRank, marks }).filter(
    ([, value]) => value !== undefined,
  );
  const analysis: AnalysisSettings = { ...manifest.analysis, ...Object.fromEntries(changed) };
  const labels = manifest.selectors.map(({ label }) => label);
  if (baseline !== undefined && !labels.includes(baseline))
    throw new InputError(unknownName('baseline', baseline, labels));

  const wantedSelectors = view.selectors?.concat(analysis.baseline ?? []);
  const selectors = placesOf('selector', labels, wantedSelectors);
  const datasets = placesOf(
    'dataset',
    manifest.datasets.map(({ name }) => name),
    view.datasets,
  );
  const classifiers = placesOf(
    'classifier',
    manifest.classifiers.map(({ label }) => label),
    view.classifiers,
  );
  return {
    manifest: {
      ...manifest,
      name: isSubset(view) ? `${manifest.name} (subset)` : manifest.name,
      analysis,
      datasets: pick(manifest.datasets, datasets),
      selectors: pick(manifest.selectors, selectors),
      classifiers: pick(manifest.classifiers, classifiers),
    },
    async readDataset(dataset) {
      const { folds, compressions, features } = await results.readDataset(datasets[dataset]);
      return {
        folds: folds.map((fold) => ({
          ...fold,
          selections: pick(fold.selections, selectors),
          timings: pick(fold.timings, selectors),
          scores: pick(fold.scores, selectors).map((scores) => pick(scores, classifiers)),
        })),
        compressions: pick(compressions, selectors),
        features,
      };
    },
  };
}
