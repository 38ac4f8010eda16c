import { stratifiedFolds } from '../../shared/data/fold-rules.ts';
import { ib2 } from '../../shared/methods/selectors/cnn.ts';
import { enn } from '../../shared/methods/selectors/enn.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { definitionOf } from '../../shared/study/manifest.ts';
import { correctedT, pairedT } from '../statistics/corrected-t.ts';
import { rootMeanSquare } from '../statistics/least-squares.ts';
import { mean, sum } from '../statistics/sums.ts';
import type { DatasetFacts, MetaData } from './meta-data.ts';
import { type Example, fitPaperModel, leafRowsFor, paperModelEstimates } from './paper-model.ts';

export const LEAST_DATASETS = 10;
export const REPEATS = 5;
const FOLDS = 10;
export const REFERENCE_SET = 'Set 1';

export interface Feature {
  name: string;
  read(dataset: DatasetFacts): number | undefined;
}

export interface MetaFeatureSet {
  name: string;
  features: Feature[];
}

/** One set's model of one classifier's score with no selection. */
export interface MetaModel {
  set: string;
  classifier: string;
  folds: number;
  /** The RMSE in each fold of each repeat, and their mean and deviation. */
  errors: number[];
  rmse: number;
  std: number;
  /** Against the reference set. */
  p?: number;
  correctedP?: number;
  /** Each estimate is the mean over the repeats. */
  estimates: { dataset: string; actual: number; estimate: number }[];
  /** By feature, from a model of all datasets. */
  importance: number[];
}

/** The paper's sets, as far as the run has them. A selector with no compression at all is left out. */
export function metaFeatureSets({ manifest, datasets }: MetaData): MetaFeatureSet[] {
  const compressionsOf = (selectors: number[]): Feature[] =>
    selectors
      .filter((selector) => datasets.some(({ compressions }) => compressions[selector] !== undefined))
      .map((selector) => ({
        name: `${manifest.selectors[selector].label} compression`,
        read: ({ compressions }) => compressions[selector],
      }));
  const names = Object.keys(datasets.find(({ features }) => features.classic)?.features.classic ?? {});
  const classic = names.map((name): Feature => ({ name, read: ({ features }) => features.classic?.[name] }));
  const pair = compressionsOf(
    [enn, ib2].map((method) => manifest.selectors.findIndex((spec) => definitionOf(spec) === method)),
  );
  const hasPair = pair.length === 2;
  return [
    { name: REFERENCE_SET, features: classic },
    { name: 'Set 2', features: compressionsOf([...manifest.selectors.keys()]) },
    { name: 'Set 3', features: hasPair ? pair : [] },
    { name: 'Set 1+3', features: hasPair && classic.length > 0 ? [...classic, ...pair] : [] },
  ].filter(({ features }) => features.length > 0);
}

function crossValidate(examples: Example[], seed: number) {
  const folds = Math.min(FOLDS, Math.floor(examples.length / 2));
  const repeats = Array.from({ length: REPEATS }, (_, repeat) => {
    const foldOf = stratifiedFolds(new Int32Array(examples.length), 1, folds, randomStream({ seed, repeat }, 'folds'));
    const estimates = paperModelEstimates(examples, foldOf, randomStream({ seed, repeat }, 'analysis'));
    const misses = estimates.map((estimate, index) => estimate - examples[index].target);
    const inFold = (fold: number) => misses.filter((_, index) => foldOf[index] === fold);
    return { estimates, errors: Array.from({ length: folds }, (_, fold) => rootMeanSquare(inFold(fold))) };
  });
  const errors = repeats.flatMap((repeat) => repeat.errors);
  const rmse = mean(errors);
  const std = Math.sqrt(sum(errors.map((error) => (error - rmse) * (error - rmse))) / (errors.length - 1));
  const means = examples.map((_, index) => mean(repeats.map(({ estimates }) => estimates[index])));
  return { folds, errors, rmse, std, means };
}

/** All sets share their datasets and folds, so that their errors pair. Nothing for too few datasets. */
function modelsOf({ manifest, datasets }: MetaData, sets: MetaFeatureSet[], classifier: number): MetaModel[] {
  const { seed } = manifest.protocol;
  const complete = datasets.filter(
    (dataset) =>
      dataset.unselected[classifier] !== undefined &&
      sets.every(({ features }) => features.every(({ read }) => read(dataset) !== undefined)),
  );
  if (complete.length < LEAST_DATASETS) return [];
  const models = sets.map(({ name, features }): MetaModel => {
    const examples = complete.map((dataset) => ({
      features: features.map(({ read }) => read(dataset) as number),
      target: dataset.unselected[classifier] as number,
    }));
    const { means, ...errors } = crossValidate(examples, seed);
    const whole = fitPaperModel(examples, leafRowsFor(examples.length), randomStream({ seed }, 'analysis'));
    return {
      set: name,
      classifier: manifest.classifiers[classifier].label,
      ...errors,
      estimates: examples.map(({ target }, index) => ({
        dataset: complete[index].name,
        actual: target,
        estimate: means[index],
      })),
      importance: [...whole.importance],
    };
  });
  const reference = models.find(({ set }) => set === REFERENCE_SET);
  return models.map((model) => {
    if (!reference || model === reference) return model;
    const differences = model.errors.map((error, fold) => error - reference.errors[fold]);
    return { ...model, p: pairedT(differences).p, correctedP: correctedT(differences, model.folds).p };
  });
}

/** By set, then classifier. */
export function metaModels(data: MetaData, sets: MetaFeatureSet[]): MetaModel[] {
  const models = data.manifest.classifiers.flatMap((_, classifier) => modelsOf(data, sets, classifier));
  return sets.flatMap(({ name }) => models.filter(({ set }) => set === name));
}

export interface Importances {
  set: string;
  /** Averaged over the classifiers, the most important first. */
  features: { name: string; importance: number }[];
}

export function importances(sets: MetaFeatureSet[], models: MetaModel[]): Importances[] {
  if (models.length === 0) return [];
  return sets.map(({ name: set, features }) => {
    const own = models.filter((model) => model.set === set);
    const averaged = features.map(({ name }, index) => ({
      name,
      importance: mean(own.map(({ importance }) => importance[index])),
    }));
    return { set, features: averaged.sort((a, b) => b.importance - a.importance) };
  });
}
