import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../shared/errors.ts';
import { type TrialResults, trials } from '../../../shared/methods/meta-features/trials.ts';
import { defaultsOf } from '../../../shared/methods/parameters.ts';
import { findSelector } from '../../../shared/methods/selectors/registry.ts';
import type { ClassifierSpec, Manifest } from '../../../shared/study/manifest.ts';
import { scoreRun } from '../../analysis/scores.ts';
import { viewOf } from '../../analysis/view.ts';
import { listed } from '../../report/format.ts';
import type { RunResults } from '../../results/run-results.ts';
import { readMetaData } from '../meta-data.ts';
import { fitModels, type KnownDataset } from './advisor.ts';
import { familiesOf } from './families.ts';
import { COMPRESSORS, META_SET_FORMAT, type MetaSet, type SweptClassifier } from './meta-set.ts';
import { staleMethods } from './meta-set-file.ts';

/** A 90% interval needs nine held-out misses, also inside validation. */
const LEAST_FAMILIES = 12;
const TEMPLATE = '"protosift studies meta-set" prints a study that fits';

/** `advise` runs it with its defaults, so the study must have too. */
function indexOfCompressor({ selectors }: Manifest, name: string): number {
  const defaults = defaultsOf(findSelector(name).parameters);
  const index = selectors.findIndex(
    ({ method, plugin, params }) => method === name && !plugin && isDeepStrictEqual({ ...params }, defaults),
  );
  if (index < 0) throw new InputError(`a meta-set needs the selector ${name} with its default settings; ${TEMPLATE}`);
  return index;
}

function sweptClassifier({ label, method, grid, plugin }: ClassifierSpec): SweptClassifier {
  if (plugin) throw new InputError(`the classifier ${label} is a plug-in, and a meta-set holds built-in ones only`);
  const values = Object.keys(grid[0]).map((name) => [name, [...new Set(grid.map((cell) => cell[name]))]]);
  return { label, method, grid: Object.fromEntries(values) };
}

/** From a finished run. `kin` lists the datasets, beyond those known to be, that are related. */
export async function buildMetaSet(run: RunResults, kin: readonly string[][] = []): Promise<MetaSet> {
  const results = viewOf(run, { metric: 'accuracy' });
  const { manifest } = results;
  const trialSet = manifest.meta?.featureSets.find(({ name }) => name === trials.name);
  if (!trialSet) throw new InputError(`a meta-set needs a study with the key meta, and its trials; ${TEMPLATE}`);
  const compressors = COMPRESSORS.map((name) => indexOfCompressor(manifest, name));
  const classifiers = manifest.classifiers.map(sweptClassifier);
  const specs = [...manifest.classifiers, ...compressors.map((index) => manifest.selectors[index])];
  const versions = Object.fromEntries([
    ...specs.map(({ method, version }) => [method, version]),
    [trials.name, trialSet.version],
  ]);
  const stale = staleMethods({ versions });
  if (stale.length > 0) throw new InputError(`the run used another version of ${listed(stale)}; run its study again`);
  const families = familiesOf(manifest.datasets, kin);
  const familyCount = new Set(families).size;
  if (familyCount < LEAST_FAMILIES)
    throw new InputError(
      `a meta-set needs ${LEAST_FAMILIES} unrelated datasets for its intervals, and the run has ${familyCount}`,
    );

  const data = await readMetaData(results, await scoreRun(results));
  const unfinished = data.datasets.filter(
    ({ features, compressions, unselected }) =>
      !features[trials.name] || [...compressors.map((index) => compressions[index]), ...unselected].includes(undefined),
  );
  if (unfinished.length > 0)
    throw new InputError(
      `results are missing for ${listed(
        unfinished.map(({ name }) => name),
        5,
      )}; finish the run first`,
    );

  const datasets = data.datasets.map(({ name, features, compressions, unselected }, index): KnownDataset => {
    const { rows, columns, classes } = manifest.datasets[index];
    const [enn, ib2] = compressors.map((selector) => compressions[selector] as number);
    const measured = { rows, ...(features[trials.name] as Record<keyof TrialResults, number>), enn, ib2 };
    return {
      name,
      family: families[index],
      columns,
      classes: classes.length,
      measured,
      accuracies: unselected as number[],
    };
  });
  const models = fitModels(
    datasets,
    classifiers.map(({ method }) => method),
  );
  return {
    format: META_SET_FORMAT,
    study: manifest.name,
    protocol: manifest.protocol,
    versions,
    classifiers,
    models,
    datasets,
  };
}
