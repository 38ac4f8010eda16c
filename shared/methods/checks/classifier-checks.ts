import { type LabelledPoints, type Points, takeRows } from '../../numeric/points.ts';
import { randomStream } from '../../numeric/random.ts';
import { type Classifier, type Predictions, runClassifier } from '../classifiers/classifier.ts';
import type { Params } from '../parameters.ts';
import { ordinaryRows, overlappingClasses } from './cases.ts';
import {
  areEqual,
  type Check,
  check,
  checkEachTrainingSet,
  checkInputUntouched,
  checkRepeatable,
  type Fault,
} from './check.ts';

const TEST_ROWS = 60;

/** They reach past the range of the training rows, as real test rows do. */
function testRows(only?: number[]): Points {
  const all = overlappingClasses(TEST_ROWS, 3);
  const { rows, columns, x } = only ? takeRows(all, only) : all;
  return { rows, columns, x: x.map((value) => 1.5 * value - 0.25) };
}

function predictionsFault(predictions: Predictions, cells: number, train: LabelledPoints): Fault {
  if (predictions.length !== cells) return `it answered for ${predictions.length} grid cells of ${cells}`;
  for (const predicted of predictions) {
    if (predicted.length !== TEST_ROWS) return `it gave ${predicted.length} predictions for ${TEST_ROWS} rows`;
    const stranger = predicted.find((label) => !train.y.includes(label));
    if (stranger !== undefined) return `it predicted class ${stranger}, which no training row has`;
  }
  return undefined;
}

/** What every classifier must satisfy. Run the checks one after the other. */
export function classifierChecks(classifier: Classifier, grid: readonly Params[]): Check[] {
  const predict = (train: LabelledPoints, test = testRows()): Promise<Predictions> =>
    runClassifier(classifier, { train, unselected: train, test }, grid, randomStream({ seed: 1 }, 'classifier'));
  return [
    ...checkEachTrainingSet(async (train) => predictionsFault(await predict(train), grid.length, train)),
    checkRepeatable(predict),
    checkInputUntouched(
      () => ({ train: ordinaryRows(), test: testRows() }),
      ({ train, test }) => predict(train, test),
    ),
    check('predicts a row whatever the other test rows are', async () => {
      // Every third row is of one class, so this part differs from the whole in its statistics too.
      const part = Array.from({ length: TEST_ROWS / 3 }, (_, place) => TEST_ROWS - 1 - 3 * place);
      const amongAll = (await predict(ordinaryRows())).map((predicted) => part.map((row) => predicted[row]));
      const apart = (await predict(ordinaryRows(), testRows(part))).map((predicted) => [...predicted]);
      return areEqual(amongAll, apart) ? undefined : 'a prediction changed when other test rows were taken away';
    }),
  ];
}
