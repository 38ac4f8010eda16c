import { LARGEST_NUMBER } from '../../shared/data/table.ts';
import type { ScoreKind } from '../../shared/methods/classifiers/classifier.ts';
import { type Ranking, rankByScore } from '../../shared/methods/selectors/ranking.ts';
import type { Selection } from '../../shared/methods/selectors/selector.ts';
import { allRows, argMax, classSizes, type LabelledPoints } from '../../shared/numeric/points.ts';
import { PluginError } from '../../shared/plugin-error.ts';
import type { Answer, Matrix, Prediction } from './runner.ts';

/** Wide enough for single precision. */
const SUM_TOLERANCE = 1e-3;

function checkedLabels(labels: ArrayLike<number>, rows: number, train: LabelledPoints): Int32Array {
  if (labels.length !== rows) throw new PluginError(`it returned ${labels.length} classes for ${rows} rows`);
  const sizes = classSizes(train.y, train.classCount);
  for (let row = 0; row < rows; row++) {
    if (!sizes[labels[row]]) throw new PluginError(`it returned the class ${labels[row]}, which no training row has`);
  }
  return Int32Array.from(labels);
}

function checkedRows(kept: ArrayLike<number>, rows: number): Int32Array {
  const isKept = new Uint8Array(rows);
  for (let index = 0; index < kept.length; index++) {
    const row = kept[index];
    if (isKept[row] === undefined)
      throw new PluginError(`it returned ${row} as a row number, but the rows are 0 to ${rows - 1}`);
    if (isKept[row]) throw new PluginError(`it returned row ${row} twice (a mask must hold booleans, not 0 and 1)`);
    isKept[row] = 1;
  }
  return rowsOfMask(isKept, rows);
}

function rowsOfMask(mask: ArrayLike<number>, rows: number): Int32Array {
  if (mask.length !== rows) throw new PluginError(`it returned a mask of ${mask.length} values for ${rows} rows`);
  return allRows(rows).filter((row) => mask[row]);
}

function checkedRanking(scores: ArrayLike<number>, train: LabelledPoints): Ranking {
  if (scores.length !== train.rows) throw new PluginError(`it returned ${scores.length} scores for ${train.rows} rows`);
  const row = Array.from(scores).findIndex(Number.isNaN);
  if (row >= 0) throw new PluginError(`it returned NaN as the score of row ${row}`);
  return rankByScore(train, scores);
}

/** A number for each row can be a list of row numbers only if it holds each of them. */
function cannotBeRows(values: ArrayLike<number>, rows: number): boolean {
  return (
    values.length === rows &&
    !Float64Array.from(values)
      .sort()
      .every((value, row) => value === row)
  );
}

export function checkedSelection(answer: Answer, train: LabelledPoints, isNamedRanking: boolean): Selection | Ranking {
  if (answer.form !== 'prototypes') {
    const { form, values } = answer;
    if (form === 'mask') return rowsOfMask(values, train.rows);
    const isScores = form === 'scores' || ((form === 'floats' || isNamedRanking) && cannotBeRows(values, train.rows));
    return isScores ? checkedRanking(values, train) : checkedRows(values, train.rows);
  }
  const { rows, columns, x, y } = answer;
  if (rows > 0 && columns !== train.columns)
    throw new PluginError(`it returned rows of ${columns} values, but the data has ${train.columns} columns`);
  for (let at = 0; at < x.length; at++) {
    if (!(Math.abs(x[at]) <= LARGEST_NUMBER)) throw new PluginError(`it returned a row that holds ${x[at]}`);
  }
  return { rows, columns: train.columns, x, y: checkedLabels(y, rows, train), classCount: train.classCount };
}

function checkedScoreRows(
  { rows, columns, x }: Matrix,
  testRows: number,
  classes: number,
  kind?: ScoreKind,
): Float64Array[] {
  if (rows !== testRows || columns !== classes)
    throw new PluginError(`it returned ${rows} by ${columns} class scores for ${testRows} rows and ${classes} classes`);
  if (x.some(Number.isNaN)) throw new PluginError('it returned NaN as a class score');
  const scoreRows = Array.from({ length: rows }, (_, row) => x.subarray(row * columns, (row + 1) * columns));
  const isDistribution = (row: Float64Array): boolean =>
    row.every((score) => score >= 0) && Math.abs(row.reduce((sum, score) => sum + score) - 1) <= SUM_TOLERANCE;
  const wrong = kind === 'probabilities' && scoreRows.find((row) => !isDistribution(row));
  if (wrong) throw new PluginError(`it returned ${wrong.join(', ')} as probabilities, which are shares that sum to 1`);
  return scoreRows;
}

/** The labels that it gave, or else the class of each row's highest score. */
export function checkedPrediction(
  { labels, scores }: Prediction,
  train: LabelledPoints,
  testRows: number,
  kind?: ScoreKind,
): Int32Array {
  const scoreRows = scores ? checkedScoreRows(scores, testRows, train.classCount, kind) : [];
  return checkedLabels(labels ?? scoreRows.map((row) => argMax(row)), testRows, train);
}
