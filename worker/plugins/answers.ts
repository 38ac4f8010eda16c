import { LARGEST_NUMBER } from '../../shared/data/table.ts';
import type { Selection } from '../../shared/methods/selectors/selector.ts';
import { allRows, classSizes, type LabelledPoints } from '../../shared/numeric/points.ts';
import { PluginError } from '../../shared/plugins/plugin-error.ts';
import type { Answer } from './runner.ts';

export function checkedLabels(labels: ArrayLike<number>, rows: number, train: LabelledPoints): Int32Array {
  if (labels.length !== rows) throw new PluginError(`it returned ${labels.length} classes for ${rows} rows`);
  const sizes = classSizes(train.y, train.classCount);
  for (let row = 0; row < rows; row++) {
    if (!sizes[labels[row]]) throw new PluginError(`it returned the class ${labels[row]}, which no training row has`);
  }
  return Int32Array.from(labels);
}

function checkedRows(kept: ArrayLike<number>, rows: number): Int32Array {
  const isKept = new Uint8Array(rows);
  for (let place = 0; place < kept.length; place++) {
    const row = kept[place];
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

export function checkedSelection(answer: Answer, train: LabelledPoints): Selection {
  if (answer.form !== 'prototypes')
    return (answer.form === 'mask' ? rowsOfMask : checkedRows)(answer.values, train.rows);
  const { rows, columns, x, y } = answer;
  if (rows > 0 && columns !== train.columns)
    throw new PluginError(`it returned rows of ${columns} values, but the data has ${train.columns} columns`);
  for (let at = 0; at < x.length; at++) {
    if (!(Math.abs(x[at]) <= LARGEST_NUMBER)) throw new PluginError(`it returned a row that holds ${x[at]}`);
  }
  return { rows, columns: train.columns, x, y: checkedLabels(y, rows, train), classCount: train.classCount };
}
