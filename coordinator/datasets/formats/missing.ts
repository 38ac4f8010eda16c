import type { ReadOptions } from './read-options.ts';
import type { Cell } from './source.ts';

const EVERYWHERE = /^(\?|NA|N\/A|n\/a|NaN|nan|NULL|<null>|<NA>|\\N|#N\/A|#NV|#[A-Z/0]+[!?])$/;
/** Each of these is a fair name for a category. */
const AMONG_NUMBERS = /^(na|n\/a|n\.a\.|nan|null|none|missing|[-–—.]+)$/i;

export function isBlank(cell: Cell | undefined): boolean {
  return cell === null || cell === undefined || (typeof cell === 'string' && cell.trim() === '');
}

export interface MissingTest {
  /** For a category or a class. */
  asSymbol(cell: Cell): boolean;
  asNumber(cell: Cell): boolean;
}

/** `isDeclared`: the file has its own way to mark missing values, so no word is taken for one unasked. */
export function missingTest(words: ReadOptions['missing'], isDeclared = false): MissingTest {
  if (words || isDeclared) {
    const given = new Set(words?.map(String));
    const isGiven = (cell: Cell): boolean =>
      (isDeclared ? cell === null : isBlank(cell)) || given.has(String(cell).trim());
    return { asSymbol: isGiven, asNumber: isGiven };
  }
  const asSymbol = (cell: Cell): boolean =>
    typeof cell !== 'number' && (isBlank(cell) || EVERYWHERE.test(String(cell).trim()));
  return { asSymbol, asNumber: (cell) => asSymbol(cell) || AMONG_NUMBERS.test(String(cell).trim()) };
}
