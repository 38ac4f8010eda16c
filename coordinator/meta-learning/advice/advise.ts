import { encodedWidth } from '../../../shared/data/encoding.ts';
import type { Table } from '../../../shared/data/table.ts';
import { encodeWhole } from '../../../shared/data/whole-dataset.ts';
import { InputError } from '../../../shared/errors.ts';
import { runTrials } from '../../../shared/methods/meta-features/trials.ts';
import { defaultsOf } from '../../../shared/methods/parameters.ts';
import { ib2 } from '../../../shared/methods/selectors/cnn.ts';
import { enn } from '../../../shared/methods/selectors/enn.ts';
import { reducedSet, runSelector, type Selector } from '../../../shared/methods/selectors/selector.ts';
import { randomStream } from '../../../shared/numeric/random.ts';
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
    ...(await runTrials(table, seed)),
    enn: await compressionBy(enn),
    ib2: await compressionBy(ib2),
  };
}

function describeTarget({ study, protocol: { folds, tuning, preprocess } }: MetaSet): string {
  const grids = `the ${study === 'meta-set' ? 'meta-learning' : study} study's grids`;
  const cell =
    tuning === 'nested'
      ? `after nested tuning on ${grids}`
      : `at the best cell of ${grids}, which is a little above what a tuned model gets on new rows`;
  return `each classifier's accuracy in ${folds}-fold cross-validation with ${preprocess} preprocessing, ${cell}`;
}

/** Estimates the accuracy of the meta-set's classifiers on a table, without their sweep. */
export async function advise(table: Table, metaSet: MetaSet): Promise<Advice> {
  const { folds } = metaSet.protocol;
  if (table.classes.length < 2) throw new InputError('the dataset has only one class, so there is nothing to classify');
  if (table.rows < folds)
    throw new InputError(`the dataset has ${table.rows} rows, too few for the ${folds} folds that advise estimates`);
  const measured = await measure(table, metaSet);
  const labels = metaSet.classifiers.map(({ label }) => label);
  const classifiers = estimate(metaSet.models, measured).map(({ tiedWith, ...interval }, place) => ({
    name: labels[place],
    ...interval,
    tiedWith: tiedWith.map((other) => labels[other]),
  }));
  return {
    classifiers: classifiers.sort((a, b) => b.accuracy - a.accuracy),
    confidence: CONFIDENCE,
    estimates: describeTarget(metaSet),
    unlike: [
      ...strangeTraits({ measured, columns: encodedWidth(table), classes: table.classes.length }, metaSet.datasets),
      ...(table.folds ? ['it has folds of its own, which the estimate ignores and --verify uses'] : []),
    ],
  };
}
