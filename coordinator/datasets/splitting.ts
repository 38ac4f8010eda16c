import { distinctCount, rowsByValue } from '../../shared/data/fold-rules.ts';
import {
  type Folds,
  innerSplits,
  mostFolds,
  rowsAt,
  type Split,
  splitAt,
  studyFolds,
  unitsOf,
} from '../../shared/data/folds.ts';
import type { Attribute, Table } from '../../shared/data/table.ts';
import { InputError } from '../../shared/errors.ts';
import { allRows } from '../../shared/numeric/points.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import type { CopyRule, DatasetSpec, Protocol } from '../../shared/study/manifest.ts';
import { counted, quoted } from '../../shared/wording.ts';
import { equalRows, findCopies } from './copies.ts';

export interface SplitSettings extends Pick<Protocol, 'folds' | 'repeats' | 'seed' | 'classScores'> {
  copies?: CopyRule;
  /** Whether each training set is cut into inner folds. */
  isTuned?: boolean;
}

export interface SplitTable {
  /** Its copies have become groups, so that all which cuts it later keeps them together. */
  table: Table;
  spec: Pick<DatasetSpec, 'folds' | 'readyMadeFolds' | 'split' | 'groups' | 'copies' | 'withheld'>;
}

/** Training rows of a fold's own repeat the tested rows by design, so only the tested ones are judged and counted. */
function copiesOf(table: Table): { sets: number[][]; rows: number } {
  const rows = table.trainingFolds ? table.trainingFolds.lastIndexOf(-1) + 1 : table.rows;
  const attributes = table.attributes.map((attribute) => ({
    ...attribute,
    values: attribute.values.subarray(0, rows),
  }));
  const sets = findCopies({
    ...table,
    rows,
    attributes: attributes as Attribute[],
    labels: table.labels.subarray(0, rows),
  });
  const firsts = new Set(sets.map(([first]) => first));
  return {
    sets: table.trainingFolds ? equalRows(table).filter(([first]) => firsts.has(first)) : sets,
    rows: sets.reduce((count, set) => count + set.length - 1, 0),
  };
}

/** Groups that share a copy become one. */
function joinedGroups({ rows, groups }: Table, copies: number[][]): Int32Array {
  const parents = allRows(rows);
  const rootOf = (start: number): number => {
    let row = start;
    for (; parents[row] !== row; row = parents[row]) parents[row] = parents[parents[row]];
    return row;
  };
  for (const set of [...(groups ? rowsByValue(groups) : []), ...copies]) {
    for (const row of set) parents[rootOf(row)] = rootOf(set[0]);
  }
  const numbers = new Int32Array(rows).fill(-1);
  let count = 0;
  return allRows(rows).map((row) => {
    const root = rootOf(row);
    if (numbers[root] < 0) numbers[root] = count++;
    return numbers[root];
  });
}

/** `given` is the table before its copies were joined. */
function checkFoldCount(given: Table, table: Table, { folds, repeats }: SplitSettings): void {
  if ((table.folds || table.times) && repeats > 1) {
    const cause = table.folds ? 'brings its own folds' : 'is tested in blocks of time';
    throw new InputError(`${cause}, which cannot be repeated; set repeats to 1`);
  }
  if (table.folds || mostFolds(table, table.rows) >= folds) return;
  const tooFew = `too few for ${folds} folds`;
  if (table.times)
    throw new InputError(`has ${counted(distinctCount(table.times), 'time')}, ${tooFew}: the first is never tested`);
  const units = ({ groups, rows }: Table): string =>
    counted(groups ? distinctCount(groups) : rows, given.groups ? 'group' : 'row');
  if (mostFolds(given, given.rows) < folds) throw new InputError(`has ${units(given)}, ${tooFew}`);
  throw new InputError(`has ${units(table)} once copies count as one, ${tooFew}`);
}

/** Refuses a fold that cannot be trained or tuned. Gives the most training rows that a fold loses to its test rows' groups. */
function checkTrainingSets(table: Table, folds: Folds, isTuned = false): number {
  // With three folds or more, random ones always train on two groups.
  if (!folds.groups && !table.times && !(table.groups && folds.count === 2)) return 0;
  let withheld = 0;
  for (let fold = 0; fold < folds.count; fold++) {
    const { train } = rowsAt(folds, fold);
    if (train.length === 0)
      throw new InputError(
        `has nothing to train on in fold ${fold}: each training row is a copy of a test row, or in its group (\`groupColumn\`)`,
      );
    if (isTuned && mostFolds(unitsOf(table, train), train.length) === 0) {
      const unit = table.times ? 'time' : 'group';
      throw new InputError(`trains on a single ${unit} in fold ${fold}, too few for the inner folds that tuning needs`);
    }
    withheld = Math.max(withheld, rowsAt({ ...folds, groups: undefined }, fold).train.length - train.length);
  }
  return withheld;
}

/** AUC is taken within a test set, so one of a single class has none. */
function checkAucFolds(table: Table, { folds: count, repeats, seed, isTuned }: SplitSettings): void {
  const isMixed = ({ test }: Split): boolean => test.some((row) => table.labels[row] !== table.labels[test[0]]);
  for (let repeat = 0; repeat < repeats; repeat++) {
    const folds = studyFolds(table, count, seed, repeat);
    let mixed = 0;
    for (let fold = 0; fold < folds.count; fold++) {
      const address = { seed, repeat, fold };
      const split = splitAt(folds, fold, randomStream(address, 'shuffle'));
      mixed += Number(isMixed(split));
      if (isTuned && !innerSplits(table, split.train, address).some(isMixed))
        throw new InputError(
          `has no inner fold that tests two classes in fold ${fold}, so nothing can be tuned by auc`,
        );
    }
    if (2 * mixed <= folds.count)
      throw new InputError(
        `tests two classes in only ${mixed} of ${counted(folds.count, 'fold')}, too few for auc; use fewer folds`,
      );
  }
}

/** Settles how a table is cut. A refusal's message goes on from the dataset's name. */
export function prepareSplit(given: Table, settings: SplitSettings): SplitTable {
  if (given.classes.length < 2)
    throw new InputError(`has only the class ${quoted(given.classes[0])}, so there is nothing to classify`);
  const copies = settings.copies === 'apart' ? undefined : copiesOf(given);
  const table = copies?.rows ? { ...given, groups: joinedGroups(given, copies.sets) } : given;
  checkFoldCount(given, table, settings);
  const folds = studyFolds(table, settings.folds, settings.seed, 0);
  const withheld = checkTrainingSets(table, folds, settings.isTuned);
  if (settings.classScores) checkAucFolds(table, settings);
  const isFixed = folds.count === 1;
  return {
    table,
    spec: {
      folds: folds.count,
      readyMadeFolds: table.folds !== undefined,
      ...(folds.forward && { split: 'time' }),
      ...(isFixed && { split: 'fixed' }),
      ...(given.groups && { groups: distinctCount(table.groups ?? given.groups) }),
      ...(copies?.rows ? { copies: copies.rows } : {}),
      ...(withheld > 0 && { withheld }),
    },
  };
}

/** The same for the one dataset of a command, whose name a refusal then gives. */
export function prepareSplitOf(file: string, table: Table, settings: SplitSettings): SplitTable {
  try {
    return prepareSplit(table, settings);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`the dataset ${error.message}`, { file }) : error;
  }
}

/** What was done about copies and groups, as a note for the user. */
export function copyNotes({ copies, groups, withheld }: SplitTable['spec']): string[] {
  if (groups && withheld)
    return [`rows in a test row's group are not trained on (up to ${counted(withheld, 'row')} in a fold)`];
  if (!copies) return [];
  const found = copies === 1 ? '1 row is a copy of another' : `${copies} rows are copies of others`;
  const done = withheld
    ? `copies of test rows are not trained on (up to ${counted(withheld, 'row')} in a fold)`
    : 'copies share a fold';
  return [`${found}; ${done}`];
}
