import { LARGEST_NUMBER } from '../../../shared/data/table.ts';
import { type FileLocation, InputError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';

export const LIMITS = {
  /** On disk and decompressed alike: just under the longest string that Node can hold. */
  bytes: 500_000_000,
  columns: 100_000,
  rows: 50_000_000,
  /** Rows times columns, before and after encoding. */
  values: 250_000_000,
  /** A workbook is held in memory cell by cell. */
  'workbook cells': 25_000_000,
  classes: 1000,
  'symbols in a column': 50_000,
  'groups or times': 10_000_000,
};

export function tooLargeCause(cell: unknown, column: string): string {
  return `${quoted(cell)} in ${quoted(column)} is beyond the limit of ±${LARGEST_NUMBER}`;
}

export function limitError(unit: keyof typeof LIMITS, found: string, location: FileLocation): InputError {
  return new InputError(`${found}, and the limit is ${LIMITS[unit].toLocaleString('en-US')} ${unit}`, location);
}

export function checkLimit(unit: keyof typeof LIMITS, count: number, location: FileLocation, state = ''): void {
  if (count > LIMITS[unit]) throw limitError(unit, `it has ${count.toLocaleString('en-US')} ${unit}${state}`, location);
}
