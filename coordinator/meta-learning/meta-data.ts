import { isNoSelection, type Manifest } from '../../shared/study/manifest.ts';
import type { DatasetRecord } from '../../shared/study/records.ts';
import { isResult, type RunScores } from '../analysis/scores.ts';
import type { Outcome, RunResults } from '../results/run-results.ts';

/** What a run knows of one dataset. Lists follow the manifest, and hold `undefined` where a result is missing. */
export interface DatasetFacts {
  name: string;
  /** Of all rows, by selector. */
  compressions: (number | undefined)[];
  /** By the name of the feature set. */
  features: Record<string, Record<string, number> | undefined>;
  /** In the study's metric, by selector and then classifier. */
  scores: (number | undefined)[][];
  /** The same with no selection, by classifier. */
  unselected: (number | undefined)[];
}

export interface MetaData {
  manifest: Manifest;
  datasets: DatasetFacts[];
  /** Results on all rows that are missing, each with its dataset and the reason. */
  gaps: string[];
}

export async function readMetaData(results: RunResults, { manifest, datasets }: RunScores): Promise<MetaData> {
  const data: MetaData = { manifest, datasets: [], gaps: [] };
  const none = manifest.selectors.findIndex(isNoSelection);
  for (const [dataset, { name }] of manifest.datasets.entries()) {
    const valuesOf = (outcome: Outcome<DatasetRecord>, what: string) => {
      if (isResult(outcome)) return outcome.values;
      data.gaps.push(`${what} of ${name} (${outcome ? `failed: ${outcome.message}` : 'not finished'})`);
      return undefined;
    };
    const { compressions, features } = await results.readDataset(dataset);
    const scores = datasets[dataset].map((selector) =>
      selector.scores.map((score) => (score.status === 'complete' ? score.value : undefined)),
    );
    const sets = manifest.meta?.featureSets ?? [];
    data.datasets.push({
      name,
      compressions: manifest.selectors.map((selector, index) =>
        isNoSelection(selector)
          ? undefined
          : valuesOf(compressions[index], `the ${selector.label} compression`)?.compression,
      ),
      features: Object.fromEntries(
        sets.map((set, index) => [set.name, valuesOf(features[index], `the ${set.name} meta-features`)]),
      ),
      scores,
      unselected: scores[none] ?? [],
    });
  }
  return data;
}
