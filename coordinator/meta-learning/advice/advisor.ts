import { fitLine, type Line, rootMeanSquare, valueOn } from '../../statistics/least-squares.ts';
import { TIE } from '../../statistics/ranks.ts';
import { heldOut } from '../held-out.ts';
import { CANDIDATES, type FeatureName, featuresOf, type Measurements, spreadOf } from './candidates.ts';

export const CONFIDENCE = 0.9;
/** Past this many families several share a fold, so that nested validation stays quick. */
export const MOST_FOLDS = 80;

export interface KnownDataset {
  name: string;
  /** Related datasets share one, and are held out together. */
  family: string;
  /** After encoding. */
  columns: number;
  classes: number;
  measured: Measurements;
  /** The real sweep's, by classifier. */
  accuracies: number[];
}

/** Estimates one classifier's accuracy. */
export interface Model extends Line {
  method: string;
  features: FeatureName[];
  /** Half the interval, in spreads. */
  reach: number;
  /** By classifier: the same for the difference between this accuracy and that one. */
  reachOfGap: number[];
}

export interface Estimate {
  accuracy: number;
  low: number;
  high: number;
  /** The other classifiers, by place, whose difference from this one has 0 within its interval. */
  tiedWith: number[];
}

const clamped = (accuracy: number): number => Math.max(0, Math.min(1, accuracy));

export function familyFolds(datasets: readonly KnownDataset[]): number[] {
  const families = [...new Set(datasets.map(({ family }) => family))];
  return datasets.map(({ family }) => families.indexOf(family) % MOST_FOLDS);
}

function rowOf(measured: Measurements, method: string, features: readonly FeatureName[]): number[] {
  const values = featuresOf(measured, method);
  return features.map((feature) => values[feature]);
}

/** The candidate that misses held-out families least, with those misses. */
function chooseCandidate(datasets: readonly KnownDataset[], method: string, classifier: number) {
  const foldOf = familyFolds(datasets);
  const tried = CANDIDATES.map((features) => {
    const examples = datasets.map(({ measured, accuracies }) => ({
      row: rowOf(measured, method, features),
      target: accuracies[classifier],
    }));
    const fit = (known: typeof examples) =>
      fitLine(
        known.map(({ row }) => row),
        known.map(({ target }) => target),
      );
    const estimates = heldOut(examples, foldOf, (known) => {
      const line = fit(known);
      return ({ row }) => clamped(valueOn(line, row));
    });
    const misses = estimates.map((estimate, place) => estimate - examples[place].target);
    const spreads = estimates.map((estimate, place) => spreadOf(estimate, datasets[place].measured));
    return { method, features: [...features], line: fit(examples), misses, spreads, rmse: rootMeanSquare(misses) };
  });
  return tried.reduce((best, next) => (next.rmse < best.rmse - TIE ? next : best));
}

/** The conformal quantile: a new miss from the same population is within it with a chance of `CONFIDENCE` or more. */
function reachOf(scaledMisses: number[]): number {
  const sizes = Float64Array.from(scaledMisses, Math.abs).sort();
  return sizes[Math.min(sizes.length, Math.ceil(CONFIDENCE * (sizes.length + 1))) - 1];
}

/** A model for each classifier's method. */
export function fitModels(datasets: readonly KnownDataset[], methods: readonly string[]): Model[] {
  const chosen = methods.map((method, classifier) => chooseCandidate(datasets, method, classifier));
  return chosen.map(({ method, features, line, misses, spreads }) => ({
    method,
    features,
    ...line,
    reach: reachOf(misses.map((miss, place) => miss / spreads[place])),
    reachOfGap: chosen.map((other) =>
      reachOf(misses.map((miss, place) => (miss - other.misses[place]) / (spreads[place] + other.spreads[place]))),
    ),
  }));
}

/** By classifier. */
export function estimate(models: readonly Model[], measured: Measurements): Estimate[] {
  const accuracies = models.map((model) => clamped(valueOn(model, rowOf(measured, model.method, model.features))));
  const spreads = accuracies.map((accuracy) => spreadOf(accuracy, measured));
  return models.map(({ reach, reachOfGap }, place) => {
    const [accuracy, spread] = [accuracies[place], spreads[place]];
    const isTied = (other: number) =>
      Math.abs(accuracy - accuracies[other]) <= reachOfGap[other] * (spread + spreads[other]);
    return {
      accuracy,
      low: clamped(accuracy - reach * spread),
      high: clamped(accuracy + reach * spread),
      tiedWith: [...models.keys()].filter((other) => other !== place && isTied(other)),
    };
  });
}
