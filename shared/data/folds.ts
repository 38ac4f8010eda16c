import { allRows } from '../numeric/points.ts';
import { type Random, randomStream, type StreamAddress, shuffle } from '../numeric/random.ts';
import { distinctCount, forwardFolds, groupFolds, stratifiedFolds } from './fold-rules.ts';
import { NEVER_TESTED, type Table } from './table.ts';

export const INNER_FOLDS = 5;

/** What ties rows to each other, one entry a row: a group (or set of copies), a time, both or neither. */
export type Units = Pick<Table, 'groups' | 'times'>;

export interface Folds extends Pick<Table, 'groups' | 'trainingFolds'> {
  count: number;
  /** For each row, the fold that tests it, or `NEVER_TESTED`. */
  foldOf: Int32Array;
  /** Whether a fold is trained on the earlier folds alone. */
  forward?: boolean;
}

/** Indices of the rows that were cut. */
export interface Split {
  train: Int32Array;
  test: Int32Array;
}

/** The units of some of the rows, in the order given. */
export function unitsOf({ groups, times }: Units, rows: Int32Array): Units {
  return {
    ...(groups && { groups: rows.map((row) => groups[row]) }),
    ...(times && { times: rows.map((row) => times[row]) }),
  };
}

/** The first time is never tested, and a single group has no other to learn from. */
export function mostFolds({ groups, times }: Units, rows: number): number {
  if (times) return Math.max(0, distinctCount(times) - 1);
  const units = groups ? distinctCount(groups) : rows;
  return units < 2 ? 0 : units;
}

/** The one rule for outer folds, inner folds and out-of-fold scores. Too few units give fewer folds, or none. */
export function cutFolds(labels: Int32Array, classCount: number, units: Units, wanted: number, random: Random): Folds {
  const { groups, times } = units;
  const count = Math.min(wanted, mostFolds(units, labels.length));
  if (count === 0) return { count, foldOf: labels.map(() => NEVER_TESTED) };
  if (times) return { count, foldOf: forwardFolds(times, count), forward: true, groups };
  if (groups) return { count, foldOf: groupFolds(labels, classCount, groups, count, random) };
  return { count, foldOf: stratifiedFolds(labels, classCount, count, random) };
}

/** The outer folds of one repeat of a study: the table's own, if it has any. */
export function studyFolds(table: Table, folds: number, seed: number, repeat: number): Folds {
  const { folds: foldOf, groups, trainingFolds } = table;
  if (foldOf)
    return { count: foldOf.reduce((last, fold) => Math.max(last, fold), 0) + 1, foldOf, groups, trainingFolds };
  return cutFolds(table.labels, table.classes.length, table, folds, randomStream({ seed, repeat }, 'folds'));
}

/** Where time or ready-made folds part a group, its rows are not trained on while one of them is tested. */
export function rowsAt({ foldOf, forward, groups, trainingFolds }: Folds, fold: number): Split {
  const rows = allRows(foldOf.length);
  const test = rows.filter((row) => foldOf[row] === fold);
  const train = rows.filter((row) => {
    if (trainingFolds) return trainingFolds[row] === fold;
    return forward ? foldOf[row] < fold : foldOf[row] !== fold;
  });
  if (!groups) return { train, test };
  const tested = new Set(test.map((row) => groups[row]));
  return { train: train.filter((row) => !tested.has(groups[row])), test };
}

/** Training rows are shuffled, since many files are sorted by class and several selectors depend on the order. */
export function splitAt(folds: Folds, fold: number, random: Random): Split {
  const { train, test } = rowsAt(folds, fold);
  return { train: shuffle(train, random), test };
}

/** The inner folds of the training rows at `address`, as rows of the table. One with nothing to train on is left out. */
export function innerSplits(
  table: Table,
  rows: Int32Array,
  address: StreamAddress,
): (Split & { address: StreamAddress })[] {
  const labels = rows.map((row) => table.labels[row]);
  const random = randomStream(address, 'folds');
  const folds = cutFolds(labels, table.classes.length, unitsOf(table, rows), INNER_FOLDS, random);
  const inTable = (indices: Int32Array): Int32Array => indices.map((index) => rows[index]);
  return Array.from({ length: folds.count }, (_, innerFold) => {
    const innerAddress = { ...address, innerFold };
    const { train, test } = splitAt(folds, innerFold, randomStream(innerAddress, 'shuffle'));
    return { train: inTable(train), test: inTable(test), address: innerAddress };
  }).filter(({ train }) => train.length > 0);
}
