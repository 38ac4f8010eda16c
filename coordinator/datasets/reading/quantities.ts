import { LARGEST_NUMBER } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import { commonest } from '../formats/commonest.ts';
import { tooLargeCause } from '../formats/limits.ts';
import { decimalVotes, looksNumeric, quantityOf } from '../formats/numbers.ts';
import type { DecimalMark } from '../formats/read-options.ts';
import { type Cell, locate } from '../formats/source.ts';
import type { Entry } from './collect.ts';
import type { Column } from './column.ts';

/** A column of categories may have this many numbers among them, as in 1, 2, 3, more. */
const FEW_NUMBERS = 10;

const cellCount = (entries: Entry[]): number => entries.reduce((sum, { count }) => sum + count, 0);

function decimalIn(entries: Entry[], { name, options, source }: Column): DecimalMark {
  if (options.decimal) return options.decimal;
  const votes = decimalVotes(entries.map(({ cell }) => cell));
  if (votes['.'] !== votes[',']) return votes['.'] > votes[','] ? '.' : ',';
  if (source.decimal || votes['.'] > 0) return source.decimal ?? '.';

  const twoWays = entries.filter(({ cell }) => quantityOf(cell, '.')?.value !== quantityOf(cell, ',')?.value);
  if (twoWays.length === 0) return '.';
  const [{ cell, line }] = twoWays;
  const mark = String(cell).includes(',') ? ',' : '.';
  const doubt = `in ${quoted(name)}, the "${mark}" of ${quoted(cell)} could mark decimals or thousands`;
  // If it is in every number, the two readings differ by a factor, which scaling removes.
  const isHarmless = entries.every((entry) => String(entry.cell).includes(mark) || !looksNumeric(entry.cell));
  if (!isHarmless) throw new InputError(`${doubt}; set \`decimal\` to "." or ","`, locate(source, line));
  source.notes.add(`${doubt}; it was read as decimals, and \`decimal\` overrides that`);
  return mark;
}

/** Whether the words are more likely slips in a column of measurements than categories. */
function areStrays(words: Entry[], numbers: Entry[], numberIn: (cell: Cell) => number): boolean {
  if (numbers.length > Math.max(FEW_NUMBERS, words.length)) return true;
  const [wordCells, numberCells] = [cellCount(words), cellCount(numbers)];
  if (numbers.length < 2 || numberCells <= wordCells) return false;
  return wordCells <= Math.max(2, numberCells / 10) || !numbers.every(({ cell }) => Number.isInteger(numberIn(cell)));
}

function strayCause(cell: Cell, { name, given }: Column): string {
  const orNominal = given ? '' : ' or the column under `nominal`';
  const remedy = looksNumeric(cell)
    ? 'its unit or decimal mark is not that of the column; correct it, or check `decimal`'
    : `correct it, or list it under \`missing\`${orNominal}`;
  return `${quoted(name)} holds numbers, but here ${quoted(cell)}: ${remedy}`;
}

/** A cell's number, or NaN where it is missing. Anything else is an error. */
export type NumberReader = (cell: Cell, line: number) => number;

/** How to read a column that is not all plain numbers, or undefined if it is one of categories. */
export function numberReaderFor(entries: Entry[], column: Column): NumberReader | undefined {
  const { name, given, missing, source } = column;
  const present = entries.filter(({ cell }) => !missing.asNumber(cell));
  if (given !== 'numeric' && !present.some(({ cell }) => looksNumeric(cell))) return undefined;

  const decimal = decimalIn(present, column);
  const unit = commonest(present.flatMap(({ cell }) => quantityOf(cell, decimal)?.unit ?? []))?.[0] ?? '';
  const numberIn = (cell: Cell): number => {
    const quantity = quantityOf(cell, decimal);
    return quantity?.unit === unit ? quantity.value : NaN;
  };
  const words = present.filter(({ cell }) => Number.isNaN(numberIn(cell)));
  if (words.length > 0 && !given) {
    const numbers = present.filter(({ cell }) => !Number.isNaN(numberIn(cell)));
    const haveOtherMark = words.every(({ cell }) => looksNumeric(cell) && !quantityOf(cell, decimal));
    if (!haveOtherMark && !areStrays(words, numbers, numberIn)) {
      source.notes.add(
        `${quoted(name)} holds numbers and also words such as ${quoted(words[0].cell)}, so it was taken as nominal`,
      );
      return undefined;
    }
  }
  if (unit) source.notes.add(`read ${quoted(name)} as numbers, without the unit ${quoted(unit)}`);

  return (cell, line) => {
    const value = numberIn(cell);
    if (Math.abs(value) <= LARGEST_NUMBER) return value;
    if (missing.asNumber(cell)) return NaN;
    throw new InputError(
      Number.isNaN(value) ? strayCause(cell, column) : tooLargeCause(cell, name),
      locate(source, line),
    );
  };
}
