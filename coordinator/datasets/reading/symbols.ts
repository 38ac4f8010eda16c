import { MISSING_SYMBOL, type NominalAttribute } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import { limitError } from '../formats/limits.ts';
import { lineName, locate } from '../formats/source.ts';
import type { Entry, Spellings } from './collect.ts';
import type { Column } from './column.ts';
import { inNaturalOrder } from './natural-order.ts';
import type { Attempt } from './problems.ts';

/** Composed accents, single spaces, and no invisible characters: how the text looks in a spreadsheet. */
function tidy(text: string): string {
  return text
    .normalize()
    .replace(/\s+/g, ' ')
    .replace(/[\0\u200b]/g, '')
    .trim();
}

function likeness(symbol: string): string {
  return symbol
    .normalize('NFKC')
    .toLowerCase()
    .replace(/’/g, "'")
    .replace(/\s|(?<=\p{L})\.$/gu, '');
}

/** For each text, the commonest of those with the same key; and one pair that differs, if there is any. */
function commonestByKey(entries: Entry[], textOf: (entry: Entry) => string, keyOf: (entry: Entry) => string) {
  const commonest = new Map<string, Entry>();
  let pair: [rare: Entry, usual: Entry] | undefined;
  for (const entry of entries.toSorted((a, b) => b.count - a.count)) {
    const usual = commonest.get(keyOf(entry));
    if (!usual) commonest.set(keyOf(entry), entry);
    else if (textOf(usual) !== textOf(entry)) pair ??= [entry, usual];
  }
  return { usualFor: (entry: Entry): Entry => commonest.get(keyOf(entry)) ?? entry, pair };
}

function describePair([rare, usual]: [Entry, Entry], { name, source }: Column): string {
  return `${quoted(name)} holds both ${quoted(usual.cell)} and, on ${lineName(source, rare.line)}, ${quoted(rare.cell)}`;
}

/** Each entry's symbol. Spellings that look the same become one, and similar ones are never passed over. */
function symbolsFor(entries: Entry[], column: Column, asClass?: Attempt): Map<Entry, string> {
  const { declared, given, options, source } = column;
  const rawOf = ({ cell }: Entry): string => String(cell);
  // pandas writes whole numbers as 1.0 once a column has a gap.
  const clean = (text: string): string => tidy(text).replace(/^(-?\d+)[.,]0+$/, '$1');
  const symbols = new Map(entries.map((entry) => [entry, declared ? rawOf(entry) : clean(rawOf(entry))]));
  const symbolOf = (entry: Entry): string => symbols.get(entry) as string;

  const same = commonestByKey(entries, rawOf, symbolOf);
  if (same.pair) source.notes.add(`${describePair(same.pair, column)}, which were taken as one`);

  const { pair, usualFor } = commonestByKey(entries, symbolOf, (entry) => likeness(symbolOf(entry)));
  if (!pair || options.similarLabels === 'keep') return symbols;
  if (options.similarLabels === 'merge') return new Map(entries.map((entry) => [entry, symbolOf(usualFor(entry))]));
  const choice = 'set `similarLabels` to merge or keep';
  if (!declared && !given)
    asClass?.(() => {
      throw new InputError(
        `the class ${describePair(pair, column)}; correct the file, or ${choice}`,
        locate(source, pair[0].line),
      );
    });
  source.notes.add(`${describePair(pair, column)}, which were kept apart; ${choice}`);
  return symbols;
}

/** `asClass` is given for the class column, where similar labels are a problem. */
export function nominalAttribute(
  { entries, codes, isCutShort }: Spellings,
  column: Column,
  asClass?: Attempt,
): NominalAttribute {
  if (isCutShort) {
    const remedy = asClass ? 'choose another with `class`' : 'list it under `ignore`';
    throw limitError(
      'symbols in a column',
      `${quoted(column.name)} has very many different values, like an identifier (${remedy})`,
      column.source,
    );
  }
  const present = entries.filter(({ cell }) => !column.missing.asSymbol(cell));
  const symbolOf = symbolsFor(present, column, asClass);
  const symbols = inNaturalOrder(new Set(symbolOf.values()));
  const indexOf = new Map<string | undefined, number>(symbols.map((symbol, index) => [symbol, index]));
  const indices = entries.map((entry) => indexOf.get(symbolOf.get(entry)) ?? MISSING_SYMBOL);
  const values = codes.subarray(0, column.rows);
  for (let row = 0; row < values.length; row++) values[row] = indices[values[row]];
  return { kind: 'nominal', name: column.name, symbols, values };
}
