import type { DecimalMark } from './read-options.ts';
import type { Cell } from './source.ts';

const [SPACE, COMMA, MINUS, POINT, ZERO, NINE] = [...' ,-.09'].map((character) => character.charCodeAt(0));
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

const PLAIN = {
  '.': /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ',': /^[+-]?(\d+(,\d*)?|,\d+)(e[+-]?\d+)?$/i,
  none: /^[+-]?\d+(e[+-]?\d+)?$/i,
};

function longNumber(text: string, mark: DecimalMark | undefined): number {
  // Adding 0 turns -0 into 0.
  return PLAIN[mark ?? 'none'].test(text.trim()) ? Number(mark === ',' ? text.replace(',', '.') : text) + 0 : NaN;
}

/** Digits with a sign, decimal mark and exponent at most, or else NaN. Without `mark`, only whole numbers. */
export function plainNumber(text: string, mark: DecimalMark | undefined): number {
  const markCode = mark === '.' ? POINT : mark === ',' ? COMMA : -1;
  let at = text.length > 1 && text.charCodeAt(0) === SPACE ? 1 : 0;
  const isNegative = text.length > 1 && text.charCodeAt(at) === MINUS;
  if (isNegative) at++;
  let whole = 0;
  let digits = 0;
  let digitsBeforeMark = -1;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) {
      whole = whole * 10 + (code - ZERO);
      digits++;
    } else if (code === markCode && digitsBeforeMark < 0) digitsBeforeMark = digits;
    else return longNumber(text, mark);
  }
  if (digits === 0) return NaN;
  if (digits > EXACT_DIGITS) return longNumber(text, mark);
  // Both numbers are exact, so the quotient is rounded just as `Number` rounds it.
  const value = digitsBeforeMark < 0 ? whole : whole / POWERS_OF_TEN[digits - digitsBeforeMark];
  return isNegative ? 0 - value : value;
}

/** A number as a spreadsheet shows it. */
interface Quantity {
  value: number;
  /** Such as `%`, `$` or `kg`; empty if there is none. */
  unit: string;
}

const LONGEST_QUANTITY = 60;
const QUANTITY =
  /^(-?)(\p{Sc}?) ?([+-]?[\d.,](?:[\d.,' ]*\d)?(?:[eE][+-]?\d+)?)(-?)( ?[%\p{Sc}]| ?°[CF]?| [\p{L}/]{1,8})?$/u;
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}(,\d\d)*([,' ]\d{3})+(\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}([.' ]\d{3})+(,\d*)?$/,
};

/** Superscripts stay as they are, or 10² would become 102. */
function plainlyTyped(text: string): string {
  return text
    .replace(/[\s\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .trim()
    .replace(/[−–]/g, '-')
    .replace(/’/g, "'")
    .replace(/^\((.*)\)$/, '-$1');
}

/** Also reads grouped thousands, a unit, and the minus signs of typographers and accountants. */
export function quantityOf(cell: Cell, mark: DecimalMark): Quantity | undefined {
  if (typeof cell !== 'string') return cell === null ? undefined : { value: cell, unit: '' };
  const plain = plainNumber(cell, mark);
  if (!Number.isNaN(plain)) return { value: plain, unit: '' };
  if (cell.length > LONGEST_QUANTITY) return undefined;
  const parts = QUANTITY.exec(/^[\d.,%$-]+$/.test(cell) ? cell : plainlyTyped(cell));
  if (!parts) return undefined;
  const [, before, currency, digits, after, suffix = ''] = parts;
  const ungrouped = GROUPED[mark].test(digits) ? digits.replace(mark === '.' ? /[,' ]/g : /[.' ]/g, '') : digits;
  const value = plainNumber(before + after + ungrouped, mark);
  return Number.isNaN(value) ? undefined : { value, unit: currency + suffix.trim() };
}

export function looksNumeric(cell: Cell): boolean {
  return Boolean(quantityOf(cell, '.') ?? quantityOf(cell, ','));
}

/** How many of these cells are numbers under one decimal mark only. `1.234` and `12` tell nothing. */
export function decimalVotes(cells: Iterable<Cell>): Record<DecimalMark, number> {
  const votes = { '.': 0, ',': 0 };
  for (const cell of cells) {
    const [byPoint, byComma] = [quantityOf(cell, '.'), quantityOf(cell, ',')];
    if (!byPoint !== !byComma) votes[byPoint ? '.' : ',']++;
  }
  return votes;
}
