import type { Attribute, NominalAttribute } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { counted, quoted, quotedList } from '../../../shared/wording.ts';
import { checkLimit } from '../limits.ts';
import type { Column } from './column.ts';
import { plainNumber } from './numbers.ts';

/** With fewer rows, values are all different by chance. */
const ENOUGH_ROWS = 10;
const ENOUGH_TO_COUNT = 50;
const MANY_CLASSES = 20;
const IDENTIFIER_NAME =
  /(^|[\s_.-])(id|ID|Id)$|[a-z](Id|ID)$|^(id|ID|Id)[\s_.-]|^(Unnamed: 0(\.\d+)?|[Ii]ndex|idx|[Rr]ow|[Nn][or]\.?|#)$/;
const PERHAPS_IDENTIFIER_NAME = /(id|key|code|number|sample|subject|patient|case)$/i;
const ROW_NAMES = /^(|Unnamed: 0|\.\.\.1|rownames|row\.names)$/;
const FOLD_NAME = /^(k|cv)?[_ -]?fold([_ -]?(id|no))?$/i;
const DATE = /^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})/;

/** Infinity unless all values are whole numbers. */
function wholeSpan(values: Float64Array): number {
  let [low, high] = [Infinity, -Infinity];
  for (let row = 0; row < values.length; row++) {
    if (!Number.isInteger(values[row])) return Infinity;
    low = Math.min(low, values[row]);
    high = Math.max(high, values[row]);
  }
  return high - low + 1;
}

function distinctCount(attribute: Attribute): number {
  return attribute.kind === 'nominal' ? attribute.symbols.length : new Set(attribute.values).size;
}

/** The first column as R and pandas write it: unnamed, and different in each row. */
export function isRowNames(attribute: Attribute, nameInFile: string): boolean {
  if (!ROW_NAMES.test(nameInFile)) return false;
  if (attribute.kind === 'numeric') return wholeSpan(attribute.values) < Infinity;
  return distinctCount(attribute) === attribute.values.length;
}

/** An identifier gives the class away: by its place in a sorted file, or through the value difference metric. */
export function checkInput(
  attribute: Attribute,
  { name, rows, given, declared, source }: Column,
  isOnlyInput: boolean,
): void {
  if (given) return;
  const report = (isLikely: boolean, finding: string): void => {
    const message = `${quoted(name)} ${finding}; list it under \`ignore\`, or under \`${attribute.kind}\` to use it`;
    if (isLikely && !isOnlyInput) throw new InputError(message, source);
    source.notes.add(message);
  };
  if (FOLD_NAME.test(name)) {
    report(true, 'looks like a column of folds, which `foldColumn` would use');
  } else if (attribute.kind === 'nominal') {
    const { symbols } = attribute;
    const isNearlyUnique = symbols.length >= 0.9 * rows;
    if (IDENTIFIER_NAME.test(name) && isNearlyUnique) report(true, 'looks like an identifier');
    else if (rows >= ENOUGH_ROWS ? symbols.length > rows / 2 : rows > 3 && isNearlyUnique)
      report(
        isNearlyUnique && rows >= ENOUGH_ROWS,
        `looks like an identifier, with ${symbols.length} different values in ${rows} rows`,
      );
    else if (symbols.every((symbol) => DATE.test(symbol))) report(false, 'holds dates, which count as categories');
    else if (!declared && symbols.length > MANY_CLASSES / 2 && symbols.every((symbol) => /^-?\d/.test(symbol)))
      report(false, `holds numbers joined to text, such as ${quoted(symbols[0])}, which count as categories`);
  } else if (IDENTIFIER_NAME.test(name)) {
    if (wholeSpan(attribute.values) < Infinity)
      report(distinctCount(attribute) >= 0.9 * rows, 'looks like an identifier');
  } else if (rows >= ENOUGH_ROWS && wholeSpan(attribute.values) < Infinity && distinctCount(attribute) === rows) {
    if (wholeSpan(attribute.values) === rows) report(rows >= ENOUGH_TO_COUNT, 'numbers the rows, like an identifier');
    else if (rows >= ENOUGH_TO_COUNT || PERHAPS_IDENTIFIER_NAME.test(name))
      report(false, 'holds a different whole number in each row, like an identifier');
  }
}

/** Whether the attribute is the class under other names, as `target_name` is beside `target`. */
function repeatsClass(attribute: Attribute, { symbols, values }: NominalAttribute): boolean {
  if (attribute.kind !== 'nominal' || attribute.symbols.length !== symbols.length) return false;
  const symbolOf = new Map<number, number>();
  for (const [row, label] of values.entries()) {
    if (!symbolOf.has(label)) symbolOf.set(label, attribute.values[row]);
    if (symbolOf.get(label) !== attribute.values[row]) return false;
  }
  return new Set(symbolOf.values()).size === symbols.length;
}

/** What a spreadsheet leaves around its data: a copy of the class, or a header or summary taken for a row. */
function noteLeftovers(classes: NominalAttribute, { rows, source }: Column, inputs: Attribute[]): void {
  const { symbols, values } = classes;
  for (const { name } of inputs.filter((input) => repeatsClass(input, classes)))
    source.notes.add(`${quoted(name)} matches the class in every row; if it is a copy, list it under \`ignore\``);
  for (const [end, label] of Object.entries({ first: values[0], last: values[rows - 1] })) {
    if (values.indexOf(label) === values.lastIndexOf(label))
      source.notes.add(
        `only the ${end} row has the class ${quoted(symbols[label])}; if it is a heading or a summary, remove it`,
      );
  }
}

export function checkClass(classes: NominalAttribute, column: Column, inputs: Attribute[]): void {
  const { symbols } = classes;
  const { name, rows, given, declared, source } = column;
  if (!given && declared !== 'nominal') {
    const values = symbols.map((symbol) => plainNumber(symbol.replace(',', '.'), '.'));
    const areNumbers = !values.some(Number.isNaN);
    const isFractional = areNumbers && !values.every(Number.isInteger);
    const isScattered = symbols.length > rows / 2 && (rows >= ENOUGH_ROWS || (isFractional && symbols.length > 2));
    const finding = `the class ${quoted(name)} has ${symbols.length} different ${areNumbers ? 'numbers' : 'values'} in ${rows} rows`;
    if (isScattered || (isFractional && symbols.length > MANY_CLASSES / 2)) {
      const fit = inputs
        .filter((input) => input.kind === 'nominal' && input.symbols.length <= rows / 2)
        .map((input) => input.name);
      const choice = `choose another column with \`class\`${fit.length > 0 ? ` (perhaps ${quotedList(fit)})` : ''}`;
      const kind = areNumbers ? 'continuous' : 'like an identifier';
      throw new InputError(
        `${finding}, so it looks ${kind}; ${choice}, or list it under \`nominal\` to use it`,
        source,
      );
    }
    if (isFractional || (areNumbers && symbols.length > MANY_CLASSES))
      source.notes.add(`${finding}; each is a class, though the column may be continuous`);
  }
  checkLimit('classes', symbols.length, source);
  if (!declared && symbols.length > 1 && rows >= ENOUGH_ROWS * symbols.length) noteLeftovers(classes, column, inputs);
  if (symbols.length === 1) source.notes.add(`all ${counted(rows, 'row')} are of one class, ${quoted(symbols[0])}`);
}
