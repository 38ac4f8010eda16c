import { InputError } from '../../errors.ts';
import { LARGEST_NUMBER } from '../limits.ts';
import type { DecimalMark } from '../read-options.ts';
import { quoted } from '../wording.ts';
import type { Entry, Spellings } from './collect.ts';
import type { Column } from './column.ts';
import { decimalVotes, looksNumeric, quantityOf } from './numbers.ts';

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
  if (!isHarmless) throw new InputError(`${doubt}; set \`decimal\` to "." or ","`, { file: source.file, line });
  source.notes.add(`${doubt}; it was read as decimals, and \`decimal\` overrides that`);
  return mark;
}

/** Whether the words are more likely slips in a column of measurements than categories. */
function areStrays(words: Entry[], numbers: Entry[], values: number[]): boolean {
  if (numbers.length > Math.max(FEW_NUMBERS, words.length)) return true;
  const [wordCells, numberCells] = [cellCount(words), cellCount(numbers)];
  if (numbers.length < 2 || numberCells <= wordCells) return false;
  return wordCells <= Math.max(2, numberCells / 10) || !values.every(Number.isInteger);
}

function strayError({ cell, line }: Entry, { name, source }: Column): InputError {
  const remedy = looksNumeric(cell)
    ? 'its unit or decimal mark is not that of the column; correct it, or check `decimal`'
    : 'correct it, list it under `missing`, or list the column under `nominal`';
  return new InputError(`${quoted(name)} holds numbers, but here ${quoted(cell)}: ${remedy}`, {
    file: source.file,
    line,
  });
}

/** The values of a column that is not all plain numbers, or undefined if it is one of categories. */
export function numericValues({ entries, codes }: Spellings, column: Column): Float64Array | undefined {
  const { name, given, missing, source } = column;
  const present = entries.filter(({ cell }) => !missing.asNumber(cell));
  if (given !== 'numeric' && !present.some(({ cell }) => looksNumeric(cell))) return undefined;

  const decimal = decimalIn(present, column);
  const quantities = new Map(present.map((entry) => [entry, quantityOf(entry.cell, decimal)]));
  const units = new Map<string, number>();
  for (const [{ count }, quantity] of quantities)
    if (quantity) units.set(quantity.unit, (units.get(quantity.unit) ?? 0) + count);
  const [unit] = [...units].reduce((best, next) => (next[1] > best[1] ? next : best), ['', 0]);
  const numberIn = (entry: Entry): number => quantities.get(entry)?.value ?? NaN;
  const numbers = present.filter((entry) => quantities.get(entry)?.unit === unit);
  const words = present.filter((entry) => quantities.get(entry)?.unit !== unit);

  if (words.length > 0) {
    const hasOtherMark = words.some((entry) => !quantities.get(entry) && looksNumeric(entry.cell));
    const isAllNumeric = hasOtherMark && words.every(({ cell }) => looksNumeric(cell));
    if (given || isAllNumeric || areStrays(words, numbers, numbers.map(numberIn))) throw strayError(words[0], column);
    source.notes.add(
      `${quoted(name)} holds numbers and also words such as ${quoted(words[0].cell)}, so it was taken as nominal`,
    );
    return undefined;
  }
  const huge = numbers.find((entry) => Math.abs(numberIn(entry)) > LARGEST_NUMBER);
  if (huge)
    throw new InputError(`${quoted(huge.cell)} in ${quoted(name)} is beyond the limit of ±${LARGEST_NUMBER}`, {
      file: source.file,
      line: huge.line,
    });
  if (unit) source.notes.add(`read ${quoted(name)} as numbers, without the unit ${quoted(unit)}`);
  const values = entries.map(numberIn);
  return Float64Array.from(codes.subarray(0, column.rows), (code) => values[code]);
}
