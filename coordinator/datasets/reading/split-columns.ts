import { NEVER_TESTED, type Table } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { quoted, quotedList } from '../../../shared/wording.ts';
import { checkLimit } from '../formats/limits.ts';
import { locate } from '../formats/source.ts';
import type { Spellings } from './collect.ts';
import type { Column } from './column.ts';
import type { SplitOption } from './roles.ts';
import { nominalAttribute } from './symbols.ts';
import { timeRanks } from './times.ts';

type Splits = Pick<Table, 'folds' | 'trainingFolds' | 'groups' | 'times'>;

export interface SplitColumn {
  option: SplitOption;
  column: Column;
  cells: Spellings;
}

const TRAIN = /^(tra|train|training)([ _-]?set)?$/i;
const TEST = /^(tst|test|testing|val|valid|validation|holdout)([ _-]?set)?$/i;

function foldsOf({ column, cells }: SplitColumn): Int32Array {
  const { symbols, values } = nominalAttribute(cells, column);
  const areParts = symbols.some((symbol) => TRAIN.test(symbol) || TEST.test(symbol));
  // scikit-learn's PredefinedSplit writes -1.
  const tested = symbols.filter((symbol) => (areParts ? !TRAIN.test(symbol) : symbol !== '-1'));
  const isFlag =
    symbols.length === 2 &&
    (/^(true|false|yes|no)$/i.test(symbols[0]) || /(train|test)(ing|.?set)?$/i.test(column.name));
  if (areParts ? tested.length !== 1 : isFlag && tested.length === 2)
    throw new InputError(
      `the fold column ${quoted(column.name)} holds ${quotedList(symbols)}; for one split write train or test in each row, and for cross-validation number the folds`,
      column.source,
    );
  const folds = new Map(tested.map((symbol, fold) => [symbol, fold]));
  return values.map((symbol) => folds.get(symbols[symbol]) ?? NEVER_TESTED);
}

function checkAgreement({ folds, groups, times }: Splits, groupNames: string[], { source }: Column): void {
  const fail = (cause: string): never => {
    throw new InputError(cause, source);
  };
  if (folds && groups) {
    const foldOfGroup = new Int32Array(groupNames.length);
    for (const [row, group] of groups.entries()) foldOfGroup[group] = folds[row];
    const split = groups.find((group, row) => foldOfGroup[group] !== folds[row]);
    if (split !== undefined)
      fail(
        `the ready-made split puts group ${quoted(groupNames[split])} among both training and test rows, which \`groupColumn\` forbids`,
      );
  }
  if (folds && times) {
    const lastTrained = times.reduce(
      (last, time, row) => (folds[row] === NEVER_TESTED ? Math.max(last, time) : last),
      -1,
    );
    if (folds.some((fold, row) => fold > 0 || (fold === 0 && times[row] <= lastTrained)))
      fail('the ready-made split trains on rows that do not precede its test rows, which `timeColumn` forbids');
  }
}

/** The folds, groups and times that these columns give. */
export function splitsOf(columns: SplitColumn[]): Splits {
  const splits: Splits = {};
  let groupNames: string[] = [];
  for (const { option, column, cells } of columns) {
    const { name, index, rows, missing, source } = column;
    const kind = option.replace('Column', '');
    checkLimit('groups or times', cells.entries.length, source, ' or more');
    const gap = cells.entries.find(({ cell }) => missing.asSymbol(cell));
    if (gap) throw new InputError(`the row has no ${kind} in ${quoted(name)}`, locate(source, gap.line));
    if (cells.entries.length < 2)
      throw new InputError(
        column.options.test && option === 'foldColumn'
          ? 'it and its `test` file must both have rows with a class'
          : `the ${kind} column ${quoted(name)} has only one value`,
        source,
      );
    if (index === source.foldColumn && source.hasTrainingParts) {
      const parts = cells.codes.subarray(0, rows).map((entry) => Number(cells.entries[entry].cell));
      splits.folds = parts.map((part) => Math.max(part, NEVER_TESTED));
      splits.trainingFolds = parts.map((part) => Math.max(-1 - part, -1));
    } else if (option === 'foldColumn') splits.folds = foldsOf({ option, column, cells });
    else if (option === 'timeColumn') {
      const ranks = timeRanks(cells.entries, column);
      splits.times = cells.codes.subarray(0, rows).map((entry) => ranks[entry]);
    } else {
      const { symbols, values } = nominalAttribute(cells, column);
      const numbers = new Map(Array.from(new Set(values), (symbol, group) => [symbol, group]));
      splits.groups = values.map((symbol) => numbers.get(symbol) as number);
      groupNames = Array.from(numbers.keys(), (symbol) => symbols[symbol]);
    }
  }
  if (columns[0]?.column.source.hasTrainingParts && (columns.length > 1 || !splits.trainingFolds))
    throw new InputError('a noisy set of folds cannot be split by a column too', columns[0].column.source);
  if (columns.length > 1) checkAgreement(splits, groupNames, columns[0].column);
  return splits;
}
