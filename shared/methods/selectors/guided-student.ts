import { setSoftmax } from '../../numeric/class-scores.ts';
import type { LabelledPoints, Points } from '../../numeric/points.ts';
import { type Random, randomStream } from '../../numeric/random.ts';
import { PluginError } from '../../plugin-error.ts';
import {
  type Classifier,
  type ClassScores,
  runClassifier,
  runClassifierWithScores,
} from '../classifiers/classifier.ts';
import type { Params } from '../parameters.ts';
import { marginOf } from './guide-scores.ts';
import { atMost, type Validation } from './guided-teacher.ts';
import type { Guide } from './selector.ts';

/** The log odds that the mean margin between decision values stands for. */
const MEAN_LOG_ODDS = 3;
/** Below this many rows a class, a plug-in's error may only mean that it needs more. */
const FEW_ROWS = 100;

/** How a student did on the validation rows. */
export interface Trial {
  /** Which of the sets it was trained on. */
  set: number;
  /** The cell that it used, or the whole grid if none could be fitted. */
  grid: readonly Params[];
  /** The reward that it can expect on each row, and their sum. */
  earned: Float64Array;
  total: number;
}

/** In place. Decision values have no scale, so their own margins give them one. */
function toProbabilities(scores: Float64Array, classCount: number): void {
  const rows = scores.length / classCount;
  const scoresOf = (row: number) => scores.subarray(row * classCount, (row + 1) * classCount);
  let sum = 0;
  for (let row = 0; row < rows; row++) sum += marginOf(scoresOf(row));
  const scale = sum > 0 && sum < Infinity ? (MEAN_LOG_ODDS * rows) / sum : 1;
  for (let at = 0; at < scores.length; at++) scores[at] *= scale;
  for (let row = 0; row < rows; row++) setSoftmax(scores, row, scoresOf(row).slice());
}

/** For each cell, class probabilities from whatever the classifier gives: those, decision values or labels. */
export async function probabilitiesOf(
  classifier: Classifier,
  train: LabelledPoints,
  { rows, columns, x }: Points,
  grid: readonly Params[],
  random: Random,
): Promise<ClassScores> {
  const { classCount } = train;
  const problem = { train, unselected: train, test: { rows, columns, x } };
  if (classifier.scores) {
    const { scores } = await runClassifierWithScores(classifier, problem, grid, random);
    if (classifier.scores === 'decision values') for (const cell of scores) toProbabilities(cell, classCount);
    return scores;
  }
  return (await runClassifier(classifier, problem, grid, random)).map((labels) => {
    const scores = new Float64Array(rows * classCount);
    for (let row = 0; row < rows; row++) scores[row * classCount + labels[row]] = 1;
    return scores;
  });
}

/** Cubed probabilities count nearly as the predicted label does, yet still tell a near miss from a far one. */
function earnings(
  probabilities: Float64Array,
  { rows, classCount, rewards }: Validation,
): Pick<Trial, 'earned' | 'total'> {
  const earned = new Float64Array(rows);
  let total = 0;
  for (let row = 0; row < rows; row++) {
    let [reward, mass] = [0, 0];
    for (let at = row * classCount; at < (row + 1) * classCount; at++) {
      const weight = probabilities[at] * probabilities[at] * probabilities[at];
      reward += weight * rewards[at];
      mass += weight;
    }
    earned[row] = mass > 0 ? reward / mass : 0;
    total += earned[row];
  }
  return { earned, total };
}

/** The guide's classifier, trained on one candidate set after another. */
export class Student {
  readonly #guide: Guide;
  readonly #seed: number;
  #isSound = false;

  constructor(guide: Guide, random: Random) {
    this.#guide = guide;
    this.#seed = random.seed();
  }

  /** The best trial over these sets and cells, the earlier on a tie. */
  async bestOf(sets: readonly LabelledPoints[], validation: Validation, grid = this.#guide.grid): Promise<Trial> {
    let best: Trial = { set: 0, grid, earned: new Float64Array(validation.rows), total: 0 };
    for (const [set, train] of sets.entries()) {
      for (const [cell, probabilities] of (await this.#fitIfAble(train, validation, grid)).entries()) {
        const trial = { set, grid: [grid[cell]], ...earnings(probabilities, validation) };
        if (trial.total > best.total) best = trial;
      }
    }
    return best;
  }

  async #fitIfAble(train: LabelledPoints, validation: Validation, grid: readonly Params[]): Promise<ClassScores> {
    try {
      return await this.#fit(train, validation, grid);
    } catch (error) {
      const enough = FEW_ROWS * train.classCount;
      if (!(error instanceof PluginError && error.kind === 'error' && train.rows < enough)) throw error;
      // If it fails on a fair sample too, the fault is its own.
      if (!this.#isSound) await this.#fit(atMost(enough, validation, this.#random()), validation, grid);
      this.#isSound = true;
      return [];
    }
  }

  #fit(train: LabelledPoints, test: Points, grid: readonly Params[]): Promise<ClassScores> {
    return probabilitiesOf(this.#guide.classifier, train, test, grid, this.#random());
  }

  /** All fits share their random numbers, so that luck decides less between them. */
  #random(): Random {
    return randomStream({ seed: this.#seed }, 'classifier');
  }
}
