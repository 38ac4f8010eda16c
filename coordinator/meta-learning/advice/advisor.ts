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
  /** The conformal quantile: half the interval, in spreads. */
  quantile: number;
  /** By classifier: the same for the difference between this accuracy and that one. */
  gapQuantiles: number[];
}

export interface Estimate {
  accuracy: number;
  low: number;
  high: number;
  /** The other classifiers, by index, whose difference from this one has 0 within its interval. */
  tiedWith: number[];
}

const clamped = (accuracy: number, ceiling = 1): number => Math.max(0, Math.min(ceiling, accuracy));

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
    const misses = estimates.map((estimate, index) => estimate - examples[index].target);
    const spreads = estimates.map((estimate, index) => spreadOf(estimate, datasets[index].measured));
    return { method, features: [...features], line: fit(examples), misses, spreads, rmse: rootMeanSquare(misses) };
  });
  return tried.reduce((best, next) => (next.rmse < best.rmse - TIE ? next : best));
}

/** A new miss from the same population is within it with a chance of `CONFIDENCE` or more. */
function conformalQuantile(scaledMisses: number[]): number {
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
    quantile: conformalQuantile(misses.map((miss, index) => miss / spreads[index])),
    gapQuantiles: chosen.map((other) =>
      conformalQuantile(
        misses.map((miss, index) => (miss - other.misses[index]) / (spreads[index] + other.spreads[index])),
      ),
    ),
  }));
}

/** By classifier. No accuracy can be above `ceiling`. */
export function estimate(models: readonly Model[], measured: Measurements, ceiling = 1): Estimate[] {
  const accuracies = models.map((model) =>
    clamped(valueOn(model, rowOf(measured, model.method, model.features)), ceiling),
  );
  const spreads = accuracies.map((accuracy) => spreadOf(accuracy, measured));
  return models.map(({ quantile, gapQuantiles }, index) => {
    const [accuracy, spread] = [accuracies[index], spreads[index]];
    const isTied = (other: number) =>
      Math.abs(accuracy - accuracies[other]) <= gapQuantiles[other] * (spread + spreads[other]);
    return {
      accuracy,
      low: clamped(accuracy - quantile * spread),
      high: clamped(accuracy + quantile * spread, ceiling),
      tiedWith: [...models.keys()].filter((other) => other !== index && isTied(other)),
    };
  });
}
