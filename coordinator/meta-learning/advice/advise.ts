import { encodedWidth } from '../../../shared/data/encoding.ts';
import { type Folds, rowsAt, studyFolds } from '../../../shared/data/folds.ts';
import { NEVER_TESTED, type Table } from '../../../shared/data/table.ts';
import { encodeWhole } from '../../../shared/data/whole-dataset.ts';
import { runTrials } from '../../../shared/methods/meta-features/trials.ts';
import { defaultsOf } from '../../../shared/methods/parameters.ts';
import { ib2 } from '../../../shared/methods/selectors/cnn.ts';
import { enn } from '../../../shared/methods/selectors/enn.ts';
import { reducedSet, runSelector, type Selector } from '../../../shared/methods/selectors/selector.ts';
import { argMax, classSizes } from '../../../shared/numeric/points.ts';
import { randomStream } from '../../../shared/numeric/random.ts';
import type { SplitTable } from '../../datasets/splitting.ts';
import { mean } from '../../statistics/sums.ts';
import { CONFIDENCE, estimate } from './advisor.ts';
import type { Measurements } from './candidates.ts';
import type { MetaSet } from './meta-set.ts';
import { strangeTraits } from './strangeness.ts';

export interface AdvisedClassifier {
  name: string;
  accuracy: number;
  low: number;
  high: number;
  /** The classifiers that it cannot be told apart from. */
  tiedWith: string[];
  /** The real sweep's accuracy, where that was run. */
  actual?: number;
}

export interface Advice {
  /** Best first. */
  classifiers: AdvisedClassifier[];
  confidence: number;
  /** The commonest class, and its share of the tested rows: the accuracy of learning nothing. */
  majority: { label: string; rate: number };
  /** The rows that copy an earlier one, and were kept with it. */
  copies: number;
  /** What the accuracies are estimates of. */
  estimates: string;
  /** The ways in which the dataset is unlike all of the meta-set. With any, the intervals do not hold. */
  unlike: string[];
}

/** Only the compressions that a model reads are computed, since each takes a search from every row. The others are NaN. */
export async function measure(table: Table, { models, protocol: { seed, encoding } }: MetaSet): Promise<Measurements> {
  async function compressionBy(selector: Selector): Promise<number> {
    if (!models.some(({ features }) => features.some((feature) => feature === selector.name))) return Number.NaN;
    const { points } = encodeWhole(table, seed, encoding);
    const context = { random: randomStream({ seed }, 'selection') };
    const selection = await runSelector(selector, points, defaultsOf(selector.parameters), context);
    return 1 - reducedSet(points, selection).rows / table.rows;
  }
  return {
    rows: table.rows,
    ...(await runTrials(table, seed, encoding)),
    enn: await compressionBy(enn),
    ib2: await compressionBy(ib2),
  };
}

function describeSplit({ split, folds, readyMadeFolds, groups }: SplitTable['spec']): string {
  if (split === 'fixed') return 'on the test rows';
  if (split === 'time') return `on ${folds} blocks of time, each after training on those before it,`;
  if (readyMadeFolds) return `in the dataset's own ${folds} folds`;
  return `in ${folds}-fold cross-validation${groups ? ' of whole groups' : ''}`;
}

function describeTarget({ study, protocol: { tuning, preprocess } }: MetaSet, spec: SplitTable['spec']): string {
  const grids = `the ${study} study's grids`;
  const cell =
    tuning === 'nested'
      ? `after nested tuning on ${grids}`
      : `at the best cell of ${grids}, which is a little above what a tuned model gets on new rows`;
  return `each classifier's accuracy ${describeSplit(spec)} with ${preprocess} preprocessing, ${cell}`;
}

/** The highest accuracy that these folds allow, since no classifier predicts a class that it was not trained on. */
function ceilingOf({ labels, classes }: Table, folds: Folds): number {
  return mean(
    Array.from({ length: folds.count }, (_, fold) => {
      const { train, test } = rowsAt(folds, fold);
      const trained = classSizes(
        train.map((row) => labels[row]),
        classes.length,
      );
      return test.filter((row) => trained[labels[row]] > 0).length / test.length;
    }),
  );
}

function majorityOf({ labels, classes }: Table, { foldOf }: Folds): Advice['majority'] {
  const tested = labels.filter((_, row) => foldOf[row] !== NEVER_TESTED);
  const sizes = classSizes(tested, classes.length);
  return { label: classes[argMax(sizes)], rate: Math.max(...sizes) / tested.length };
}

/** Estimates the accuracy of the meta-set's classifiers on a table, without their sweep. */
export async function estimateAccuracies({ table, spec }: SplitTable, metaSet: MetaSet): Promise<Advice> {
  const { folds, repeats, seed, encoding } = metaSet.protocol;
  const cuts = Array.from({ length: repeats }, (_, repeat) => studyFolds(table, folds, seed, repeat));
  const ceiling = mean(cuts.map((cut) => ceilingOf(table, cut)));
  const measured = await measure(table, metaSet);
  const labels = metaSet.classifiers.map(({ label }) => label);
  const classifiers = estimate(metaSet.models, measured, ceiling).map(({ tiedWith, ...interval }, index) => ({
    name: labels[index],
    ...interval,
    tiedWith: tiedWith.map((other) => labels[other]),
  }));
  const described = { measured, columns: encodedWidth(table, encoding), classes: table.classes.length };
  return {
    classifiers: classifiers.sort((a, b) => b.accuracy - a.accuracy),
    confidence: CONFIDENCE,
    majority: majorityOf(table, cuts[0]),
    copies: spec.copies ?? 0,
    estimates: describeTarget(metaSet, spec),
    unlike: [
      ...strangeTraits(described, metaSet.datasets),
      ...(table.times ? ['it is tested forward in time, not in random folds'] : []),
    ],
  };
}
