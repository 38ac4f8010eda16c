import { argMax } from '../../../shared/numeric/points.ts';
import { randomStream } from '../../../shared/numeric/random.ts';
import { counted } from '../../../shared/wording.ts';
import { ROPE } from '../../analysis/analyse.ts';
import type { TextTable } from '../../report/document.ts';
import { fixed, listed, points } from '../../report/format.ts';
import { rootMeanSquare } from '../../statistics/least-squares.ts';
import { TIE } from '../../statistics/ranks.ts';
import { mean } from '../../statistics/sums.ts';
import { heldOut } from '../held-out.ts';
import { paperModelEstimates } from '../paper-model.ts';
import { CONFIDENCE, estimate, familyFolds, fitModels, type KnownDataset, MOST_FOLDS } from './advisor.ts';
import type { MetaSet } from './meta-set.ts';

const RESAMPLES = 2_000;

/** A figure with its 95% interval, from a bootstrap of the families. */
export interface Bounded {
  value: number;
  low: number;
  high: number;
}

export interface ClassifierValidation {
  label: string;
  /** By dataset: the estimate less the real accuracy. */
  misses: number[];
  rmse: Bounded;
  /** Of the paper's model on Set 3, and by how much that is higher. */
  paperRmse: Bounded;
  gain: Bounded;
  coverage: Bounded;
  meanWidth: number;
  /** The share of datasets on which always picking it is within a point of the best. */
  nearBest: number;
}

export interface Validation {
  classifiers: ClassifierValidation[];
  /** The share of datasets on which the top pick is within a point of the best. */
  nearBest: number;
  /** The pairs of classifiers that were told apart, and those of them that were put in the right order. */
  toldApart: number;
  rightlyOrdered: number;
}

/** `statistic` is handed indices in `datasets`. */
function bootstrap(datasets: readonly KnownDataset[], statistic: (sample: number[]) => number): Bounded {
  const indices = [...datasets.keys()];
  const names = [...new Set(datasets.map(({ family }) => family))];
  const families = names.map((name) => indices.filter((index) => datasets[index].family === name));
  const random = randomStream({ seed: 1 }, 'analysis');
  const draws = Float64Array.from({ length: RESAMPLES }, () =>
    statistic(families.flatMap(() => families[random.below(families.length)])),
  ).sort();
  return { value: statistic(indices), low: draws[0.025 * RESAMPLES], high: draws[0.975 * RESAMPLES - 1] };
}

/** By dataset: what the paper's model on these features misses by, with the families held out as they are for `advise`. */
function paperMisses(
  datasets: readonly KnownDataset[],
  classifier: number,
  featuresOf: (dataset: KnownDataset) => number[],
): number[] {
  const examples = datasets.map((dataset) => ({
    features: featuresOf(dataset),
    target: dataset.accuracies[classifier],
  }));
  const estimates = paperModelEstimates(examples, familyFolds(datasets), randomStream({ seed: 1 }, 'analysis'));
  return estimates.map((value, index) => value - examples[index].target);
}

/** Leaves out one family at a time. The choice of model, its weights and its interval all come from the other families. */
export function validate({ datasets, classifiers }: Pick<MetaSet, 'datasets' | 'classifiers'>): Validation {
  const methods = classifiers.map(({ method }) => method);
  const estimates = heldOut(datasets, familyFolds(datasets), (known) => {
    const models = fitModels(known, methods);
    return ({ measured }) => estimate(models, measured);
  });
  const nearBest = (pick: (index: number) => number): number =>
    mean(
      datasets.map(({ accuracies }, index) => Number(accuracies[pick(index)] >= Math.max(...accuracies) - ROPE - TIE)),
    );
  const orders = datasets.flatMap(({ accuracies }, index) =>
    estimates[index].flatMap((first, a) =>
      estimates[index].flatMap((second, b) =>
        first.accuracy > second.accuracy && !first.tiedWith.includes(b) ? [accuracies[a] > accuracies[b]] : [],
      ),
    ),
  );

  return {
    classifiers: classifiers.map(({ label }, classifier) => {
      const own = datasets.map(({ accuracies }, index) => ({
        actual: accuracies[classifier],
        ...estimates[index][classifier],
      }));
      const misses = own.map(({ accuracy, actual }) => accuracy - actual);
      const paper = paperMisses(datasets, classifier, ({ measured }) => [measured.enn, measured.ib2]);
      const rmseOf = (errors: number[]) => (sample: number[]) => rootMeanSquare(sample.map((index) => errors[index]));
      const covered = own.map(({ low, high, actual }) => Number(low - TIE <= actual && actual <= high + TIE));
      return {
        label,
        misses,
        rmse: bootstrap(datasets, rmseOf(misses)),
        paperRmse: bootstrap(datasets, rmseOf(paper)),
        gain: bootstrap(datasets, (sample) => rmseOf(paper)(sample) - rmseOf(misses)(sample)),
        coverage: bootstrap(datasets, (sample) => mean(sample.map((index) => covered[index]))),
        meanWidth: mean(own.map(({ low, high }) => high - low)),
        nearBest: nearBest(() => classifier),
      };
    }),
    nearBest: nearBest((index) => argMax(estimates[index].map(({ accuracy }) => accuracy))),
    toldApart: orders.length,
    rightlyOrdered: orders.filter(Boolean).length,
  };
}

export function describeValidation(
  { datasets, classifiers }: MetaSet,
  validation: Validation,
): [TextTable, ...string[]] {
  const bounded = ({ value, low, high }: Bounded, write: (value: number) => string) =>
    `${write(value)} (${write(low)} to ${write(high)})`;
  const error = (value: number) => fixed(value, 3);
  const share = (value: number) => `${points(value, 0)}%`;
  const families = new Set(datasets.map(({ family }) => family)).size;
  const titles = [
    'classifier',
    'RMSE',
    "the paper's model",
    'gain',
    `${share(CONFIDENCE)} interval covers`,
    'mean width',
  ];
  const always = validation.classifiers.map(({ label, nearBest }) => `${label} on ${share(nearBest)}`);
  const pairs = (datasets.length * classifiers.length * (classifiers.length - 1)) / 2;
  const table: TextTable = {
    kind: 'table',
    caption:
      `Errors on ${counted(datasets.length, 'dataset')}, with ${families > MOST_FOLDS ? `their ${families} families held out in ${MOST_FOLDS} folds` : `each of their ${families} families held out in turn`}, and 95% bootstrap intervals. ` +
      "The paper's model is bagged trees on the compressions of ENN and IB2, on the same splits.",
    columns: titles.map((title, index) => ({ title, isText: index === 0 })),
    rows: validation.classifiers.map(({ label, rmse, paperRmse, gain, coverage, meanWidth }) => [
      label,
      ...[rmse, paperRmse, gain].map((figure) => bounded(figure, error)),
      bounded(coverage, share),
      error(meanWidth),
    ]),
  };
  if (pairs === 0) return [table];
  return [
    table,
    `The top pick is within a point of the best on ${share(validation.nearBest)} of the datasets. Always picking one classifier gets there with ${listed(always)}.`,
    `Of ${counted(pairs, 'pair')} of classifiers, ${validation.toldApart} were told apart, ${validation.rightlyOrdered} of them in the right order.`,
  ];
}
