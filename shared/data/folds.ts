import { allRows, rowsByClass } from '../numeric/points.ts';
import { type Random, randomStream, shuffle } from '../numeric/random.ts';
import type { Table } from './table.ts';

/** Row numbers of a table. */
export interface Split {
  train: Int32Array;
  test: Int32Array;
}

/**
 * The fold of each row. Rows are dealt out class after class without starting again at fold 0,
 * so that both the folds and each class's shares of them differ by one row at most.
 */
export function stratifiedFolds(labels: Int32Array, classCount: number, folds: number, random: Random): Int32Array {
  const foldOf = new Int32Array(labels.length);
  let dealt = 0;
  for (const rows of rowsByClass(labels, classCount)) {
    for (const row of shuffle(rows, random)) foldOf[row] = dealt++ % folds;
  }
  return foldOf;
}

/** The fold of each row in one repeat of a study: the table's own folds, if it has any. */
export function studyFolds(table: Table, folds: number, seed: number, repeat: number): Int32Array {
  const random = randomStream({ seed, repeat }, 'folds');
  return table.folds ?? stratifiedFolds(table.labels, table.classes.length, folds, random);
}

/** Training rows are shuffled, since many files are sorted by class and several selectors depend on the order. */
export function splitAt(foldOf: Int32Array, fold: number, random: Random): Split {
  const rows = allRows(foldOf.length);
  const train = rows.filter((row) => foldOf[row] !== fold);
  return { train: shuffle(train, random), test: rows.filter((row) => foldOf[row] === fold) };
}
