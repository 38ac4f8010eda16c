import type { Attribute } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import type { Column } from './column.ts';

/** With fewer rows, values are all different by chance. */
const ENOUGH_ROWS = 10;
const ENOUGH_TO_COUNT = 50;
/** Where chance would give this many events, to see next to none is no chance. */
export const EXPECTED_EVENTS = 10;
const IDENTIFIER_NAME =
  /(^|[\s_.-])(id|ID|Id)$|[a-z](Id|ID)$|^(id|ID|Id)[\s_.-]|^(Unnamed: 0(\.\d+)?|[Ii]ndex|idx|[Rr]ow|[Nn][or]\.?|#)$/;
const ROW_NAMES = /^(|Unnamed: 0|\.\.\.1|rownames|row\.names)$/;
const FOLD_NAME = /^(k|cv)?[_ -]?fold([_ -]?(id|no))?$/i;
const DATE = /^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})/;

export const mayNameThings = (name: string): boolean =>
  IDENTIFIER_NAME.test(name) ||
  /(key|code|sample|subject|patient|participant|speaker|user|customer|case)(id|no)?$/i.test(name);

/** Whether its values could name things: symbols, or whole numbers. */
function isDiscrete({ kind, values }: Attribute): boolean {
  return kind === 'nominal' || values.every(Number.isInteger);
}

/** Ends early in a column of measurements. */
function hasRepeatOrFraction({ values }: Attribute): boolean {
  const seen = new Set<number>();
  return values.some((value, row) => !Number.isInteger(value) || seen.add(value).size <= row);
}

/** The first column as R and pandas write it: unnamed, and different in each row. */
export function isRowNames(attribute: Attribute, nameInFile: string): boolean {
  if (!ROW_NAMES.test(nameInFile)) return false;
  return attribute.kind === 'numeric' ? isDiscrete(attribute) : attribute.symbols.length === attribute.values.length;
}

/** An identifier gives the class away: by its order in a sorted file, or through the value difference metric. */
export function checkInput(
  attribute: Attribute,
  { name, index, rows, given, source }: Column,
  isOnlyInput: boolean,
): void {
  const isNamed = IDENTIFIER_NAME.test(name) || FOLD_NAME.test(name);
  if (given || (attribute.kind === 'numeric' && !isNamed && hasRepeatOrFraction(attribute))) return;
  if (!(isDiscrete(attribute) || FOLD_NAME.test(name))) return;
  const report = (isLikely: boolean, finding: string): void => {
    const message = `${quoted(name)} ${finding}; list it under \`ignore\`, or under \`${attribute.kind}\` to use it`;
    if (isLikely && !isOnlyInput) throw new InputError(message, source);
    source.notes.add(message);
  };
  const values = attribute.kind === 'nominal' ? attribute.symbols : [...new Set(attribute.values)];
  const isNearlyUnique = values.length >= 0.9 * rows;
  if (FOLD_NAME.test(name)) report(true, 'looks like a column of folds, which `foldColumn` would use');
  else if (IDENTIFIER_NAME.test(name) && isNearlyUnique) report(true, 'looks like an identifier');
  else if (IDENTIFIER_NAME.test(name) && values.length >= ENOUGH_ROWS)
    report(false, 'looks like a column of groups, which `groupColumn` would use');
  else if (attribute.kind === 'nominal') {
    const { symbols } = attribute;
    if (rows >= ENOUGH_ROWS && symbols.length > rows / 2)
      report(isNearlyUnique, `looks like an identifier, with ${symbols.length} different values in ${rows} rows`);
    else if (symbols.every((symbol) => DATE.test(symbol)))
      report(false, 'holds dates, which count as categories unless it is the `timeColumn`');
    else if (
      symbols.length > ENOUGH_ROWS &&
      symbols.every((symbol) => /^-?\d/.test(symbol)) &&
      !source.columns[index].kind
    )
      report(false, `holds numbers joined to text, such as ${quoted(symbols[0])}, which count as categories`);
  } else if (values.length === rows && rows >= ENOUGH_ROWS) {
    // Measurements that lie so close together would repeat. R names its row numbers X on reading them back.
    const sorted = attribute.values.toSorted();
    const expectedRepeats = rows ** 2 / (2 * (sorted[rows - 1] - sorted[0] + 1));
    const isNamedSo = mayNameThings(name) || (index === 0 && /^X(\.\d)?$/.test(name));
    const isLikely = isNamedSo || expectedRepeats >= Math.min(EXPECTED_EVENTS, rows / 2);
    if (isLikely || rows >= ENOUGH_TO_COUNT)
      report(isLikely && rows >= ENOUGH_TO_COUNT, 'numbers the rows, like an identifier');
  }
}
