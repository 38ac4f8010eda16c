import { cutFolds } from '../../data/folds.ts';
import type { LabelledPoints } from '../../numeric/points.ts';
import { randomStream } from '../../numeric/random.ts';
import { naiveBayes } from '../classifiers/naive-bayes.ts';
import type { Params } from '../parameters.ts';
import { type Guide, isKeptRows, runSelector, type Selection, type Selector } from '../selectors/selector.ts';
import { ordinaryRows } from './cases.ts';
import { type Check, checkEachTrainingSet, checkInputUntouched, checkRepeatable, type Fault } from './check.ts';

function keptRowsFault(kept: Int32Array, train: LabelledPoints): Fault {
  const outside = kept.find((row) => row < 0 || row >= train.rows);
  if (outside !== undefined) return `it kept row ${outside}, but the rows are 0 to ${train.rows - 1}`;
  const misplaced = kept.find((row, place) => place > 0 && row <= kept[place - 1]);
  return misplaced === undefined ? undefined : `row ${misplaced} is repeated or out of ascending order`;
}

function prototypesFault({ rows, columns, x, y, classCount }: LabelledPoints, train: LabelledPoints): Fault {
  if (
    columns !== train.columns ||
    x.length !== rows * columns ||
    y.length !== rows ||
    classCount !== train.classCount
  ) {
    return `its prototypes are not rows of ${train.columns} columns, each with one of ${train.classCount} classes`;
  }
  if (!x.every(Number.isFinite)) return 'a prototype has a value that is not finite';
  const stranger = y.find((label) => !train.y.includes(label));
  return stranger === undefined ? undefined : `a prototype has class ${stranger}, which no training row has`;
}

/** Runs a selector on bare points. One that takes a classifier gets naive Bayes. */
export function selectFrom(selector: Selector, train: LabelledPoints, params: Params): Promise<Selection> {
  const folds: Guide['folds'] = (count, random) => cutFolds(train.y, train.classCount, {}, count, random);
  return runSelector(selector, train, params, {
    random: randomStream({ seed: 1 }, 'selection'),
    guide: selector.guide && { classifier: naiveBayes, grid: [{}], folds },
  });
}

/** What every selector must satisfy. Run the checks one after the other. */
export function selectorChecks(selector: Selector, params: Params): Check[] {
  const select = (train: LabelledPoints): Promise<Selection> => selectFrom(selector, train, params);
  return [
    ...checkEachTrainingSet(async (train) => {
      const selection = await select(train);
      return isKeptRows(selection) ? keptRowsFault(selection, train) : prototypesFault(selection, train);
    }),
    checkRepeatable(select),
    checkInputUntouched(ordinaryRows, select),
  ];
}
